"""What training has learned of single words: those of a block, and those of its labels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.pages.body.relations import Relations
from svodka.pages.parsing.layout import Layout
from svodka.pages.parsing.tokens import BUCKETS

# A word is taken to be neutral on so many sites besides those where it was seen.
_NEUTRAL_SITES = 3
# From this weight on, a word is typical of side matter, as «подписывайтесь» is.
_TYPICAL = 0.7
_FEWEST_WORDS = 6


@dataclass(frozen=True)
class Vocabulary:
    """By bucket of stems: the log odds that a word marks side matter and not a body."""

    words: Floats
    labels: Floats

    def features(self, layout: Layout, relations: Relations) -> list[Floats]:
        return self._from_words(layout, relations) + self._from_labels(layout, relations)

    def _from_words(self, layout: Layout, relations: Relations) -> list[Floats]:
        tokens, count, sums = layout.tokens, len(layout), layout.blocks.elements.sums
        weights = self.words[tokens.buckets]
        total = np.bincount(tokens.owners, weights, count)[:count]
        typical = np.bincount(tokens.owners, np.maximum(weights - _TYPICAL, 0), count)[:count]
        around = (sums(total) / (sums(layout.words) + 3))[relations.ancestors[0]]
        return [total / (layout.words + 3), typical / (layout.words + 3), np.log1p(typical), around]

    def _from_labels(self, layout: Layout, relations: Relations) -> list[Floats]:
        blocks, (buckets, owners) = layout.blocks, layout.label_buckets
        weights, count = self.labels[buckets], len(blocks.elements.tags)
        # For each element, a row of the evidence against it, and a row of that for it.
        squares = np.bincount(owners + count * (weights < 0), weights**2, 2 * count).reshape(2, -1)
        parents = blocks.elements.parents[blocks.holders]
        near = np.sqrt(squares[:, [blocks.holders, blocks.leaves, parents, relations.ancestors[0]]])
        # An element that wraps the page says little.
        inherited = map(blocks.elements.inherit, squares * (1 - layout.element_prose) ** 2)
        return [*near[0], *near[1], *(np.log1p(np.abs(row)) for row in inherited)]


def seen_buckets(layout: Layout, wanted: Bools, known: Bools) -> Ints:
    """A page's words in its body and outside it, then its labels likewise, as places in one row."""
    tokens, elements = layout.tokens, layout.blocks.elements
    prose = known & (layout.words >= _FEWEST_WORDS) & (layout.blocks.linked < 0.5)
    count = tokens.starts[len(layout)]
    words, blocks = tokens.buckets[:count], tokens.owners[:count]
    inside, outside = (elements.sums(layout.words * (prose & side)) for side in (wanted, ~wanted))
    labels, owners = layout.label_buckets
    groups = [
        words[(prose & wanted)[blocks]],
        words[(prose & ~wanted)[blocks]],
        labels[(inside > 2 * outside)[owners]],
        labels[((outside > 2 * inside) & (inside < inside[0] / 4))[owners]],
    ]
    return np.unique(np.concatenate([n * BUCKETS + group for n, group in enumerate(groups)]))


@dataclass(frozen=True)
class SiteCounts:
    """On how many sites each word was seen. A site's many pages count once."""

    seen: dict[str, Ints]
    totals: Floats

    @classmethod
    def of(cls, pages: Iterable[tuple[str, Ints]]) -> Self:
        """Count each page's site and `seen_buckets`."""
        sites = defaultdict(list)
        for site, buckets in pages:
            sites[site].append(buckets)
        seen = {site: np.unique(np.concatenate(lists)) for site, lists in sites.items()}
        totals = np.bincount(np.concatenate(list(seen.values())), minlength=4 * BUCKETS)
        return cls(seen, totals.astype(np.float32))

    def vocabulary(self, without: str | None = None) -> Vocabulary:
        """In training a page gets the vocabulary `without` its site, as a new page would."""
        counts = self.totals.copy()
        if without in self.seen:
            counts[self.seen[without]] -= 1
        words, labels = (
            np.log(
                (outside * (inside.sum() / (outside.sum() + 1)) + _NEUTRAL_SITES)
                / (inside + _NEUTRAL_SITES)
            )
            for inside, outside in counts.reshape(2, 2, BUCKETS)
        )
        return Vocabulary(words, labels)
