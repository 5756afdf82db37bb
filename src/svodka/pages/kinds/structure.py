"""What the default model of page kinds sees besides the language: how the page is built."""

import re
from typing import Any

import numpy as np

from svodka.arrays import Floats
from svodka.pages.fields.teasers import could_be_headlines, leads_after
from svodka.pages.hints import hints
from svodka.pages.parsing.blocks import TAG
from svodka.pages.parsing.declared import Declared
from svodka.pages.scored_page import ScoredPage

_LISTING_TYPE = re.compile("Collection|ItemList|Product|SearchResults")
_ONE_POST = re.compile(r"\b(?:single|postid|article|node-type|story|detail)", re.IGNORECASE)
_MANY_POSTS = re.compile(
    r"(?:^|\s|template-|page-)(?:home|archive|blog|category|paged|front|index|collection)(?:\s|$)"
)
_PATH = re.compile(r"(?:https?:)?//[^/]+([^#]*)")
_NUMBER_OR_SLUG = re.compile(r"\d{5}|(?:[-_][^-_/]+){4}")
_NEAR = 8
_COUNTED_HINTS = ("date", "author", "paging", "goods", "teaser", "lead", "comment", "share")


def structure_features(page: ScoredPage) -> Floats:
    """The features of a page's structure. None reveals its age or whether it kept its scripts."""
    groups = (_body, _repetition, _headline, _teasers, _hints, _word_features, _other_posts)
    return np.array([feature for group in groups for feature in group(page)])


def _body(page: ScoredPage) -> list[Any]:
    layout, scores = page.layout, page.scores
    blocks, elements, words = layout.blocks, layout.blocks.elements, layout.words
    mass = scores * words
    total = mass.sum() + 1
    first, end = _span(page)
    span_words = words[first:end].sum() + 1
    by_parent = np.bincount(elements.parents[blocks.holders], mass)
    # Linked headings and long links break a list of teasers into short stretches.
    breaks = (blocks.linked > 0.7) & (blocks.headings | (words > 3))
    stretches = np.bincount(np.cumsum(breaks), mass)
    cut_short = layout.edges.trails_off
    return [
        np.log(total),
        scores.max(),
        mass @ scores / total,
        total / (words.sum() + 1),
        total / (layout.prose @ words + total),
        np.log1p(layout.prose @ words),
        np.log1p((scores * (words > 15)).sum()),
        np.log1p(mass @ words / total),
        total / (span_words + total),
        blocks.linked[first:end] @ words[first:end] / span_words,
        (elements.sums(mass) / (elements.sums(words) + total)).max(),
        by_parent.max() / total,
        np.log1p(by_parent.max()),
        stretches.max() / total,
        np.log1p(stretches.max()),
        np.log1p((breaks & blocks.headings)[first:end].sum()),
        (words[first:end] < 6).sum() / (end - first + 1),
        mass @ cut_short / total,
        np.log1p((cut_short & (words > 8)).sum()),
        first / len(layout),
        np.log1p((elements.sums(mass)[elements.tags == TAG["article"]] > 20).sum()),
        np.log1p((blocks.headings & (scores > 0.5)).sum() / total * 100),
    ]


def _repetition(page: ScoredPage) -> list[Any]:
    """Features of repetition: an article has runs of paragraphs, a listing repeats one card."""
    layout, relations = page.layout, page.relations
    paragraphs = page.body[layout.words[page.body] > 15]
    adjacent = (paragraphs[1:] - paragraphs[:-1] == 1).sum()
    linked_headings = relations.lookalikes[layout.blocks.headings & (layout.blocks.linked > 0.5)]
    return [
        np.log1p(adjacent),
        adjacent / (len(paragraphs) + 1),
        np.log1p(len(set(relations.siblings[paragraphs].tolist()))),
        np.log1p(np.bincount(linked_headings, minlength=1).max()),
    ]


def _span(page: ScoredPage) -> tuple[int, int]:
    return (page.body[0], page.body[-1] + 1) if len(page.body) else (0, 0)


def _headline(page: ScoredPage) -> list[Any]:
    layout, headline = page.layout, page.headline
    found, block = headline.block >= 0, max(headline.block, 0)
    first, _ = _span(page)
    recurring = layout.recurrence(page.scores)
    described = layout.shared[0][first : first + 3].sum()
    after = slice(block + 1, block + 3 * _NEAR) if found else slice(first, first + 3 * _NEAR)
    return [
        found,
        headline.score,
        headline.likeness.max(),
        np.log1p(min(len(headline.text.split()), 12)),
        found * layout.blocks.linked[block],
        found * recurring[block],
        found * np.log1p(abs(first - block)),
        found * (first < block),
        described / (layout.words[first : first + 3].sum() + 5),
        np.log1p((layout.blocks.elements.tags == TAG["h1"]).sum()),
        np.log1p(page.scores[after] @ layout.words[after]),
        np.log1p(layout.prose[after] @ layout.words[after]),
        layout.blocks.linked[after] @ layout.words[after] / (layout.words[after].sum() + 1),
    ]


