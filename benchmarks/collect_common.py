"""The tests' loopback server, which the collection benchmarks reach without any proxy."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import loopback

__all__ = ["loopback"]

os.environ["no_proxy"] = "*"
