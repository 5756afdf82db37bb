import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from hypothesis import settings
from loopback import Server

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    # With no such variable at all, Windows and macOS fall back on the system's proxy.
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(autouse=True)
def english_messages(monkeypatch):
    """The command line follows the locale, and the tests expect its English words."""
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LC_MESSAGES", "C")


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda routes=None, **options: servers.enter_context(Server(routes, **options))


@pytest.fixture
def cli(tmp_path):
    """Run the command line as a user would, in an empty folder."""

    def run(*arguments, status=0, stdin=None):
        result = subprocess.run(
            [sys.executable, "-m", "svodka", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=tmp_path,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
