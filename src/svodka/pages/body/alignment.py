"""Which blocks of a page a reference text was taken from."""

import re
from collections import Counter

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.pages.body.relations import Relations
from svodka.pages.parsing.blocks import TAG, climb
from svodka.pages.parsing.layout import Layout

_WORD = re.compile(r"\w+")
SHINGLE = 4
_NEIGHBOURS = np.ones(7)
# How much a block's own matches count beside those of its neighbours.
_OWN_WEIGHT = 4
_INSET_TAGS = [TAG[name] for name in ("list", "table", "quote", "code")]
_SIDE_MATTER = ("related", "side", "promotion", "share", "tags", "pull_quote", "invisible")


def align(texts: list[str], reference: str) -> Floats:
    """For each block, the share of it that is in the reference."""
    words = [words_of(text.lower()) for text in texts]
    wanted = words_of(reference.lower())
    unclaimed = Counter(shingles(wanted))
    runs = [shingles(block) if len(block) >= SHINGLE else [] for block in words]
    matched = np.array([sum(run in unclaimed for run in block) for block in runs])
    nearby = np.convolve(matched, _NEIGHBOURS)[3:-3]

    # Of two copies, such as a sentence and its pull quote, the one amid the body counts.
    shares = np.zeros(len(texts))
    for block in sorted(
        np.flatnonzero(matched).tolist(), key=lambda n: -(nearby[n] + _OWN_WEIGHT * matched[n])
    ):
        claimed = Counter(runs[block]) & unclaimed
        unclaimed.subtract(claimed)
        shares[block] = claimed.total() / len(runs[block])

    # A block too short for a 4-gram counts if the reference has it next to the same neighbour.
    joined = f" {' '.join(wanted)} "
    for step in (1, -1):
        for block in range(len(texts))[::step][1:]:
            if 0 < len(words[block]) < SHINGLE and shares[block - step] > 0.5:
                first, second = sorted([block, block - step])
                if f" {' '.join(words[first][-3:] + words[second][:3])} " in joined:
                    shares[block] = 1
    return shares


def block_labels(layout: Layout, relations: Relations, shares: Floats) -> tuple[Bools, Bools]:
    """Which blocks are in the body, and for which ones that is known.

    References follow their makers' conventions, and training must not learn the wrong ones.
    """
    wanted = shares > 0.5
    doubtful = _doubtful(layout, relations, wanted)
    paragraphs = np.flatnonzero(wanted & ~doubtful & (layout.words > 12))
    if not len(paragraphs):
        return wanted, ~doubtful
    doubtful |= _strays(layout, relations, wanted)
    skipped, surely = _skipped_insets(layout, relations, wanted, paragraphs)
    return wanted | surely, ~(doubtful | skipped) | surely


def _strays(layout: Layout, relations: Relations, wanted: Bools) -> Bools:
    """Bits of a reference well after its main part and set unlike it: teasers or comments."""
    runs = np.zeros(len(layout), np.intp)
    runs[wanted] = np.cumsum(np.diff(np.flatnonzero(wanted), prepend=0) > 4)
    words = np.bincount(runs, layout.words * wanted)
    main = words.argmax()
    familiar = np.isin(relations.lookalikes, relations.lookalikes[wanted & (runs == main)])
    return wanted & (runs > main) & (words[runs] < 0.3 * words.sum()) & ~familiar


def _skipped_insets(
    layout: Layout, relations: Relations, wanted: Bools, paragraphs: Ints
) -> tuple[Bools, Bools]:
    """The tables, lists and quotations amid a body that its reference lacks.

    Then those of them that surely belong to it, since they stand right among its paragraphs.
    """
    blocks, elements, words = layout.blocks, layout.blocks.elements, layout.words
    insets = climb(elements.parents, ~np.isin(elements.tags, _INSET_TAGS))[blocks.holders]
    amid = (elements.begins[insets] > paragraphs[0]) & (elements.ends[insets] <= paragraphs[-1])
    plain = (2 * elements.sums(words * blocks.linked) < elements.sums(words))[insets]
    skipped = amid & plain & ~wanted & ~layout.inside(*_SIDE_MATTER, "comment", "author")
    among = np.isin(elements.wider[insets], relations.ancestors[0][paragraphs])
    # A quotation that is no embedded post is most often pulled from the text.
    pulled = blocks.in_tags("quote") & ~layout.inside("embedded")
    whole = elements.sums(wanted)[insets] == 0
    return skipped, skipped & among & whole & ~pulled & ~layout.inside("caption")


def _doubtful(layout: Layout, relations: Relations, wanted: Bools) -> Bools:
    """The blocks where a reference text is likelier wrong than right."""
    blocks, words = layout.blocks, layout.words
    size = words @ wanted
    # Many references are cut short, or skip paragraphs that look like all their others.
    like_body = np.bincount(relations.lookalikes, wanted * words)[relations.lookalikes] > size / 4
    skipped = np.flatnonzero(like_body & ~wanted & (words > 12) & (blocks.linked < 0.5))
    doubtful = np.zeros(len(layout), bool)
    if len(skipped) >= 3:
        doubtful[skipped[0] : skipped[-1] + 1] = True
    if len(skipped) >= 3 or words[skipped].sum() > size / 4:
        doubtful = (doubtful | like_body) & ~wanted
    # Others keep links to further reading, captions, bylines and comments.
    links = (blocks.linked > 0.9) & (words > 3) & ~blocks.headings
    captions = layout.labelled("caption")[blocks.holders]
    bylines = layout.inside("author", "date") & (words < 15)
    doubtful |= wanted & (links | captions | bylines | layout.inside("comment"))
    return doubtful | (words @ doubtful > size)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    """Every run of four words; a shorter text is one shingle."""
    count = max(len(words) - SHINGLE + 1, bool(words))
    return [tuple(words[start : start + SHINGLE]) for start in range(count)]
