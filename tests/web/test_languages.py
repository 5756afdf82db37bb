"""Whatever the editor says is in the language that was chosen."""

import errno
import os
import re
import tomllib
from pathlib import Path

import svodka
from svodka.web.server import Access

SOURCE = Path(svodka.__file__).parent
SCRIPTS = SOURCE / "web" / "static" / "js"
RUSSIAN = re.compile("[а-яё]{3}", re.IGNORECASE)
ENGLISH = re.compile(
    r"(?<![\w-])(the|is|not|no|of|a|be|should|cannot|such|refused|required|invalid|line)\b", re.I
)
MAIL = {"mail.host": "mail.test", "mail.user": "press@firm.test", "mail.to": []}
BAD_OBJECT = {"name": "Bank", "query": "(bank"}
WRONG_CALLS = [
    ("GET", "/missing", {}),
    ("GET", "/static/missing.js", {}),
    ("PUT", "/api/status", {}),
    ("GET", "/api/status", {"headers": {"Host": "other.example"}}),
    ("POST", "/api/update", {"headers": {"Origin": "null"}}),
    ("POST", "/api/edits", {"content": b" " * 3 * 2**20}),
    ("POST", "/api/edits", {"content": b"{", "headers": {"Content-Type": "application/json"}}),
    ("POST", "/api/edits", {"json": {"kind": "hide"}}),
    ("POST", "/api/edits", {"json": {"kind": "hide", "story": "9999"}}),
    ("POST", "/api/edits", {"json": {"kind": "hide", "story": "1", "edition": 7}}),
    ("DELETE", "/api/edits/9", {}),
    ("GET", "/api/draft?limit=-1", {}),
    ("GET", "/api/draft/document.exe", {}),
    ("GET", "/api/search?query=(", {}),
    ("GET", "/api/search?query=x&since=someday", {}),
    ("GET", "/api/jobs/99", {}),
    ("GET", "/api/labels.csv", {}),
    ("GET", "/api/editions/3/document.docx", {}),
    ("POST", "/api/editions/1/send", {}),
    ("POST", "/api/files", {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}),
    ("POST", "/api/files", {"files": {"files": ("news.xlsx", b"PK\x03\x04")}}),
    ("POST", "/api/files", {"files": {"files": ("news.json", b"[{")}}),
    ("POST", "/api/sources", {"json": {"addresses": ["?"]}}),
    ("DELETE", "/api/sources?url=x", {}),
    ("PUT", "/api/rubrics", {"json": {"rubrics": [{"name": "Oil", "query": "("}]}}),
    ("PUT", "/api/rubrics", {"json": {"rubrics": [], "previous": "x"}}),
    ("POST", "/api/examples", {"json": {"rubric": "Oil", "stories": ["9999"]}}),
    ("DELETE", "/api/examples?rubric=Oil&id=1", {}),
    ("POST", "/api/objects/preview", {"json": BAD_OBJECT}),
    ("PUT", "/api/objects", {"json": {"objects": [BAD_OBJECT]}}),
    ("GET", "/api/report", {}),
    ("GET", "/api/report?since=2026-02-02&until=2026-01-01", {}),
    ("GET", "/api/report?until=0001-01-01", {}),
    ("POST", "/api/corrections", {"json": {"id": "1", "object": "Bank", "tone": "negative"}}),
    ("PATCH", "/api/settings", {"json": {"changes": {}, "previous": "x"}}),
    ("PATCH", "/api/settings", {"json": {"changes": {"top": 0}}}),
    ("PATCH", "/api/settings", {"json": {"changes": {"timezone": "Mars"}}}),
    ("PATCH", "/api/settings", {"json": {"changes": {"schedule.time": "8"}}}),
    ("PATCH", "/api/settings", {"json": {"changes": MAIL}}),
    ("PUT", "/api/settings/template", {"files": {"file": ("form.docx", b"x")}}),
    ("POST", "/api/settings/mail/test", {"json": {"recipient": "x"}}),
]


