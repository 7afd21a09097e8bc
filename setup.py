"""Compiles the Cython modules.

LINEARIZE_CHECKED=1 turns bounds checks on, and LINEARIZE_SANITIZED=1 AddressSanitizer.
"""

import os
from pathlib import Path

import murmurhash
from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("LINEARIZE_CHECKED") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# Fused multiply-adds round differently, which would let an order depend on the processor.
FLAGS = ["-O3", "-g0", "-ffp-contract=off"]
SANITIZER = ["-O1", "-fsanitize=address"] if os.environ.get("LINEARIZE_SANITIZED") == "1" else []

extensions = [
    Extension(
        f"linearize.{source.stem}",
        [source.as_posix()],
        include_dirs=[murmurhash.get_include()],
        extra_compile_args=FLAGS + SANITIZER,
        extra_link_args=SANITIZER,
    )
    for source in sorted(Path("linearize").glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions, build_dir=f"build/{'checked' if CHECKED else 'c'}", compiler_directives=DIRECTIVES
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
