"""The check that every command makes before it works: its output can be written, and destroys nothing that it reads."""

import errno
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from linearize.core.errors import OptionError
from .files import STANDARD_STREAM, FilePath, is_replaceable, source_name, usual_mode

STDIN, STDOUT = 0, 1


def check_output(output: FilePath, inputs: Iterable[FilePath | None], resume: bool = False) -> None:
    """Fail now, rather than after long work. A folder among the `inputs` stands for every file under it."""
    if resume and not is_replaceable(output):
        raise OptionError("--resume needs a file as the output")
    if os.path.isdir(output):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(output))
    for path in filter(None, inputs):
        for file in Path(path).rglob("*") if os.path.isdir(path) else [path]:
            if is_same_file(file, output):
                raise OptionError(f"the output would destroy {source_name(file)}, which is read; name another output")
    if is_replaceable(output):
        usual_mode(output)  # This fails where no file can be made.


def is_same_file(source: FilePath, output: FilePath) -> bool:
    """Whether both are one regular file, whatever links or redirections lead to it."""
    try:
        read = os.stat(STDIN if source == STANDARD_STREAM else source)
        written = os.stat(STDOUT if output == STANDARD_STREAM else output)
    except OSError:
        return False
    return stat.S_ISREG(read.st_mode) and os.path.samestat(read, written)
