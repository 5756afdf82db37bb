"""Host, Origin, password and size checks, by headers and settings against a loopback server."""

import re
import socket
import tempfile
from base64 import b64encode

import pytest

import svodka
from svodka.web.server import Access

PASSWORD = "длинный пароль"
MIB = 2**20


def test_a_foreign_host_gets_nothing(empty):
    foreign = ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", ""]
    for host in [*foreign, "192.0.2.7", "other.example@localhost", "localhost:80/"]:
        for path in ("/", "/api/draft", "/openapi.json", "/static/js/main.js"):
            assert empty.http.get(path, headers={"Host": host}).status_code == 400, host
    for host in ("localhost:8000", "LOCALHOST", "127.0.0.1", "[::1]:8000"):
        assert empty.http.get("/api/draft", headers={"Host": host}).status_code == 200


def test_only_its_own_pages_and_local_scripts_may_write(editor):
    hide = {"kind": "hide", "story": editor.card("Вольтарис")["id"]}
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert editor.http.post("/api/edits", json=hide, headers=headers).status_code == 403
        assert editor.http.post("/api/editions", headers=headers).status_code == 403
        assert editor.http.delete("/api/edits/1", headers=headers).status_code == 403
    assert editor.get("edits") == editor.get("editions") == []

    for headers in ({}, {"Origin": editor.url.rstrip("/")}):
        assert editor.http.post("/api/edits", json=hide, headers=headers).status_code == 200


def test_a_password_guards_every_address(start):
    http = start(Access(names=("desk.example",), password=PASSWORD)).http
    for path in ("/", "/api/draft", "/openapi.json", "/static/js/main.js"):
        refusal = http.get(path)
        assert refusal.status_code == 401
        assert refusal.headers["WWW-Authenticate"].startswith("Basic")
        assert http.get(path, auth=("", PASSWORD[:-1])).status_code == 401
        assert http.get(path, auth=("anyone", PASSWORD)).status_code == 200
    assert http.get("/", headers={"Authorization": "Basic ?="}).status_code == 401

    http.auth = ("", PASSWORD)
    proxied = {"Host": "desk.example", "Origin": "https://desk.example"}
    assert http.post("/api/update", headers=proxied).status_code == 200
    assert http.post("/api/update", headers=proxied | {"Origin": "null"}).status_code == 403
    assert http.get("/", headers={"Host": "other.example"}).status_code == 400


def test_guessing_the_password_is_slowed_down(start):
    http = start(Access(password=PASSWORD)).http
    statuses = [http.get("/", auth=("", f"guess {n}")).status_code for n in range(22)]
    assert statuses == [401] * 20 + [429] * 2
    assert http.get("/", auth=("", PASSWORD)).status_code == 429


@pytest.mark.parametrize("password", ["", "short"])
@pytest.mark.parametrize(
    "settings",
    [
        {"host": "0.0.0.0"},
        {"host": "::"},
        {"host": ""},
        {"host": "192.0.2.7"},
        {"names": ("a.example",)},
    ],
)
def test_settings_open_to_other_machines_need_a_password(settings, password):
    with pytest.raises(svodka.UsageError, match="SVODKA_PASSWORD"):
        Access(**settings, password=password)


def test_settings_for_every_address_know_this_machine_only():
    access = Access("0.0.0.0", password=PASSWORD)
    assert access.knows_host("192.0.2.7:8000")
    assert access.knows_host(socket.gethostname())
    assert not access.knows_host("other.example")
    assert PASSWORD not in repr(access)


def test_every_answer_carries_the_policy(editor):
    for path in ("/", "/api/draft", "/missing", "/api/draft/map", "/api/draft/document.html"):
        headers = editor.http.get(path).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "frame-ancestors" in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_body_without_a_stated_length_is_limited_too(empty):
    chunks = iter([b" " * MIB] * 3)
    answer = empty.http.post(
        "/api/edits", content=chunks, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 413
    assert "2 MiB" in answer.json()["detail"]


def test_an_upload_stays_in_its_folder_and_is_removed(empty, tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    row = '{"title": "В Заречье открыли мост"}'
    answer = empty.http.post("/api/files", files={"files": ("../../../news.jsonl", row)})
    assert answer.json()["outcome"]["articles"] == 1
    assert list((tmp_path / "a").rglob("*")) == [scratch]


def test_an_address_never_reads_a_file_of_the_server(empty, tmp_path):
    (private := tmp_path / "private.jsonl").write_text('{"title": "Private"}', encoding="utf-8")
    for address in (private.as_uri(), private.as_posix()):
        assert empty.http.post("/api/sources", json={"addresses": [address]}).status_code == 400
    assert empty.get("counts") == {"articles": 0, "due": 0, "sources": 0, "editions": 0}


def test_the_rules_hold_on_every_route(start):
    editor = start(Access(password=PASSWORD))
    http, known = editor.http, {"auth": ("", PASSWORD)}
    routes = [
        (method.upper(), re.sub(r"\{.*?\}", "1", path))
        for path, methods in http.get("/openapi.json", **known).json()["paths"].items()
        for method in methods
    ]
    assert {("PATCH", "/api/settings"), ("GET", "/api/report")} < set(routes)
    for method, path in routes:
        refusals = {
            401: http.request(method, path),
            400: http.request(method, path, headers={"Host": "other.example"}, **known),
        }
        if method != "GET":
            foreign = {"Origin": "https://other.example"}
            refusals[403] = http.request(method, path, headers=foreign, **known)
        for status, answer in refusals.items():
            assert answer.status_code == status, (method, path)
            assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")

        is_upload = path in ("/api/files", "/api/examples/files", "/api/settings/template")
        size, password = (
            (257 if is_upload else 3) * MIB,
            b64encode(f":{PASSWORD}".encode()).decode(),
        )
        head = f"Host: localhost\r\nAuthorization: Basic {password}\r\nContent-Length: {size}"
        with socket.create_connection(("127.0.0.1", http.base_url.port)) as connection:
            connection.sendall(f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
            assert connection.recv(12) == b"HTTP/1.1 413", (method, path)

    # Another site's page may send a GET, so none changes anything.
    before = editor.workspace.config, editor.workspace.counts()
    for path in (path for method, path in routes if method == "GET"):
        assert http.get(path, **known).status_code < 500, path
    assert (editor.workspace.config, editor.workspace.counts()) == before
