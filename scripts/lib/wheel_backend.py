"""maturin's build backend, which gives a wheel a manylinux tag only when it is asked to."""

import os

from maturin import build_sdist, build_wheel

__all__ = ["build_sdist", "build_wheel"]

os.environ.setdefault("MATURIN_PEP517_ARGS", "--compatibility pypi")
