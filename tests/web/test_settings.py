"""The settings, through the API and in Chromium, against loopback servers. All is fictional."""

import io
import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
import telegram_server
from mail_server import Mailbox, serving
from playwright.sync_api import expect

import svodka

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")

LETTERHEAD = Path(__file__).parents[2] / "examples" / "letterhead.docx"
LOGIN = {"mail__user": "press@firm.test", "mail__to": ["director@firm.test"]}
BY_HAND = """# Правит Ольга.
Title = "Старое"  # для директора
late_days = 3

[mail]
# Реле офиса.
host = "127.0.0.1"
port = 2525  # не 25
ehlo = "press.firm.test"
from = "press@firm.test"
to = "director@firm.test"

# Главный источник.
[[source]]
url = "https://outlet.example/rss"
"""


def try_mail(editor, recipient="director@firm.test"):
    return editor.http.post("/api/settings/mail/test", json={"recipient": recipient})


def test_saving_keeps_comments_and_other_keys(empty):
    (path := empty.workspace.folder / "svodka.toml").write_text(BY_HAND, encoding="utf-8")
    changed = empty.set(title='Новое "утро"', top=20, mail__port=None, schedule__time="7:45")
    assert changed.json()["values"]["schedule.time"] == "07:45"
    config = empty.workspace.config
    assert (config.choices["title"], config.choices["top"]) == ('Новое "утро"', 20)
    assert (config.late_days, len(config.sources), "port" in config.mail) == (3, 1, False)

    off = dict.fromkeys(("mail__host", "mail__from", "mail__to"))
    assert empty.set(**off).is_success and not empty.get("status")["can_mail"]
    text = path.read_text(encoding="utf-8")
    for kept in (
        "Правит Ольга",
        "для директора",
        "Реле офиса",
        "не 25",
        "Главный источник",
        "ehlo",
    ):
        assert kept in text


@pytest.mark.parametrize(
    "text",
    [
        'mail = {host = "a.test", port = 25, from = "p@a.test", to = "d@a.test"}  # Примечание',
        'mail.host = "a.test"\ntop = 3\nmail.port = 25  # Примечание\nmail.from = "p@a.test"',
        '\ufeff# Примечание\r\n[MAIL]\r\nHost = "a.test"\r\nPort = 25\r\nFrom = "p@a.test"\r\n',
        'source = ["https://a.test/rss"]\n[mail]\nhost = "a.test"\nfrom = "p@a.test"\n# Примечание',
    ],
)
def test_any_layout_of_the_file_can_be_saved(empty, text):
    (path := empty.workspace.folder / "svodka.toml").write_bytes(text.encode())
    changes = {"mail__port": None, "mail__to": ["new@a.test"], "schedule__every": 30}
    values = empty.set(title="Утро", detail="full", **changes).json()["values"]
    assert (values["title"], values["detail"], values["mail.host"]) == ("Утро", "full", "a.test")
    assert [values[key.replace("__", ".")] for key in changes] == list(changes.values())
    assert "Примечание" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "changes",
    [
        {"top": 0},
        {"top": "some"},
        {"timezone": "Mars/Olympus"},
        {"detail": "long"},
        {"schedule__time": "25:00"},
        {"schedule__days": []},
        {"mail__to": ["director@firm.test"]},
        {"mail__host": "mail.test", "mail__from": "press@firm.test", "mail__to": ["директор"]},
        {"mail__host": "mail.test", "mail__security": "none", **LOGIN},
        {"telegram__to": ["?"]},
        {"telegram__server": "https://bots.example"},
        {"template": "../other.docx"},
    ],
)
def test_a_wrong_value_changes_nothing(empty, changes):
    before = (empty.workspace.folder / "svodka.toml").read_bytes()
    assert empty.set(title="Другое", **changes).status_code == 400
    assert (empty.workspace.folder / "svodka.toml").read_bytes() == before


def test_a_password_goes_only_to_the_server_that_it_was_typed_for(empty, mailbox, monkeypatch):
    monkeypatch.setenv("SVODKA_SMTP_PASSWORD", "from-the-environment")
    assert empty.set(**mailbox.settings, **LOGIN).json()["code"] == "settings.retype_password"
    saved = empty.set({"mail": "secret"}, **mailbox.settings, **LOGIN)
    assert saved.json()["secrets"] == ["mail"]
    assert empty.set(title="Утро", mail__to=["a@firm.test", "director@firm.test"]).is_success
    assert try_mail(empty).is_success and mailbox.logins == [("press@firm.test", "secret")]
    assert try_mail(empty, "stranger@firm.test").status_code == 404

    folder = empty.workspace.folder
    empty.workspace.backup(folder.parent / "copy")
    for path in [folder / "svodka.toml", *(folder.parent / "copy").iterdir()]:
        assert b'"secret"' not in path.read_bytes()
    assert '"secret"' not in saved.text + empty.http.get("/api/settings").text
    assert sys.platform == "win32" or (folder / ".secrets.json").stat().st_mode & 0o77 == 0

    with serving(other := Mailbox()) as port:
        assert empty.set(mail__port=port).json()["code"] == "settings.retype_password"
        assert empty.set(mail__port=port, mail__user=None, mail__from="press@firm.test").is_success
        assert empty.set(mail__user="press@firm.test").status_code == 400
        assert empty.set({"mail": "another"}, mail__user="press@firm.test").is_success
        assert "535" in try_mail(empty).text
        assert {password for _, password in other.logins} == {"another"}

    # Nor does it follow a change that is made by hand.
    monkeypatch.delenv("SVODKA_SMTP_PASSWORD")
    text = (folder / "svodka.toml").read_text("utf-8")
    (folder / "svodka.toml").write_text(text.replace(str(port), str(mailbox.port)), "utf-8")
    assert try_mail(empty).json()["code"] == "mail.no_password"


