"""The manual's curl lines for the editor, and its Send button. The news is fictional."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from mail_server import Mailbox, serving
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("curl"), reason="needs sh and curl")
def test_the_curl_lines_publish_an_edited_edition(empty, tmp_path):
    manual = (ROOT / "docs/reference/editor.md").read_text("utf-8")
    script = re.search(r"^api=\S+\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)[1]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    subprocess.run(["sh", "-ec", f"api={empty.url}api\n{script}"], cwd=tmp_path, check=True)
    paragraphs = docx.Document(tmp_path / "digest.docx").paragraphs
    assert any("Новый заголовок" in paragraph.text for paragraph in paragraphs)
    assert [edition["articles"] for edition in empty.get("editions")] == [60]


def test_send_mails_each_recipient_once_and_says_how_it_went(editor, visit):
    editor.workspace.publish()
    mailbox = Mailbox()
    mailbox.replies["b@firm.test"] = "450 Try later"

    def send_and_expect(words):
        page.get_by_role("button", name="Разослать").click()
        page.get_by_role("dialog").get_by_role("button", name="Разослать").click()
        expect(page.locator("#toasts")).to_contain_text(words)

    with serving(mailbox) as port:
        with (editor.workspace.folder / "svodka.toml").open("a", encoding="utf-8") as settings:
            settings.write(
                f'[mail]\nhost = "127.0.0.1"\nport = {port}\nsecurity = "none"\n'
                'from = "press@firm.test"\nto = ["a@firm.test", "b@firm.test"]\n'
            )
        page = visit(editor, "editions")
        send_and_expect("не отправлен на b@firm.test: 450")
        expect(page.locator(".byline .bad")).to_have_text("не отправлен: b@firm.test")

        mailbox.replies.clear()
        send_and_expect("разослан")
        expect(page.locator(".byline")).to_contain_text("отправлен: a@firm.test, b@firm.test")
        send_and_expect("уже отправлен всем")

    assert mailbox.recipients == ["a", "b"]
    (attached,) = mailbox.messages[0].iter_attachments()
    assert attached.get_filename().endswith(".docx")

    editor.workspace.add({"title": "Мост через Тишму закрыли на ремонт до весны"})
    editor.workspace.publish()
    page.reload()
    page.get_by_role("button", name="Разослать").first.click()
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text(f"не удалось отправить через 127.0.0.1:{port}")
