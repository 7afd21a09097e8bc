import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import linearize

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "linearize"]


def run(*arguments, input="", status=0, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == status, done.stderr
    return done


def heed_ctrl_c():
    """A child of a background job would inherit that Ctrl-C is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def row(number, form, head="_", misc="_", *, lemma="_", upos="_", feats="_", label="_", deps="_"):
    return f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{label}\t{deps}\t{misc}\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="input", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(linearize.read(tmp_path / name, **options))

    return read


@pytest.fixture(scope="session")
def tiny_path():
    return Path(__file__).parent / "data" / "tiny.conllu"


@pytest.fixture(scope="session")
def treebank(tiny_path):
    return list(linearize.read(tiny_path))


@pytest.fixture(scope="session")
def tiny(treebank):
    return linearize.train(treebank, epochs=30)


@pytest.fixture(scope="session")
def english():
    return linearize.load()


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the treebanks in ../shared/data")
    return folder
