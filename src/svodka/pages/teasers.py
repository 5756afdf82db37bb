"""The paper's navigation blocks: a link to another page, with its headline and perhaps a lead."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools
from svodka.pages.blocks import tidy
from svodka.pages.layout import Layout
from svodka.text.flags import Char

_FEWEST_WORDS = 4
_MOST_WORDS = 40
_LEAD_WORDS = 8
# A date, a rubric or an author may stand between a headline and its lead.
_LEAD_REACH = 4
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


@dataclass(frozen=True, slots=True)
class TeaserPlace:
    address: str
    block: int
    # The link's pieces of text, if it is only a part of its block.
    pieces: slice | None
    lead: int | None = None

    def headline(self, layout: Layout) -> str:
        blocks = layout.blocks
        if self.pieces is None:
            return blocks.texts[self.block]
        return tidy(" ".join(blocks.notes.pieces[self.pieces]))


def find_teasers(layout: Layout) -> list[TeaserPlace]:
    """In the order of the page; of several links to one address, the most like a headline."""
    blocks = layout.blocks
    if not blocks.notes.links:
        return []
    addresses, *bounds = zip(*blocks.notes.links, strict=True)
    first_pieces, end_pieces = np.array(bounds)
    firsts = blocks.block_of(first_pieces)
    lasts = np.maximum(firsts, blocks.block_of(end_pieces - 1))
    titled = blocks.headings | layout.labelled("title")[blocks.leaves]
    fits = _could_be_headlines(layout, titled)
    so_far = np.concatenate([[0], np.cumsum(fits)])
    linked = blocks.linked

    best: dict[str, tuple[float, int, slice | None]] = {}
    for link in np.flatnonzero(so_far[lasts + 1] > so_far[firsts]).tolist():
        address = addresses[link].strip()
        if address.startswith(_NO_PAGE):
            continue
        first, last = int(firsts[link]), int(lasts[link])
        inside = [block for block in range(first, min(last + 1, first + 12)) if fits[block]]
        block = next((block for block in inside if titled[block]), inside[0] if inside else first)
        pieces = None
        if first_pieces[link] == end_pieces[link]:
            # A link without text lies over its card, or around the card's picture.
            if not titled[block] or linked[block]:
                continue
        elif (
            first == last
            and end_pieces[link] - first_pieces[link]
            < np.diff(blocks.piece_starts[block : block + 2])[0]
        ):
            pieces = slice(first_pieces[link], end_pieces[link])
            words = " ".join(blocks.notes.pieces[pieces]).split()
            opens = first_pieces[link] - blocks.piece_starts[block] < 2 and words[0][0].isupper()
            if len(words) < _FEWEST_WORDS or not (linked[block] > 0.5 or opens):
                continue
        merit = titled[block] + min(layout.words[block], 8) / 10
        if address not in best or merit > best[address][0]:
            best[address] = merit, block, pieces
    places = sorted(best.items(), key=lambda item: item[1][1])
    ends = [block for _, (_, block, _) in places[1:]] + [len(layout)]
    wordy = (layout.words >= _LEAD_WORDS) & ~blocks.headings & ~layout.inside("footer")
    return [
        TeaserPlace(address, block, pieces, _lead(wordy, block, end))
        for (address, (_, block, pieces)), end in zip(places, ends, strict=False)
    ]


def _could_be_headlines(layout: Layout, titled: Bools) -> Bools:
    words, blocks = layout.words, layout.blocks
    figures = layout.share_of_words((layout.wording.words.inside & Char.LETTER) == 0)
    long_enough = (words >= np.where(titled, 2, _FEWEST_WORDS)) & (figures < 0.5)
    service = blocks.in_tags("nav", "footer") | layout.inside("menu", "popup", "tags", "paging")
    return long_enough & (words <= 2 * _MOST_WORDS) & ~service


def _lead(wordy: Bools, block: int, end: int) -> int | None:
    return next((n for n in range(block + 1, min(end, block + 1 + _LEAD_REACH)) if wordy[n]), None)
