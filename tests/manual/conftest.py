"""Finds the build, unless the environment names another."""

import os

from blocks import ROOT

os.environ.setdefault("WEFT_LIBRARY", str(ROOT / "build/lib/libweft.so"))
os.environ.setdefault("WEFT_BIN_DIR", str(ROOT / "build/bin"))