def _teasers(page: ScoredPage) -> list[Any]:
    layout = page.layout
    # Finding teasers link by link is slow, and these counts need only a rough idea of them.
    heads = (could_be_headlines(layout) & (layout.blocks.linked > 0.5)).nonzero()[0]
    leads = leads_after(layout, heads)
    leads = leads[leads > 0]
    first, end = _span(page)
    aside = layout.inside("side", "related", "footer", "comment")
    mass = page.scores * layout.words
    anchor = max(page.headline.block, 0)
    central = layout.words[heads] @ ~aside[heads] + layout.words[leads] @ ~aside[leads]
    return [
        np.log1p(len(heads)),
        np.log1p(len(leads)),
        np.log1p((~aside[heads]).sum()),
        np.log1p((layout.blocks.headings & ~aside)[heads].sum()),
        np.log1p(((heads >= first) & (heads < end)).sum()),
        np.log1p(((heads > anchor) & (heads < anchor + 3 * _NEAR)).sum()),
        central / (central + mass.sum() + 1),
        mass[leads].sum() / (mass.sum() + 1),
    ]


def _hints(page: ScoredPage) -> list[Any]:
    layout = page.layout
    columns = [hints("labels").column[name] for name in _COUNTED_HINTS]
    inside = layout.inherited_hints[:, columns] > 0.6
    # Each run of marked blocks counts once.
    runs = (inside[1:] & ~inside[:-1]).sum(axis=0)
    anchor = page.headline.block if page.headline.block >= 0 else _span(page)[0]
    near = inside[max(anchor - 3, 0) : anchor + _NEAR].any(axis=0)
    return [*np.log1p(runs[:4]), *np.ravel(near), inside[:, 3].mean(), inside[:, 4].mean()]


def _word_features(page: ScoredPage) -> list[Any]:
    layout, column = page.layout, hints("words").column
    short = layout.word_hints & (layout.words < 12)[:, None]
    anchor = page.headline.block if page.headline.block >= 0 else _span(page)[0]
    near = slice(max(anchor - 3, 0), anchor + _NEAR)
    priced = layout.traits["price"] > 0.1
    date_like = (layout.traits["figure"] > 0.25) & (layout.words > 1) & (layout.words < 12)
    return [
        *np.log1p(short[:, [column["listing"], column["related"]]].sum(axis=0)),
        short[near, column["byline"]].any(),
        np.log1p(priced.sum()),
        date_like[near].any(),
        np.log1p(date_like.sum()),
    ]


def _other_posts(page: ScoredPage) -> list[Any]:
    """Features of a blog's front page, whose first post looks like an article of its own."""
    layout, looks, headline = page.layout, page.relations.lookalikes, page.headline.block
    elements, size = layout.blocks.elements, layout.words[page.body].sum() + 1
    around = elements.common_with(max(headline, 0))[_span(page)[1] - 1]
    inside = slice(elements.begins[around], elements.ends[around])
    return [
        np.log((looks == looks[headline]).sum()) if headline >= 0 else 0,
        size / (page.scores @ layout.words + size),
        size / (layout.words[inside].sum() + size),
        np.log(size),
        np.log1p(len(page.body)),
    ]


def names_one_article(url: str) -> bool:
    """Whether the address has a long number or a headline in it, as a section's seldom does."""
    return bool((address := _PATH.match(url)) and _NUMBER_OR_SLUG.search(address[1]))


def declared_features(declared: Declared) -> Floats:
    """The features of what a page declares; all zero if it declares nothing."""
    kind = declared.meta.get("og:type", "").lower()
    address = _PATH.match(declared.canonical)
    path = address[1].strip("/") if address else None
    return np.array(
        [
            "article" in kind,
            bool(kind) and "article" not in kind,
            bool(declared.article),
            bool(declared.things) and not declared.article,
            any(_LISTING_TYPE.search(str(thing.get("@type"))) for thing in declared.things),
            bool(declared.first("article:published_time", "datepublished")),
            bool(_ONE_POST.search(declared.body_class)),
            bool(_MANY_POSTS.search(declared.body_class)),
            bool(declared.article.get("author") or declared.first("author", "article:author")),
            path == "",
            bool(path and not re.search(r"(?<!page.)(?<!\d)\d|(?:[-_][^-_/]+){3}", path)),
            names_one_article(declared.canonical),
        ],
        float,
    )
