"""A page whose blocks are scored, with its headline, body and teasers found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.pages.body.headline import Headline
from svodka.pages.body.relations import Relations
from svodka.pages.body.selection import select_body
from svodka.pages.fields.language import language_of
from svodka.pages.fields.teasers import TeaserPlace, find_teasers
from svodka.pages.parsing.layout import Layout
from svodka.pages.parsing.tree import CELL, LINE

_SEPARATORS = {CELL: " | ", LINE: "\n"}


@dataclass(frozen=True)
class ScoredPage:
    layout: Layout
    relations: Relations
    headline: Headline
    # Each block's probability of being in the body.
    scores: Floats

    @cached_property
    def body(self) -> Ints:
        """The body's blocks; on a page without a clear body, the likeliest ones."""
        return select_body(self.layout, self.headline, self.scores)

    @cached_property
    def text(self) -> str:
        blocks, parts, previous = self.layout.blocks, [], -2
        for block, gap in zip(self.body.tolist(), blocks.gaps[self.body].tolist(), strict=True):
            separator = _SEPARATORS.get(gap, "\n\n") if block == previous + 1 else "\n\n"
            parts += [separator, blocks.texts[block]]
            previous = block
        return "".join(parts[1:])

    @cached_property
    def teasers(self) -> list[TeaserPlace]:
        return find_teasers(self.layout)

    @cached_property
    def significant_text(self) -> str:
        """The headline, the body, and the teasers amid it: those around it are the site's frame."""
        chosen = {self.headline.block, *self.body.tolist()} - {-1}
        span = range(min(chosen), max(chosen)) if chosen else range(len(self.layout))
        for teaser in self.teasers:
            chosen.update(block for block in (teaser.block, teaser.lead) if block and block in span)
        return "\n".join([self.layout.blocks.texts[block] for block in sorted(chosen)])

    @property
    def whole_text(self) -> str:
        return "\n".join([*self.layout.blocks.texts, *self.layout.blocks.outline.menus])

    @cached_property
    def language(self) -> str | None:
        sample = f"{self.headline.text} {self.text}" if len(self.text) > 200 else self.whole_text
        return language_of(sample, self.layout.declared.language)

    @cached_property
    def distances_from_edges(self) -> Floats:
        """How far each block is from where a byline stands: under the headline, or at the end."""
        places = np.arange(len(self.layout))
        first, last = self.body[[0, -1]] if len(self.body) else (0, 0)
        top = self.headline.block if self.headline.block >= 0 else first
        from_top = np.where(places < top, 2.0 * (top - places), places - top)
        from_start = np.where(places < first, 3.0 + first - places, 3.0 + 2 * (places - first))
        return np.minimum(np.minimum(from_top, from_start), 6.0 + np.abs(places - last))