def said(answer):
    assert answer.is_error
    detail = answer.json()["detail"]
    return detail if isinstance(detail, str) else " ".join(fault["msg"] for fault in detail)


def check_languages(http, method, path, headers=None, **options):
    russian, english = (
        said(
            http.request(
                method, path, headers={**(headers or {}), "Accept-Language": one}, **options
            )
        )
        for one in ("ru", "en")
    )
    assert RUSSIAN.search(russian) and not ENGLISH.search(russian), (path, russian)
    # English messages may quote a Russian operator, column or example.
    assert not RUSSIAN.search(re.sub("«.*?»|\".*?\"|'.*?'|ИЛИ", "", english)), (path, english)


def test_every_refusal(editor, start):
    for method, path, options in WRONG_CALLS:
        check_languages(editor.http, method, path, **options)
    check_languages(start(Access(password="a long phrase")).http, "GET", "/")


def test_failures_of_the_system_and_of_the_program(empty, mailbox, monkeypatch):
    mail = {"mail__from": "press@firm.test", "mail__to": [], "mail__security": "starttls"}
    empty.set(**mailbox.settings | mail).raise_for_status()
    check_languages(
        empty.http, "POST", "/api/settings/mail/test", json={"recipient": "press@firm.test"}
    )

    def fill_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_disk)
    check_languages(empty.http, "PATCH", "/api/settings", json={"changes": {"top": 5}})
    assert "top" not in empty.workspace.config.choices

    (empty.workspace.folder / "objects.toml").write_text("[[object]]\nname = Bank\n", "utf-8")
    check_languages(empty.http, "GET", "/api/objects")

    monkeypatch.setattr(svodka.Workspace, "counts", lambda _: 1 / 0)
    check_languages(empty.http, "GET", "/api/counts", headers={"Connection": "close"})


def test_what_jobs_and_sources_report(empty, serve):
    empty.http.headers["Accept-Language"] = "ru"
    rows = '{"title": "В Заречье открыли мост", "published": "someday"}\n{"url": "x"}\n{'
    notes = empty.http.post("/api/files", files={"files": ("x.jsonl", rows)}).json()["outcome"][
        "notes"
    ]
    ((_, cause),) = empty.post("sources", addresses=[serve().url("/rss")])["outcome"][
        "failed_sources"
    ]
    assert notes
    for text in (*notes, cause, empty.get("sources")[0]["last_error"]):
        assert RUSSIAN.search(text) and not ENGLISH.search(text), text


def test_no_russian_wording_is_english():
    for path in (SOURCE / "messages").glob("*.toml"):
        for name, entry in tomllib.loads(path.read_text("utf-8")).items():
            words = re.sub(r"\{.*?\}", "", entry["ru"])
            assert RUSSIAN.search(words) or not ENGLISH.search(words), (path.name, name)


def test_the_pages_have_every_word_that_they_ask_for_and_each_once():
    keys = re.findall(r"(?m)^  (\w+):", (SCRIPTS / "words" / "en.js").read_text("utf-8"))
    scripts = "".join(path.read_text("utf-8") for path in SCRIPTS.rglob("*.js"))
    assert set(re.findall(r'\bt\("(\w+)"', scripts)) <= set(keys)
    assert len(keys) == len(set(keys))


def test_no_page_has_russian_words_in_english(empty, visit):
    empty.workspace.add({"title": "Lakeside Bank opens a branch by the old bridge"})
    empty.http.put("/api/objects", json={"objects": [{"name": "Lakeside", "query": "Lakeside"}]})
    page = visit(empty, locale="en-GB")
    for place in (
        "doubts",
        "report",
        "search",
        "editions",
        "rubrics",
        "objects",
        "sources",
        "settings",
    ):
        page.locator(f'#sidebar a[href="#/{place}"]').click()
        page.get_by_role("heading", name=place, level=1).wait_for()
        assert not RUSSIAN.search(page.locator("#page").inner_text()), place
