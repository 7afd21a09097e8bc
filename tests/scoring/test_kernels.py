"""The network's kernels alone, compiled for this processor and for emulated Arm ones."""

import shutil
import subprocess
from pathlib import Path

import pytest

from linearize.scoring.network._network import instruction_sets

PROGRAM = Path(__file__).with_name("kernel_check.c")
HEADERS = PROGRAM.parents[2] / "linearize/scoring/network"
CROSS_COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"


def build(folder, compiler, *flags):
    """With the flags of setup.py that bear on results."""
    program = folder / "check"
    subprocess.run(
        [compiler, "-O3", "-ffp-contract=off", *flags, "-I", HEADERS, PROGRAM, "-o", program, "-lm"], check=True
    )
    return program


def checksums(*command):
    return dict(line.split() for line in subprocess.check_output(command, text=True).splitlines())


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    return checksums(build(tmp_path_factory.mktemp("native"), "cc"))


@pytest.fixture(scope="module")
def for_arm(tmp_path_factory):
    if not (shutil.which(CROSS_COMPILER) and shutil.which(EMULATOR)):
        pytest.skip("this needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user")
    return build(tmp_path_factory.mktemp("arm"), CROSS_COMPILER, "-static")


def test_the_sets_of_this_processor_give_the_same_bits(native):
    assert native == dict.fromkeys(instruction_sets(), native["portable"])


@pytest.mark.parametrize(
    ("processor", "sets"), [("cortex-a53", ["neon", "portable"]), ("neoverse-n1", ["dotprod", "neon", "portable"])]
)
def test_an_arm_processor_gets_the_sets_that_it_has_and_the_same_bits(native, for_arm, processor, sets):
    found = checksums(EMULATOR, "-cpu", processor, for_arm)
    assert list(found.items()) == [(name, native["portable"]) for name in sets]
