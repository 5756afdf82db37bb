"""Documents, mail and saved pages. The news is fictional."""

import gzip
import io
import textwrap
from email.message import EmailMessage

import docx
import pytest

import svodka

TITLE = "Мэр открыл мост через реку"
PARAGRAPHS = [
    "Движение по новому мосту через реку Светлую открыли в понедельник утром, сообщила мэрия "
    "Заречинска, и первым по нему проехал рейсовый автобус с пассажирами из дальних посёлков.",
    "Мост строили три года. По словам подрядчика, он выдержит паводок и сократит дорогу до "
    "вокзала на двадцать минут, а старую переправу закроют до конца года.",
    "Весной рядом с мостом разобьют сквер и проложат велосипедную дорожку. Деньги на это "
    "выделены из городского бюджета, работы начнутся, когда сойдёт снег.",
]
TEXT = "\n".join(PARAGRAPHS)
ARTICLE_PAGE = (
    f"<html><head><title>{TITLE}</title>"
    '<meta property="article:published_time" content="2026-10-05T07:30:00+03:00"></head><body>'
    f"<article><h1>{TITLE}</h1><p>{'</p><p>'.join(PARAGRAPHS)}</p></article></body></html>"
)
NAVIGATION_PAGE = "<html><title>Новости</title><body><h1>Новости</h1>" + "".join(
    f'<div class="card"><h2><a href="/news/{n}">В районе номер {n} открыли новую школу</a></h2>'
    f"<time>10:{n}</time></div>"
    for n in range(10, 50)
)


def test_wrapped_plain_text(read):
    wrapped = "\r\n\r\n".join(textwrap.fill(paragraph, 72) for paragraph in PARAGRAPHS)
    (article,) = read("bridge.txt", f"{TITLE}\r\n05.10.2026\r\n{wrapped}".encode("cp1251"))
    assert (article.id, article.title, article.text) == ("bridge", TITLE, TEXT)
    assert article.published.isoformat() == "2026-10-05T00:00:00+03:00"


def test_markdown(read):
    (article,) = read(
        "bridge.md",
        f"---\ndate: 2026-10-05\nsource: 'Вестник'\n---\n# {TITLE}\n\n"
        "Мост **открыт**,\nсм. [сайт](https://a.example).\n\n- раз\n- два\n",
    )
    assert (article.title, article.text) == (TITLE, "Мост открыт, см. сайт.\nраз\nдва")
    assert (article.source, article.published.day) == ("Вестник", 5)


def test_docx(read):
    document, stream = docx.Document(), io.BytesIO()
    document.add_heading(f"{TITLE}.", 1)
    document.add_paragraph(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    document.add_paragraph(PARAGRAPHS[2])
    document.save(stream)
    assert list(read("a.docx", stream.getvalue())) == [svodka.Article("a", f"{TITLE}.", TEXT)]


def test_pdf(read):
    typst = pytest.importorskip("typst")
    page = '#set page(paper: "a5", numbering: "1", footer: context [Вестник, #here().page()])\n'
    body = "\n#pagebreak()\n".join(PARAGRAPHS)
    (article,) = read("a.pdf", typst.compile(f"{page}= {TITLE}\n{body}".encode()))
    assert (article.title, article.text) == (TITLE, TEXT)
    with pytest.raises(svodka.InputError, match="no text layer"):
        read("scan.pdf", typst.compile(b"#rect()"))


def letter(number, body, subtype="plain"):
    message = EmailMessage()
    message["Subject"], message["From"] = TITLE, "Вестник <news@a.example>"
    message["Date"], message["Message-ID"] = "Mon, 05 Oct 2026 07:30:00 +0300", f"<{number}@a>"
    message.set_content(body, subtype, "koi8-r", cte="8bit")
    return message


def test_mail(read):
    message = letter(1, f"<style>p {{}}</style><p>{'<p>'.join(PARAGRAPHS)}", "html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="план.pdf")
    rows = read("a.eml", message.as_bytes())
    assert [(a.id, a.title, a.text, a.source) for a in rows] == [("1@a", TITLE, TEXT, "Вестник")]
    assert rows[0].published.isoformat() == "2026-10-05T07:30:00+03:00"
    assert rows.report.places["mail attachment"][0].endswith("план.pdf")


def test_a_mailbox(read):
    separator = b"From news@a.example Mon Oct  5 07:30:00 2026\n"
    letters = (letter(n, "Текст.\n>From here on.\nFrom there.").as_bytes() for n in range(500))
    rows = read("Inbox", b"".join(separator + data + b"\n" for data in letters))
    assert [article.id for article in rows] == [f"{n}@a" for n in range(500)]
    assert {article.text for article in rows} == {"Текст.\nFrom here on.\nFrom there."}


def test_saved_pages(save, tmp_path):
    save("bridge.html", ARTICLE_PAGE)
    save("bridge_files/frame.html", ARTICLE_PAGE)
    save("index.html", NAVIGATION_PAGE)
    rows = svodka.read(tmp_path)
    assert [(a.id, a.title, a.text.split()) for a in rows] == [("bridge", TITLE, TEXT.split())]
    assert rows.report.skipped == {"navigation page": 1}


def warc_record(path, status, body):
    block = (
        f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n\r\n"
    ).encode() + gzip.compress(body.encode())
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://a.example/{path}\r\n"
        "WARC-Date: 2026-10-06T00:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n")


def test_a_web_archive(read):
    records = [
        ("old", "404 No", "…"),
        ("", "200 OK", NAVIGATION_PAGE),
        ("1", "200 OK", ARTICLE_PAGE),
    ]
    rows = read("a.warc.gz", b"".join(warc_record(*record) for record in records))
    assert [(a.url, a.published.hour) for a in rows] == [("https://a.example/1", 7)]
    assert rows[0].text.split() == TEXT.split()
    assert rows.report.skipped.total() == 2


def test_the_only_page_of_a_web_archive_is_read_whatever_its_kind(read):
    (article,) = read("a.warc.gz", warc_record("", "200 OK", NAVIGATION_PAGE))
    assert article.url == "https://a.example/"
