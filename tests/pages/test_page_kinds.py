"""Kinds of pages, teasers, and the paper's measures. All pages and texts are fictional."""

import pytest
from pages.fictional_pages import (
    ENGLISH_PARAGRAPHS,
    LEAD,
    PARAGRAPHS,
    TOPICS,
    article,
    english_article,
    json_ld,
    link_list,
    listing,
    meta,
    page,
    paragraphs,
    teaser_lead,
)

from svodka import UsageError
from svodka.pages import METHODS, PARTS_OF_SPEECH, Teaser, profile, read_page, shipped_model

SITE = "https://vestnik.example"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ranks_an_article_above_a_listing(method):
    pages = article(), listing(lead=lambda _: "Смотрите, читайте, обсуждайте: фото, видео и мнения")
    prose, teasers = (read_page(markup, method=method).probability for markup in pages)
    assert prose > max(teasers, 0.5)


def test_only_the_whole_page_includes_the_menus():
    def probabilities(whole_page):
        pages = article(), article(after=f'<ul class="menu">{link_list(TOPICS * 5)}</ul>')
        return {read_page(p, method="pos", whole_page=whole_page).probability for p in pages}

    assert (len(probabilities(False)), len(probabilities(True))) == (1, 2)


@pytest.mark.parametrize("options", [{"method": "magic"}, {"whole_page": True}])
def test_a_wrong_method_is_refused(options):
    with pytest.raises(UsageError, match="cohesion"):
        read_page(article(), **options)


def test_a_blog_that_shows_whole_posts_is_a_navigation_page():
    posts = "".join(
        f'<article><h2><a href="/{n}">{topic}</a></h2><time>0{n + 1}.03.2024</time>'
        f"<div>{paragraphs([teaser_lead(n), *PARAGRAPHS[n:], *PARAGRAPHS[:n]])}</div></article>"
        for n, topic in enumerate(TOPICS[:4])
    )
    assert read_page(page(posts, title="Блог краеведа")).kind == "navigation"


def test_news_of_one_paragraph_is_an_article():
    markup = article(byline="<time>01.03.2024</time>", body="", after=link_list(TOPICS))
    assert read_page(markup).kind == "article"


def test_a_navigation_page_gives_its_teasers():
    found = read_page(listing(), url=f"{SITE}/city")
    assert found.kind == "navigation"
    assert found.teasers == tuple(
        Teaser(f"{SITE}/news/{n}", topic, teaser_lead(n)) for n, topic in enumerate(TOPICS)
    )


@pytest.mark.parametrize(
    "card",
    [
        '<a href="/{n}"><div>12:30</div><h3>{topic}</h3></a>',
        '<div><a href="/{n}"></a><h3>{topic}</h3></div>',
        '<div class="post category-city tag-roads"><h2><a href="/{n}">{topic}</a></h2></div>',
        '<div><span>12:30</span> <a href="/{n}">{topic}</a></div>',
    ],
)
def test_teasers_of_other_shapes(card):
    cards = "".join(card.format(n=n, topic=topic) for n, topic in enumerate(TOPICS))
    teasers = read_page(page(cards, title="Вестник")).teasers
    assert teasers == tuple(Teaser(f"/{n}", topic) for n, topic in enumerate(TOPICS))


def test_an_archive_of_long_teasers_that_calls_itself_an_article():
    markup = listing(
        lead=lambda n: f"{teaser_lead(n)} {PARAGRAPHS[n % 4]}", head=meta("og:type", "article")
    )
    assert read_page(markup).kind == "navigation"


def test_links_and_feeds_are_absolute_and_on_the_web():
    head = '<base href="/ru/"><link rel="alternate" type="application/rss+xml" href="rss.xml">'
    links = '<a href="a">а</a> <a href="javascript:go()">б</a> <a href="mailto:x">в</a><a href=a>'
    found = read_page(page(links, head=head), url=f"{SITE}/city")
    assert found.links == [f"{SITE}/{path}" for path in ("", "city", "sport", "culture", "ru/a")]
    assert found.feeds == (f"{SITE}/ru/rss.xml",)


@pytest.mark.parametrize(
    ("headline", "notice"),
    [
        ("Ошибка 404. Страница не найдена", "error"),
        ("404 Not Found", "error"),
        ("Sorry, this page does not exist", "error"),
        ("Вход в личный кабинет", "login"),
        ("Sign in to your account", "login"),
        ("We value your privacy", "consent"),
        ("Мы используем файлы cookie", "consent"),
        ("Ошибка диспетчера задержала сорок рейсов", None),
        ("Вход в парк станет бесплатным", None),
    ],
)
def test_error_login_and_consent_pages_are_not_articles(headline, notice):
    found = read_page(article(headline=headline))
    assert (found.notice, found.kind) == (notice, "navigation" if notice else "article")


def test_a_consent_form_under_the_name_of_the_site():
    form = """<p>We and our partners use cookies to store information on your device, to measure
    how you read and to show you advertising.</p><button>Accept all</button>"""
    assert read_page(f"<title>Millbrook Post</title>{form}").notice == "consent"


@pytest.mark.parametrize(
    "markup",
    [
        article(body=paragraphs(PARAGRAPHS[:1]), after="<div>Доступно только подписчикам</div>"),
        article(head=json_ld(**{"@type": "NewsArticle"}, isAccessibleForFree=False)),
        english_article(body=paragraphs([*ENGLISH_PARAGRAPHS[:1], "Subscribe to keep reading"])),
    ],
    ids=["offer", "declared", "english"],
)
def test_a_paywall_leaves_an_incomplete_article(markup):
    found = read_page(markup)
    assert (found.kind, found.incomplete) == ("article", True)
    assert "Subscribe" not in found.text
    assert not read_page(article()).incomplete


def test_the_signs_of_cohesion():
    found = profile("Он читал книгу и, закрыв эту книгу, взял там две книги")
    assert found.words == 11
    assert [round(share * 11) for share in found.cohesion] == [1, 1, 1, 3, 1, 1, 1, 2]
    assert found.score == 11


def test_the_parts_of_speech():
    text = "Москва строит, строила и построит красивейший мост: взгляни, он открыт"
    found = {part for part, share in profile(text).parts_of_speech.items() if share}
    assert len(PARTS_OF_SPEECH) == 25
    assert found == {
        *("proper_noun", "present_verb", "past_verb", "conjunction", "future_verb"),
        *("superlative", "noun", "imperative", "pronoun", "short_participle"),
    }


def test_english_counterparts():
    shares = profile("They quickly repaired their ferry and kept sailing").parts_of_speech
    for part in ("pronoun", "adverb", "past_verb", "pronominal_adjective", "conjunction", "gerund"):
        assert shares[part] == 1 / 8


def test_prose_is_more_cohesive_than_headlines():
    prose, headlines = profile(" ".join([LEAD, *PARAGRAPHS])), profile(" ".join(TOPICS))
    assert prose.compare(headlines) == -headlines.compare(prose) > 0
    assert prose.compare(prose) == 0
    assert prose.score > headlines.score > profile("").score == 0


def test_the_ranking_is_public():
    ranking = shipped_model().kinds.ranking("ru")
    assert {part for part, _ in ranking} == set(PARTS_OF_SPEECH)
    assert abs(ranking[0][1]) > abs(ranking[-1][1])
