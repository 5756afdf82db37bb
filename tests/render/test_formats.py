"""What holds in every format of the digest. All text is fictional."""

import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt

import svodka
from svodka.model import Article, Coverage, Digest, Overview, Passage, Section, Story
from svodka.render import MEDIA_TYPES, render_digest, write_digest

DOCUMENTS = (".docx", ".html", ".pdf", ".md")
ATOM = {"a": "http://www.w3.org/2005/Atom"}


def as_seen(digest, suffix):
    """The text that a reader sees, and the addresses of the links."""
    data = render_digest(digest, suffix)
    if suffix == ".docx":
        archive = zipfile.ZipFile(io.BytesIO(data))
        body = etree.fromstring(archive.read("word/document.xml"))
        text = " ".join("".join(t.text or "" for t in p.iter("{*}t")) for p in body.iter("{*}p"))
        links = etree.fromstring(archive.read("word/_rels/document.xml.rels"))
        links = links.xpath("*[@TargetMode]/@Target")
    elif suffix == ".pdf":
        text = " ".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)
        )
        links = [link.decode() for link in re.findall(rb"/URI ?\((.*?)\)", data)]
    else:
        markup = data.decode()
        if suffix == ".md":
            markup = MarkdownIt().enable(["table", "strikethrough"]).render(markup)
        elif suffix == ".atom":
            markup = "".join(etree.fromstring(data).xpath("//a:content/text()", namespaces=ATOM))
        page = html.document_fromstring(markup).body
        assert not page.xpath("//script | //img")
        text, links = page.text_content(), page.xpath("//a/@href[not(starts-with(., '#'))]")
    return " ".join(text.split()), links


def digest_saying(text, url=None):
    article = Article(text, text, text, url, text)
    passages = (Passage(text, article),)
    story = Story("s", text, (Coverage(article, text, (article,)),), passages, subheading=text)
    sections = (Section(text, (story,)), Section(text, (replace(story, id="t"),)))
    overview = Overview(names=((text, 3),) * 3)
    return Digest(text, "en", sections, (story,), overview=overview, failed_sources=((text, text),))


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_every_document_tells_the_same(digest, suffix):
    text, links = as_seen(digest, suffix)
    for expected in (
        "5–6 октября 2026 года",
        "5 публикаций · 3 источника · 3 сюжета, в документ вошли 2",
        "Публикации по времени",
        "Дороги",
        "Продолжение · Вестник · 5 октября, 12:30 · 3 источника",
        "Через Тишму открыли мост.",
        "Также пишут: Курьер",
        "Перепечатки (1): Лента",
        "Ещё 1 сюжет раздела не вошёл в документ.",
        "Вне периода: 21 публикация.",
        "Разделы без публикаций: «Наука».",
        "down.example: timed out",
        "UTC+3",
    ):
        assert expected in text
    assert "ярмарка" not in text
    assert {"https://v.example/1", "https://k.example/2", "https://l.example/3"} <= set(links)


@pytest.mark.parametrize("suffix", [*DOCUMENTS, ".atom"])
@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "<script>alert(1)</script> &amp; <!--text-->",
        '#panic("x") $x$ @ref <label> // no \\',
        "1. **a** _b_ `c` ![d](e) ~~f~~ | g #",
        "- - -",
    ],
)
def test_markup_stays_text(suffix, text):
    seen, links = as_seen(digest_saying(text, "javascript:alert(1)"), suffix)
    assert seen.count(text) >= 4
    assert links == []


@given(st.lists(st.text("a1я.)(*_`#<>&;[]!\\|~-+=:\"'", min_size=1), min_size=1).map(" ".join))
def test_any_punctuation_survives_markdown(text):
    seen, links = as_seen(digest_saying(text), ".md")
    assert seen == as_seen(digest_saying("WORD"), ".md")[0].replace("WORD", text)
    assert links == []


@pytest.mark.parametrize("suffix", MEDIA_TYPES)
def test_characters_that_xml_forbids(suffix):
    odd = "a\x0bb\x00c\uffffd\ud800e"
    digest = digest_saying(odd, f"https://v.example/{odd}")
    if suffix == ".json":
        assert json.loads(render_digest(digest, suffix))["title"] == odd.replace("\ud800", "\ufffd")
    elif suffix == ".xlsx":
        assert openpyxl.load_workbook(io.BytesIO(render_digest(digest, suffix))).active.max_row == 5
    else:
        text, links = as_seen(digest, suffix)
        assert "a b c d e" in text
        assert set(links) == {"https://v.example/a%20b%20c%20d%20e"}


