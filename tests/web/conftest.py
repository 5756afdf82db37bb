"""An editor on a loopback port, and Chromium to drive it. All news here is fictional."""

import shutil
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from mail_server import Mailbox, serving

import svodka
from svodka.web.app import create_app
from svodka.web.server import Access, address_of, listen, server_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "news_ru.jsonl"
# Generous, for a busy machine: a test waits only as long as it has to.
PATIENCE_SECONDS = 60


@dataclass
class Editor:
    workspace: "svodka.Workspace"
    url: str
    http: httpx.Client

    def get(self, path, **parameters):
        return self.http.get(f"/api/{path}", params=parameters).raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def set(self, secrets=None, **changes):
        """Change settings, of which mail__host is mail.host. Returns the answer."""
        changes = {key.replace("__", "."): value for key, value in changes.items()}
        return self.http.patch("/api/settings", json={"changes": changes, "secrets": secrets})

    def card(self, words):
        """The one story of the draft whose title holds these words."""
        (card,) = (c for c in self.get("draft", view="all")["stories"] if words in c["title"])
        return card


@pytest.fixture
def start(tmp_path):
    """Serves the workspace in the test's folder, making it if need be."""
    with ExitStack() as stack:

        def serve(access=None, every=None, world=None):
            access = access or Access()
            workspace = svodka.Workspace.init(
                tmp_path / "desk", timezone="Europe/Moscow", world=world
            )
            listener = stack.enter_context(listen(access, 0))
            server = server_for(create_app(workspace, access, every))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            url = address_of(listener, access)
            http = httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS)
            return Editor(workspace, url, stack.enter_context(http))

        yield serve


@pytest.fixture
def empty(start):
    return start()


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    workspace = svodka.Workspace.init(tmp_path_factory.mktemp("example"), timezone="Europe/Moscow")
    workspace.add(EXAMPLE, jobs=1)
    workspace.refresh()
    return workspace.folder


@pytest.fixture
def editor(start, example_folder, tmp_path):
    """An editor with the Russian example in its draft."""
    shutil.copytree(example_folder, tmp_path / "desk")
    return start()


@pytest.fixture
def mailbox():
    """The messages of an SMTP server on a loopback `port`. Its password is "secret"."""
    with serving(box := Mailbox()) as box.port:
        box.settings = {"mail__host": "127.0.0.1", "mail__port": box.port, "mail__security": "none"}
        yield box


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("the editor's browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a tab. An error, a breach of the policy or a call to elsewhere fails the test."""
    faults, contexts = [], []

    def open_tab(editor, place="", **options):
        usual = {"locale": "ru-RU", "viewport": {"width": 1366, "height": 900}}
        contexts.append(context := browser.new_context(**usual | options))
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda call: editor.url[:-1] in call.url or faults.append(call.url))
        page.goto(f"{editor.url}#/{place}")
        page.locator("#page > *").wait_for()
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []
