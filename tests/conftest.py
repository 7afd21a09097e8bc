from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import linearize

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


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