@pytest.mark.parametrize(
    ("url", "link"),
    [
        (" HTTPS://v.example/я?a=1&b=%20#x#y", "https://v.example/%D1%8F?a=1&b=%20#x%23y"),
        ('https://v.example/"><b>100%', "https://v.example/%22%3E%3Cb%3E100%25"),
        ("https://user:secret@v.example/1", "https://v.example/1"),
        ("file:///c:/news.txt", None),
        ("http://[broken", None),
        ("https://v.example/" + "x" * 3000, None),
    ],
)
def test_only_sound_web_addresses_become_links(url, link):
    for suffix in (".docx", ".html"):
        assert set(as_seen(digest_saying("Title", url), suffix)[1]) == ({link} if link else set())


@pytest.mark.parametrize("suffix", MEDIA_TYPES)
def test_the_same_digest_gives_the_same_bytes(digest, suffix, tmp_path):
    path = tmp_path / f"digest{suffix.upper()}"
    write_digest(digest, path)
    assert path.read_bytes() == render_digest(digest, suffix)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_an_empty_digest_says_so(suffix):
    text, _ = as_seen(Digest("News", "en", (Section("Sport", ()),), left_out={"query": 2}), suffix)
    assert "There are no articles." in text
    assert "Not matching the query: 2 articles." in text


def test_json_holds_every_article_and_attributes_every_passage(digest):
    data = json.loads(render_digest(digest, ".json"))
    stories = [story for section in data["sections"] for story in section["stories"]]
    articles = [a for story in stories for o in story["articles"] for a in (o, *o["reprints"])]
    assert [article["id"] for article in articles] == ["a", "c", "b", "fair", "match"]
    assert articles[0]["published"] == "2026-10-05T12:30:00+03:00"
    assert articles[0]["extra"] == {"тон": "+"}
    text, sources = stories[0]["text"], stories[0]["text_sources"]
    assert [(s["article"], text[s["start"] : s["end"]]) for s in sources] == [
        ("a", "Через Тишму открыли мост."),
        ("a", "Его строили три года."),
        ("b", "Длина — 800 м."),
    ]
    assert [text[start:end] for start, end in sources[0]["highlights"]] == ["мост"]


def test_xlsx_has_a_row_for_each_article(digest):
    sheet = openpyxl.load_workbook(io.BytesIO(render_digest(digest, ".xlsx"))).active
    header, *rows = sheet.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["ID"], row["ID оригинала"], row["В документе"]) for row in rows] == [
        ("a", "a", True),
        ("c", "a", True),
        ("b", "b", True),
        ("fair", "fair", False),
        ("match", "match", True),
    ]
    assert rows[0]["Рубрика"] == "Экономика / Транспорт"
    assert rows[0]["Дата"].isoformat() == "2026-10-05T12:30:00"
    assert rows[0]["тон"] == "+"


def test_atom_has_the_elements_that_readers_require(digest):
    feed = etree.fromstring(render_digest(digest, ".atom"))
    entries = feed.findall("a:entry", ATOM)
    assert [entry.findtext("a:title", namespaces=ATOM) for entry in entries] == [
        "В Озерянске открыли мост",
        "«Маяк» выиграл матч",
    ]
    for element in (feed, *entries):
        for name in ("id", "title", "updated", "author"):
            assert len(element.findall(f"a:{name}", ATOM)) == 1


def test_html_needs_no_other_file_and_its_inner_links_work(digest):
    page = html.fromstring(render_digest(digest, ".html"))
    assert page.get("lang") == "ru"
    assert not page.xpath("//*[@src] | //link")
    targets = {link[1:] for link in page.xpath("//a/@href[starts-with(., '#')]")}
    assert len(targets) == 5
    assert targets <= set(page.xpath("//@id"))


def test_an_unknown_format_is_a_wrong_call(digest, tmp_path):
    with pytest.raises(svodka.UsageError, match=r"digest\.doc.*\.docx"):
        write_digest(digest, tmp_path / "digest.doc")


def test_a_file_locked_by_word_is_named_and_left_whole(digest, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    path = tmp_path / "digest.docx"
    path.write_bytes(b"yesterday")
    monkeypatch.setattr(Path, "replace", refuse)  # as Windows does while Word has the file open
    with pytest.raises(svodka.OutputError, match=r"digest\.docx.*open in Word"):
        write_digest(digest, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"yesterday"]
