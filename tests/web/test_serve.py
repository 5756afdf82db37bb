"""The `serve` command, and updates on a schedule. The news is fictional."""

import re
import subprocess
import sys
import threading
from datetime import timedelta

import httpx
from loopback import Server, item, rss

import svodka


def test_an_empty_folder_is_served_on_loopback(tmp_path):
    command = [sys.executable, "-m", "svodka", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            assert "Made a workspace" in server.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert "<title>Svodka</title>" in httpx.get(url, trust_env=False, timeout=60).text
        finally:
            server.terminate()
        assert server.stderr.read() == ""
    assert (tmp_path / "svodka.toml").exists()


def test_a_busy_port_is_named_and_no_workspace_is_made(cli, tmp_path):
    with Server() as other:
        result = cli("serve", "--port", other.port, status=1)
    assert f"port {other.port}" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_public_name_needs_a_password(cli, monkeypatch):
    monkeypatch.delenv("SVODKA_PASSWORD", raising=False)
    assert "SVODKA_PASSWORD" in cli("serve", "--allow-host", "desk.example", status=2).stderr


def test_the_server_updates_on_a_schedule(start, tmp_path):
    polls = threading.Semaphore(0)

    def feed(_):
        polls.release()
        return rss(item("В Заречье открыли мост", site.url("/1"), text="Мост строили два года."))

    with Server({"/rss": feed}) as site:
        svodka.Workspace.init(tmp_path / "desk").add_sources([site.url("/rss")], poll=False)
        editor = start(every=timedelta(seconds=0.2))
        assert polls.acquire(timeout=60) and polls.acquire(timeout=60)
        assert editor.get("status")["next_update"]
        assert editor.get("draft", refresh=False)["stories"][0]["title"] == "В Заречье открыли мост"
