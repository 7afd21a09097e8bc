"""Imports point one way, in Python and in Cython."""

import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import linearize

PACKAGE = Path(__file__).parents[1] / "linearize"
# From the top down. Folders on one line know nothing of each other.
LAYERS = """
    __main__
    cli __init__ phrases
    batch training
    evaluation
    linearizer
    jobs
    correction
    pipeline
    model parallel
    english
    completion
    engines finishing
    _search
    _features
    scoring
    encoding
    language
    treebank formats
    storage english.words english.grammar
    core
"""
DEPTHS = {name: depth for depth, line in enumerate(LAYERS.splitlines()) for name in line.split()}
IMPORT = re.compile(r"^ *(?:from|c?import) +(linearize\b[\w.]*|\.[\w.]*)", re.MULTILINE)


def layer_of(name):
    first_two = ".".join(name.split(".")[:2])
    return first_two if first_two in DEPTHS else name.partition(".")[0] or "__init__"


def upward_imports(path, source):
    source = re.sub(r"(?ms)^if TYPE_CHECKING:.*?^\n", "", source)  # The table of parts names their types.
    package, own = ".".join(["linearize", *path.parent.parts]), path.parts[0].partition(".")[0]
    names = [resolve_name(name, package).removeprefix("linearize").lstrip(".") for name in IMPORT.findall(source)]
    targets = [layer_of(name) for name in names]
    return [target for target in targets if target != own and DEPTHS[target] <= DEPTHS[own]]


def test_imports_point_down():
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyi", ".pyx", ".pxd")]
    found = {path: upward_imports(path.relative_to(PACKAGE), path.read_text(encoding="utf-8")) for path in paths}
    assert found
    assert {path: targets for path, targets in found.items() if targets} == {}


@pytest.mark.parametrize(
    "line", ["from linearize.engines.base import Engine", "    from .._search cimport Search", "import linearize"]
)
def test_an_upward_import_is_noticed(line):
    assert upward_imports(Path("scoring/_weights.pyx"), line)


def test_plain_ordering_imports_no_other_job():
    program = "import sys, linearize.cli.order; linearize.order('dog The'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    others = "training", "evaluation", "completion", "jobs.correcting", "finishing.inflector", "finishing.detokenizer"
    assert "linearize.pipeline" in modules
    assert not {"torch", "sacrebleu", "tqdm", *(f"linearize.{name}" for name in others)} & {*modules}


def test_deferred_names_are_there():
    assert all(getattr(linearize, name).__name__ == name and name in dir(linearize) for name in linearize.__all__)
    assert not hasattr(linearize, "missing")
