"""The `linearize` command: its subcommands, and how errors become exit statuses."""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any, NoReturn, cast

import click

from linearize.core.errors import InputError, ModelError, OptionError, SetupError

COMMANDS = ["order", "score", "correct", "expand", "rewrite", "train", "scramble", "evaluate", "info", "rules"]


class Commands(click.Group):
    """Each is in the module of its name, which is imported only to run it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f".{name}", __name__), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader has all it wants, as `head` does
            silence_output()
            return 0
        except OptionError as error:
            raise click.UsageError(str(error), click.Context(self, ctx, ctx.invoked_subcommand)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="linearize")
def linearize() -> None:
    """Put words in order, from a bag of words to a full dependency tree.

    \b
    Examples:
      echo "arrived . dog The" | linearize order
      linearize train train.conllu --dev dev.conllu -o my.model
      linearize scramble dev.conllu | linearize order -m my.model | linearize evaluate dev.conllu -
    """


def main() -> NoReturn:
    # A closed stream gets a stand-in, so that no file takes its number. Results fail there, and messages vanish.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin, and take a job's core.
    atexit.register(gc.freeze)  # The last look for garbage is long, and needless.
    gc.set_threshold(100_000)  # a block makes many objects, but no cycles
    logger = logging.getLogger("linearize")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that drafts are tidied up
    try:
        sys.exit(linearize(prog_name="linearize", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        fail(error.format_message(), 2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "linearize"
        fail(f"{command}: {error.format_message().rstrip('.')}; see `{command} --help`", 2)
    except (click.Abort, KeyboardInterrupt):
        fail("interrupted", 130)
    except (InputError, ModelError, SetupError) as error:
        fail(str(error), 1)
    except MemoryError:
        fail("linearize: out of memory; split very long sentences, or lower --beam, --nbest or --sample", 1)
    except OSError as error:
        if error.filename is None:
            silence_output()
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        fail(f"{error.filename or '<stdout>'}: cannot be written ({cause}); check the path and the disk", 1)


def silence_output() -> None:
    """Or the flush at exit fails again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def fail(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
