"""The headline and the body. All pages are fictional."""

import tracemalloc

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
    teaser_lead,
)

from svodka.pages import UnreadablePage, read_page

TEXT = "\n\n".join([LEAD, *PARAGRAPHS])
COMMENT = "Давно пора было, я каждый день стоял в очереди на этот паром и опаздывал на работу."
RULES = [
    "Комментарии проходят модерацию. Мы удаляем сообщения с оскорблениями, рекламой и спамом.",
    "Чтобы оставить комментарий, войдите на сайт или зарегистрируйтесь. Редакция не отвечает за "
    "мнения читателей.",
]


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
        inside_body(f"<blockquote>«{PARAGRAPHS[2].partition('. ')[0]}»</blockquote>"),
        article(after=f"<div><h3>Правила</h3>{paragraphs(RULES)}</div>"),
        article(after=f"<article><h2>{TOPICS[0]}</h2>{paragraphs(ENGLISH_PARAGRAPHS)}</article>"),
    ],
    ids=[
        "links",
        "links within",
        "pointer",
        "caption",
        "script",
        "copy",
        "comments",
        "pull quote",
        "rules",
        "next",
    ],
)
def test_what_is_not_the_body_is_left_out(markup):
    assert read_page(markup).text == TEXT


def test_subheadings_lists_and_quotations_stay():
    parts = ["Что изменится", "Вот что обещают сделать:", "два маршрута;", "светофор на спуске."]
    markup = "<h2>{}</h2><p>{}</p><ul><li>{}<li>{}</ul>".format(*parts)
    text = read_page(inside_body(f"{markup}<blockquote><p>{COMMENT}</p></blockquote>")).text
    assert "\n\n".join([*parts, COMMENT]) in text


def test_a_body_split_over_containers_is_whole():
    parts = [f'<div class="row"><div class="text"><p>{text}</p></div></div>' for text in PARAGRAPHS]
    between = f"<div>{link_list(TOPICS * 2)}</div>"
    assert read_page(article(body=between.join(parts))).text == TEXT


def test_a_table_and_an_embedded_post_stay():
    rows = [("Переправа", "Минуты"), ("Паром", "45"), ("Объезд", "60"), ("Мост", "10")]
    table = "".join("<tr><td>{}<td>{}".format(*row) for row in rows)
    post = f'<blockquote class="twitter-tweet"><p>{COMMENT}</p>— Житель (@zhitel)</blockquote>'
    text = read_page(inside_body(f"<table>{table}</table>{post}")).text
    assert "\n".join(map(" | ".join, rows)) in text
    assert COMMENT in text


def test_teasers_after_a_short_article_are_left_out():
    cards = "".join(
        f'<div><h3><a href="/{n}">{TOPICS[n]}</a></h3><p>{teaser_lead(n)}</p></div>'
        for n in range(6)
    )
    found = read_page(page(f"<div><h1>{HEADLINE}</h1><p>{PARAGRAPHS[0]}</p></div><div>{cards}"))
    assert found.text == PARAGRAPHS[0]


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
        (lambda: "</span>" * 50_000 + "<span>" * 50_000, "nested too deep"),
        (lambda: "<br>" * 1_000_001, "more tags"),
    ],
)
def test_what_is_no_page_is_refused(content, cause):
    with pytest.raises(UnreadablePage, match=cause):
        read_page(content())


@pytest.mark.parametrize(
    "opened",
    ["".join(f"<B id={n}>" for n in range(1900)), f'</i><i class="{"wide " * 100_000}">'],
    ids=["many", "long"],
)
def test_unclosed_style_tags_are_not_copied_into_every_paragraph(opened):
    markup = article(after=f"<p>{opened}" + "<p>a" * 1500)
    tracemalloc.start()
    try:
        text = read_page(markup).text
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()
    assert text.startswith(TEXT)


def test_tags_that_close_themselves_do_not_nest():
    assert read_page(article(after=f"<svg>{'<path d=0 />' * 15_000}</svg>")).text == TEXT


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
