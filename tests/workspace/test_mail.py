"""Delivery, against a real SMTP server on the loopback interface. The news is fictional."""

import random
import ssl
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest
import trustme
from mail_server import Mailbox, serving

import svodka

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


@pytest.fixture
def post(workspace, configure, news, tmp_path, monkeypatch):
    """Start a server, and name it in the workspace's settings."""
    workspace.add(news["ru01"])
    monkeypatch.setenv("SVODKA_SMTP_PASSWORD", "secret")
    servers = ExitStack()

    def start(security="none", *, offered=True, certified="127.0.0.1"):
        mailbox, authority = Mailbox(), trustme.CA()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        contexts = {security: context} if offered and security != "none" else {}
        port = servers.enter_context(serving(mailbox, **contexts))
        configure(
            f'[mail]\nhost = "127.0.0.1"\nport = {port}\n'
            f'security = "{security}"\nuser = "press"\nfrom = "Пресс-служба <press@firm.test>"\n'
            'to = ["Директор <a@firm.test>", "b@firm.test; c@firm.test"]\nattach = ["DOCX"]'
        )
        return mailbox

    with servers:
        yield start


@pytest.mark.parametrize("security", ["none", "starttls", "tls"])
def test_an_edition_reaches_each_recipient_once(workspace, post, tmp_path, security):
    mailbox = post(security)
    workspace.publish(tmp_path / "today.docx", send=True, title="Сводка\r\nBcc: x@firm.test")
    assert not workspace.send()
    assert mailbox.recipients == ["a", "b", "c"] and mailbox.logins == [("press", "secret")]
    message = mailbox.messages[0]
    assert message["Subject"] == "Сводка Bcc: x@firm.test, 07.10.2026" and not message["Bcc"]
    assert "склад мебели" in message.get_body(["html"]).get_content()
    (attachment,) = message.iter_attachments()
    assert attachment.get_content() == (tmp_path / "today.docx").read_bytes()
    assert len(workspace.editions()[0].sent_to) == len(workspace.send(again=True)) == 3


def test_a_python_without_a_store_trusts_the_bundle(workspace, post, tmp_path, monkeypatch):
    mailbox = post("starttls")
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("certifi.where", lambda: str(tmp_path / "ca.pem"))
    workspace.publish(send=True)
    assert mailbox.recipients == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("security", "fault"),
    [
        ("starttls", {"offered": False}),
        ("starttls", {"certified": "other.test"}),
        ("tls", {"certified": "other.test"}),
    ],
)
def test_the_password_goes_only_to_a_verified_server(workspace, post, security, fault):
    mailbox = post(security, **fault)
    with pytest.raises(svodka.OutputError, match=r"STARTTLS|certificate"):
        workspace.publish(send=True)
    assert not mailbox.logins and not mailbox.messages


def test_after_a_failure_the_same_command_sends_the_same_edition(workspace, post, monkeypatch):
    mailbox = post()
    monkeypatch.setenv("SVODKA_SMTP_PASSWORD", "wrong")
    with pytest.raises(svodka.OutputError, match="535"):
        workspace.publish(send=True)
    monkeypatch.setenv("SVODKA_SMTP_PASSWORD", "secret")
    assert workspace.publish(send=True).edition == 1
    assert mailbox.recipients == ["a", "b", "c"]


def test_a_deferred_recipient_is_tried_again_and_a_refused_one_is_not(workspace, post, news):
    mailbox = post()
    mailbox.replies = {"a@firm.test": "550 no such user", "b@firm.test": "451 later"}
    with pytest.raises(svodka.OutputError, match=r"a@firm\.test: 550 no such user"):
        workspace.publish(send=True)
    assert workspace.editions()[0].unsent_to == ("a@firm.test", "b@firm.test")
    mailbox.replies = {}
    workspace.add(news["ru56"])
    workspace.publish(send=True)
    assert mailbox.recipients == ["c", "b", "a", "b", "c"]


def test_a_kill_before_the_servers_answer_repeats_only_that_message(workspace, post):
    mailbox = post()
    command = [sys.executable, "-m", "svodka", "digest", "--publish", "--send"]
    process = subprocess.Popen(command, cwd=workspace.folder)
    mailbox.on_message = lambda: len(mailbox.messages) == 2 and (process.kill(), process.wait())
    assert process.wait(60) != 0
    document = workspace.publish(send=True)
    assert document.edition == 1 and "cut short" in str(document.report)
    assert mailbox.recipients == ["a", "b", "b", "c"]
    assert len({message["Message-ID"] for message in mailbox.messages}) == 3


def test_kills_at_random_moments_of_sending_lose_no_message(workspace, post, kills):
    mailbox, chance = post(), random.Random(8)
    first_taken = threading.Event()
    mailbox.on_message = first_taken.set
    for _ in range(kills // 3):
        first_taken.clear()
        mailbox.messages.clear()
        workspace.publish()
        process = subprocess.Popen([sys.executable, "-m", "svodka", "send"], cwd=workspace.folder)
        assert first_taken.wait(60)
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        process.wait()
        doubtful = len(workspace.send().report.warnings)
        assert set(mailbox.recipients) == {"a", "b", "c"}
        assert len({message["Message-ID"] for message in mailbox.messages}) == 3
        assert len(mailbox.messages) <= 3 + doubtful <= 4


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('host = "mail.test"\nsecurity = "none"\nuser = "a@b.test"\nto = "c@b.test"', "in clear"),
        ('host = "mail.test"\nuser = "a@b.test"\nto = "c@b.test"', "SVODKA_SMTP_PASSWORD"),
        ('host = "mail.test"\nfrom = "a@b.test"\nto = "директор"', "not a mail address"),
        ('host = "mail.test"\npassword = "x"', "unknown key"),
        ("", "needs host, from and to"),
    ],
)
def test_faulty_settings_publish_nothing(workspace, configure, monkeypatch, lines, message):
    monkeypatch.delenv("SVODKA_SMTP_PASSWORD", raising=False)
    monkeypatch.setattr("socket.create_connection", lambda *_, **__: pytest.fail("it connected"))
    configure(f"[mail]\n{lines}")
    with pytest.raises(svodka.UsageError, match=message):
        workspace.publish(send=True)
    assert not workspace.editions()
