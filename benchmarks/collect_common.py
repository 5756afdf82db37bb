"""The tests' loopback servers, which the benchmarks reach without any proxy."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import loopback
import mail_server

__all__ = ["loopback", "mail_server"]

os.environ["no_proxy"] = "*"