def test_a_typed_token_serves_the_test_message_and_commands(editor):
    assert "SVODKA_TELEGRAM_TOKEN" not in os.environ
    with telegram_server.serving_bot(bot := telegram_server.Bot()) as server:
        with (editor.workspace.folder / "svodka.toml").open("a", encoding="utf-8") as file:
            file.write(f'\n[telegram]\nserver = "{server}"\nattach = []\nto = 42\n')
        assert editor.set({"telegram": "no token"}).json()["code"] == "settings.bad_token"
        saved = editor.set({"telegram": telegram_server.TOKEN}, telegram__to=["42"])
        assert saved.json()["secrets"] == ["telegram"] and "FICTIONAL" not in saved.text
        (chat,) = editor.get("settings/telegram/test")
        editor.http.post("/api/settings/telegram/test", json={"recipient": chat}).raise_for_status()
        assert "a test message" in bot.text
        svodka.digest(workspace=editor.workspace.folder, publish=True, send=True, top=1)
        assert len(bot.posts) > 1


def test_an_analyst_sets_up_the_document_and_mail(editor, visit, mailbox):
    page = visit(editor, "settings")
    page.get_by_label("Заголовок сводки").fill("Утро директора")
    page.get_by_label("Объём").fill("5")
    page.get_by_label("Часовой пояс").fill("Asia/Yekaterinburg")
    page.get_by_label("Сервер SMTP").fill("127.0.0.1")
    page.get_by_label("Порт").fill(str(mailbox.port))
    page.get_by_label("Шифрование").select_option("Нет")
    page.get_by_label("Логин").fill("press@firm.test")
    page.get_by_label("Получатели выпусков").fill("director@firm.test,\nЗам <deputy@firm.test>\n")
    page.get_by_label("По почте").select_option("Никому")
    page.get_by_role("button", name="Сохранить", exact=True).click()
    password, mail = page.get_by_label("Пароль"), page.get_by_role("region", name="Почта")
    expect(password).to_have_js_property("validationMessage", "Заполните это поле.")

    for typed, outcome in (("mistyped", "не принял логин или пароль"), ("secret", "Отправлено на")):
        password.fill(typed)
        mail.get_by_role("button", name="Пробное сообщение").click()
        page.get_by_role("button", name="deputy@firm.test").click()
        expect(mail.get_by_role("status")).to_contain_text(outcome)
    expect(password).to_have_value("")
    assert [message["Subject"] for message in mailbox.messages] == ["Сводка: пробное сообщение"]
    assert editor.workspace.config.mail["alerts_to"] == []
    assert editor.get("status")["timezone"] == "Asia/Yekaterinburg"

    picker = page.locator("input[type=file]")
    picker.set_input_files({"name": "Бланк.docx", "mimeType": "text/plain", "buffer": b"text"})
    expect(page.locator("#toasts")).to_contain_text("шаблон Бланк.docx не читается")
    picker.set_input_files(LETTERHEAD)
    expect(page.locator(".file")).to_have_text("letterhead.docx")
    expect(page.locator("#toolbar b")).to_have_text("Утро директора")
    assert sum(section["storylines"] for section in editor.get("draft")["sections"]) == 5
    document = zipfile.ZipFile(io.BytesIO(editor.http.get("/api/draft/document.docx").content))
    assert "word/header1.xml" in document.namelist()

    # Another tab saves first.
    page.get_by_label("Объём").fill("7")
    password.fill("for the old server")
    editor.set(title="Из другой вкладки", top=9).raise_for_status()
    page.keyboard.press("Enter")
    expect(page.locator(".save-bar")).to_contain_text("уже изменили")
    expect(page.get_by_label("Заголовок сводки")).to_have_value("Из другой вкладки")
    expect(password).to_have_value("")
    assert editor.workspace.config.choices["top"] == 9
    page.get_by_role("button", name="Сохранить", exact=True).click()
    expect(page.locator(".save-bar")).to_be_hidden()
    choices = editor.workspace.config.choices
    assert (choices["title"], choices["top"]) == ("Из другой вкладки", 7)


def test_no_alerts_by_mail_needs_no_mail_server(empty):
    assert empty.set(mail__alerts_to=[], telegram__to=["@desk_test"]).is_success


def test_a_broken_character_in_a_password_is_no_crash(empty, mailbox):
    changes = {key.replace("__", "."): value for key, value in (mailbox.settings | LOGIN).items()}
    body = json.dumps({"changes": changes, "secrets": {"mail": "a\ud800"}})
    headers = {"Content-Type": "application/json"}
    assert empty.http.patch("/api/settings", content=body, headers=headers).is_success
    assert not try_mail(empty).is_success and not mailbox.logins


@pytest.mark.parametrize("host", ["smtp.firm.test:465", "smtp://smtp.firm.test"])
def test_a_server_typed_with_its_port_is_refused_with_the_cause(empty, host):
    refusal = empty.set(mail__host=host, mail__from="press@firm.test", mail__to=[])
    assert refusal.json()["code"] == "mail.bad_host"
