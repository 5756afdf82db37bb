"""Feeds and channel previews. The news is fictional."""

import json

import pytest

import svodka

TEXT = "Движение по новому мосту открыли утром, сообщила мэрия."
DATE = "<pubDate>Mon, 05 Oct 2026 07:30:00 +0300</pubDate>"


def rss(*items, prolog=""):
    return (
        f'{prolog}<rss version="2.0" xmlns:yandex="http://news.yandex.ru" '
        'xmlns:turbo="http://turbo.yandex.ru" xmlns:media="http://search.yahoo.com/mrss/" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        "<channel><title>Вестник</title><link>https://a.example/</link>"
        f"{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"
    )


def item(title="Мэр открыл мост", link="/news/1", text=TEXT, guid="1"):
    return (
        f"<title>{title}</title><link>{link}</link><guid>{guid}</guid>"
        f"<description>{text}</description>{DATE}"
    )


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("cp-1251", "cp1251"), ("koi8-r", "koi8-r"), ("windows-1251", "utf-8"), ("utf-16", "utf-16")],
)
def test_encodings(read, label, encoding):
    feed = rss(item(), prolog=f'\n<?xml version="1.0" encoding="{label}"?>')
    (article,) = read("feed.xml", feed.encode(encoding), strict=True)
    assert (article.title, article.text, article.source) == ("Мэр открыл мост", TEXT, "Вестник")
    assert article.url == "https://a.example/news/1"
    assert article.published.isoformat() == "2026-10-05T07:30:00+03:00"


@pytest.mark.parametrize(
    "body",
    [
        "<yandex:full-text>Первый абзац.\n\nВторой &amp;amp; последний.</yandex:full-text>",
        "<content:encoded><![CDATA[<p>Первый\nабзац.</p><script>a<b</script>"
        "<p>Второй &amp; <b>послед</b>ний.</p>]]></content:encoded>",
        "<turbo:content><![CDATA[<header><h1>Мост</h1></header><p>Первый абзац.</p>"
        "<figure><figcaption>Фото</figcaption></figure>Второй & последний.]]></turbo:content>",
        "<yandex:full-text>Первый&nbsp;абзац.<br/>Второй & последний.</yandex:full-text>",
    ],
)
def test_the_full_text_wins(read, body):
    caption = "<media:content>Подпись к снимку, которая длиннее текста заметки</media:content>"
    (article,) = read("feed.rss", rss(item(text="Анонс") + caption + body), strict=True)
    assert article.text == "Первый абзац.\nВторой & последний."


def test_atom(read):
    (article,) = read(
        "feed.atom",
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/x/">'
        '<title>Herald</title><entry xml:base="news/"><id>urn:1</id>'
        '<title type="html">Bridge &lt;i&gt;opens&lt;/i&gt;</title>'
        '<link rel="enclosure" href="1.jpg"/><link href="1"/>'
        "<published>2020-01-02T03:04:05Z</published><updated>2026-10-05T00:00:00Z</updated>"
        '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One.</p><p>1 &lt; 2</p>'
        "</div></content></entry></feed>",
    )
    assert (article.id, article.title, article.text) == ("urn:1", "Bridge opens", "One.\n1 < 2")
    assert (article.url, article.published.year) == ("https://a.example/x/news/1", 2020)


def test_rss_1(read):
    (article,) = read(
        "feed.rdf",
        '<rdf:RDF xmlns:rdf="urn:r" xmlns="http://purl.org/rss/1.0/" xmlns:dc="urn:d">'
        '<channel><title>Herald</title></channel><item rdf:about="https://a.example/1">'
        "<title>Bridge opens</title><dc:date>2026-10-05T07:30+02:00</dc:date></item></rdf:RDF>",
    )
    assert (article.url, article.source) == ("https://a.example/1", "Herald")
    assert article.published.isoformat() == "2026-10-05T07:30:00+02:00"


def test_json_feed(read):
    entry = {"id": 7, "url": "/7", "content_html": "<p>One.</p>Two.", "tags": ["city", "roads"]}
    feed = {"version": "https://jsonfeed.org/version/1.1", "feed_url": "https://a.example/f"}
    (article,) = read("feed.json", json.dumps({**feed, "title": "Herald", "items": [entry]}))
    extra = {"category": "city, roads"}
    assert article == svodka.Article(
        "7", "", "One.\nTwo.", "https://a.example/7", "Herald", None, extra
    )


@pytest.mark.parametrize(
    "later",
    [
        item("Мост открыт", "/news/most-otkryt", guid="2"),
        item("Мост открыт", "http://www.a.example/news/1/?utm_source=rss#top", "Иначе.", guid="2"),
    ],
)
def test_versions_of_an_entry_are_one_article(save, later):
    polls = [save("poll1.xml", rss(item())), save("poll2.xml", rss(later))]
    for inputs in (polls, polls[::-1]):
        assert [article.title for article in svodka.read(inputs)] == ["Мост открыт"]


@pytest.mark.parametrize(
    "other",
    [
        item("Цех запущен", "/news/2", "Сто станков."),
        item("Цех запущен", text="Сто станков.", guid="2"),
        item("Цех запущен", "/news/2", guid="2"),
    ],
    ids=["same GUID", "same link", "same description"],
)
def test_different_entries_stay_apart(read, other):
    assert len({article.id for article in read("feed.xml", rss(item(), other))}) == 2


def test_a_cut_feed_gives_what_it_has(read):
    rows = read("feed.xml", rss(item(), item("Цех", "/2", "Сто станков.", "2"))[:-60])
    assert rows[0].text == TEXT
    assert "feed.xml, line 1" in rows.report.warnings[0]


def test_entities_are_not_expanded(read, save):
    private = save("private.txt", "не для чтения").as_uri()
    doctype = f'<!DOCTYPE rss [<!ENTITY file SYSTEM "{private}"><!ENTITY word "[много]>">]>'
    (article,) = read("feed.xml", rss(item(text="&file; &word;"), prolog=doctype))
    assert article.text == "&file; &word;"


def test_deep_nesting_is_refused(read):
    with pytest.raises(svodka.InputError, match="nested deeper"):
        read("feed.xml", rss(item(text="<b>" * 5000 + "</b>" * 5000)))


def test_a_saved_channel_preview(read):
    rows = read(
        "channel.html",
        '<html><section class="tgme_channel_history">'
        '<div class="tgme_widget_message" data-post="herald/5">'
        '<a class="tgme_widget_message_owner_name">Вестник</a><a class="tgme_widget_message_reply">'
        '<div class="tgme_widget_message_text">Цитата</div></a>'
        '<div class="tgme_widget_message_text"><b>Мост</b> открыт<br><br>Утром.</div>'
        '<time datetime="2026-10-05T04:30:00+00:00">7:30</time></div>'
        '<div class="tgme_widget_message" data-post="herald/6"></div></section>',
    )
    assert [(a.text, a.url, a.source, a.published.hour) for a in rows] == [
        ("Мост открыт\nУтром.", "https://t.me/herald/5", "Вестник", 4)
    ]
    assert rows.report.skipped == {"message without text": 1}
