"""From the scores of blocks to one article's body."""

from datetime import UTC

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.dates import parse_date
from svodka.pages.body.headline import Headline
from svodka.pages.hints import pattern
from svodka.pages.parsing.blocks import TAG
from svodka.pages.parsing.layout import Layout
from svodka.pages.parsing.tokens import pair_stems

# Short lines repeat by right: table cells, speakers' names, refrains.
_SHORT_TEXT = 80
_OPENING_BLOCKS = 12
_POINTER_WORDS = 30
_BYLINE_BLOCKS = 3
_BYLINE_WORDS = 14
# More words than a lead has.
_SUBSTANTIAL = 60
_TITLE_REACH = 6
# A pull quote is known by so many characters at each end.
_QUOTE_EDGE = 30
# Each is looked for in the whole text.
_MOST_PULL_QUOTES = 50


def select_body(layout: Layout, headline: Headline, scores: Floats) -> Ints:
    """The blocks of the article's body or, on a page without a clear body, the likeliest."""
    scores = np.where(layout.words > 0, scores, 0)
    if headline.block >= 0:
        scores[headline.block] = 0
    body = np.flatnonzero(scores > scores.max() / 2)
    body = body[~_pointers(layout, body)]
    body = body[body < _next_article(layout, headline, body)]
    body = body[~_bylines(layout, body)]
    body = body[~_pull_quotes(layout, body)]
    return body[~_repeats(layout, body, headline.text)]


def _pointers(layout: Layout, body: Ints) -> Bools:
    """Lines like «Читайте также: …», which stand among the paragraphs and look like them."""
    found, texts = pattern("patterns", "pointer").match, layout.blocks.texts
    short = (layout.words[body] <= _POINTER_WORDS).tolist()
    pairs = zip(body.tolist(), short, strict=True)
    return np.array([brief and bool(found(texts[block])) for block, brief in pairs], bool)


def _bylines(layout: Layout, body: Ints) -> Bools:
    """The author's name and the date, where they are set as the first paragraphs."""
    openings = [pattern("patterns", name).match for name in ("byline", "published", "update")]
    found = np.zeros(len(body), bool)
    for number, block in enumerate(body[:-1][:_BYLINE_BLOCKS].tolist()):
        text = layout.blocks.texts[block]
        if layout.words[block] <= _BYLINE_WORDS and not text.endswith((".", "!", "?")):
            is_date = (
                parse_date(text, UTC, day_first=True) if layout.traits["figure"][block] else None
            )
            found[number] = bool(is_date) or any(opening(text) for opening in openings)
    return found


def _next_article(layout: Layout, headline: Headline, body: Ints) -> int:
    """Where the next article of an endless page begins, in a tag of its own and under a heading."""
    elements = layout.blocks.elements
    articles = elements.tags == TAG["article"]
    begins, ends = elements.begins[articles], elements.ends[articles]
    own = ends[(begins <= headline.block) & (headline.block < ends)]
    if not len(own) or layout.words[body[body < own[0]]].sum() <= _SUBSTANTIAL:
        return len(layout)
    titles = layout.blocks.in_tags("h1", "h2")
    later = begins[begins >= own[0]].tolist()
    return next((begin for begin in later if titles[begin:][:_TITLE_REACH].any()), len(layout))


def _pull_quotes(layout: Layout, body: Ints) -> Bools:
    """Sentences of the body that are shown once more, set apart and in large type."""
    apart = (layout.blocks.in_tags("quote", "aside", "figure") | layout.inside("pull_quote"))[body]
    found = np.zeros(len(body), bool)
    if apart.any():
        texts = layout.blocks.texts
        rest = "\n".join([texts[block] for block in body[~apart].tolist()])
        for number in apart.nonzero()[0][:_MOST_PULL_QUOTES].tolist():
            # The quotation marks and the first letter's case may differ.
            text = texts[body[number]][2:-2]
            found[number] = len(text) > _QUOTE_EDGE and (
                text[:_QUOTE_EDGE] in rest and text[-_QUOTE_EDGE:] in rest
            )
    return found


def _repeats(layout: Layout, body: Ints, headline: str) -> Bools:
    """Further copies of a paragraph, and an opening summary that is cut from the body itself."""
    texts = [layout.blocks.texts[block] for block in body.tolist()]
    repeats, seen = np.zeros(len(body), bool), set()
    for number, text in enumerate(texts):
        repeats[number] = text == headline or (len(text) > _SHORT_TEXT and text in seen)
        seen.add(text)
    opening = body[~repeats][:_OPENING_BLOCKS].tolist()
    if len(opening) > 1 and layout.words[opening[0]] > 8:
        stems, starts = layout.tokens.stems, layout.tokens.starts
        first, *others = (stems[starts[block] : starts[block + 1]] for block in opening)
        later = np.concatenate(others)
        pairs = set(pair_stems(first[:-1], first[1:]).tolist())
        shared = pairs.intersection(pair_stems(later[:-1], later[1:]).tolist())
        repeats[repeats.argmin()] = len(shared) > 0.8 * (len(pairs) + 1)
    return repeats
