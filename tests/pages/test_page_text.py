"""The headline and the body. All pages are fictional."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages.fictional_pages import (
    ENGLISH_HEADLINE,
    ENGLISH_PARAGRAPHS,
    HEADLINE,
    LEAD,
    PARAGRAPHS,
    TOPICS,
    article,
    english_article,
    json_ld,
    link_list,
    page,
    paragraphs,
)

from svodka.pages import UnreadablePage, read_page

TEXT = "\n\n".join([LEAD, *PARAGRAPHS])
COMMENT = "Давно пора было, я каждый день стоял в очереди на этот паром и опаздывал на работу."


def inside_body(markup):
    return article(body=paragraphs(PARAGRAPHS[:2]) + markup + paragraphs(PARAGRAPHS[2:]))


def test_a_russian_article():
    found = read_page(article())
    assert (found.kind, found.language) == ("article", "ru")
    assert (found.title, found.lead, found.text) == (HEADLINE, LEAD, TEXT)
    assert found.teasers == ()


def test_an_english_article():
    found = read_page(english_article())
    assert (found.kind, found.language, found.title) == ("article", "en", ENGLISH_HEADLINE)
    assert found.text == "\n\n".join(ENGLISH_PARAGRAPHS)


def test_two_short_paragraphs_come_once_each():
    short = ["Паром сегодня не ходит.", "Причина — сильный ветер на реке."]
    assert read_page(f"<article>{paragraphs(short)}</article>").text == "\n\n".join(short)


@pytest.mark.parametrize(
    "markup",
    [
        article(after=f"<h3>Читайте также</h3>{link_list(TOPICS[:5])}"),
        article(body=paragraphs([*PARAGRAPHS, "Читайте также"]) + link_list(TOPICS[:5])),
        inside_body(f'<p>Читайте также: <a href="/1">{TOPICS[0]}</a></p>'),
        inside_body(
            "<figure><img src=a><figcaption>Мост с реки. Фото: архив</figcaption></figure>"
        ),
        inside_body("<script>document.write('Совсем не текст статьи')</script><!-- заметка -->"),
        inside_body(paragraphs(PARAGRAPHS[:1])),
        article(
            after='<section id="comments"><h3>Комментарии</h3>'
            + f'<div class="comment"><b>Гость</b><p>{COMMENT}</p><a href=#>Ответить</a></div>' * 6
        ),
        article(after=f"<article><h2>{TOPICS[0]}</h2>{paragraphs(ENGLISH_PARAGRAPHS)}</article>"),
    ],
    ids=["links", "links within", "pointer", "caption", "script", "copy", "comments", "next"],
)
def test_what_is_not_the_body_is_left_out(markup):
    assert read_page(markup).text == TEXT


def test_subheadings_lists_and_quotations_stay():
    parts = ["Что изменится", "Вот что обещают сделать:", "два маршрута;", "светофор на спуске."]
    markup = "<h2>{}</h2><p>{}</p><ul><li>{}<li>{}</ul>".format(*parts)
    text = read_page(inside_body(f"{markup}<blockquote><p>{COMMENT}</p></blockquote>")).text
    assert "\n\n".join([*parts, COMMENT]) in text


def test_a_table_layout_with_line_breaks():
    markup = f"""<title>{HEADLINE}</title><table><tr><td>{link_list(TOPICS)}<td>
    <font size=4><b>{HEADLINE}</b></font><br><br>{"<br><br>".join(PARAGRAPHS)}</table>"""
    found = read_page(markup)
    assert (found.title, found.text) == (HEADLINE, "\n\n".join(PARAGRAPHS))


def test_inline_markup_neither_splits_nor_joins_words():
    marked = PARAGRAPHS[0].replace("Мост строили", "<b>М</b>ост\n <a href=/1>стро&shy;или</a>")
    assert read_page(article(body=paragraphs([marked, *PARAGRAPHS[1:]]))).text == TEXT


def test_a_menu_that_is_never_closed_hides_nothing():
    assert PARAGRAPHS[1] in read_page(article().replace("</nav></header>", "")).text


def test_microdata_spelled_out_for_robots_is_not_read():
    values = {"mainEntityOfPage": "https://vestnik.example/1", "articleBody": " ".join(PARAGRAPHS)}
    values |= {f"property{number}": "значение" for number in range(10)}
    sheet = "".join(f'<div itemprop="{name}">{value}</div>' for name, value in values.items())
    assert read_page(article(byline=f"<div>{sheet}</div>")).text == TEXT


def test_a_page_that_only_a_script_would_fill():
    head = json_ld(**{"@type": "NewsArticle"}, headline=HEADLINE, articleBody="\n".join(PARAGRAPHS))
    found = read_page(page("<div id=app></div>", head=head))
    assert (found.kind, found.title) == ("article", HEADLINE)
    assert found.text == "\n\n".join(PARAGRAPHS)


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("cp1251", "windows-1251"),
        ("cp1251", "cp-1251"),
        ("cp1251", "utf-8"),
        ("koi8-r", "koi8-r"),
        ("utf-8", "windows-1251"),
        ("utf-8-sig", ""),
        ("utf-16", ""),
    ],
)
def test_any_encoding_under_any_label(encoding, label):
    markup = article(head=f'<meta charset="{label}">')
    assert read_page(markup.encode(encoding, "xmlcharrefreplace")).text == TEXT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b" \n", "empty"),
        (lambda: bytes(range(256)) * 40, "binary"),
        (lambda: b"a " * 25_000_000, "larger than the limit"),
        (lambda: "<div>" * 100_000, "nested too deep"),
        (lambda: "<div>" * 50_000 + "</div>" * 50_000, "nested too deep"),
        (lambda: "".join(f"<p><b id={n}>" for n in range(1900)) + "<p>a" * 2000, "nested too deep"),
        (lambda: "<br>" * 1_000_001, "more tags"),
    ],
)
def test_what_is_no_page_is_refused(content, cause):
    with pytest.raises(UnreadablePage, match=cause):
        read_page(content())


def test_deep_nesting_within_the_limit():
    assert PARAGRAPHS[0] in read_page(article(body="<div>" * 1900 + paragraphs(PARAGRAPHS))).text


_TAGS = ["p", "div", "h1", "a href=/1", "a href=//[", "nav", "ul class=menu", "td", "br", "time"]
_SOUP = st.one_of(
    st.sampled_from([f"<{tag}>" for tag in [*_TAGS, "article", "frameset", "title", "svg"]]),
    st.sampled_from([f"</{tag.split()[0]}>" for tag in _TAGS]),
    st.sampled_from([HEADLINE, LEAD, "\u200b", "&#0;", "05.10.2020", "By ", "\ud800"]),
    st.text(max_size=8),
)


@given(st.lists(_SOUP, max_size=40))
def test_any_tag_soup_gives_a_consistent_page(soup):
    found = read_page(f"<!-- {'padding ' * 300} -->{''.join(soup)}", url="https://vestnik.example/")
    assert found.text.startswith(found.lead)
    assert (found.kind == "article") == (found.probability >= 0.5)
    assert all(link.startswith("http") for link in found.links)
