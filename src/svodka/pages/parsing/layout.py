"""Everything that one parse of a page gives, before any model looks at it."""

import html
import re
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.pages.hints import hints
from svodka.pages.parsing.blocks import Blocks, split_blocks
from svodka.pages.parsing.declared import Declared, as_text, read_declared
from svodka.pages.parsing.limits import parse
from svodka.pages.parsing.tokens import (
    BUCKETS,
    Edges,
    Stems,
    Tokens,
    bucket_of,
    label_stems,
    tokenise,
)


@dataclass(frozen=True)
class Layout:
    declared: Declared
    blocks: Blocks
    # Of the blocks, then of the declared description, then of each declared title.
    tokens: Tokens
    labels: Stems

    def __len__(self) -> int:
        return len(self.blocks.texts)

    @cached_property
    def words(self) -> Ints:
        return self.tokens.starts[1 : len(self) + 1] - self.tokens.starts[: len(self)]

    @cached_property
    def prose(self) -> Floats:
        """A first guess at which blocks are running text: long ones that are not links."""
        return (1 - self.blocks.linked) * np.clip((self.words - 4) / 16, 0, 1)

    @cached_property
    def label_hints(self) -> Bools:
        return hints("labels").find(self.labels, len(self.blocks.elements.tags))

    @cached_property
    def label_buckets(self) -> tuple[Ints, Ints]:
        """The buckets of the labels' words and pairs of words, and the element of each."""
        labels = self.labels.with_pairs()
        return bucket_of(labels.stems), labels.owners

    @cached_property
    def word_hints(self) -> Bools:
        return hints("words").find(self.tokens.openings(), len(self.tokens.starts))[: len(self)]

    @cached_property
    def element_prose(self) -> Floats:
        """Each element's share of the page's running text."""
        amounts = self.blocks.elements.sums(self.prose * self.words)
        return amounts / (amounts[0] + 1)

    @cached_property
    def inherited_hints(self) -> Floats:
        """The hints of the elements around each block. One that wraps the page says little."""
        elements, columns = divmod(self.label_hints.ravel().nonzero()[0], self.label_hints.shape[1])
        weights = 1 - self.element_prose[elements]
        return self.blocks.inherited(elements, weights, columns, self.label_hints.shape[1])

    def labelled(self, hint: str) -> Bools:
        """The elements whose label has a word of this group."""
        return self.label_hints[:, hints("labels").column[hint]]

    @cached_property
    def _inside(self) -> dict[str, Bools]:
        return dict(
            zip(
                hints("labels").column,
                np.ascontiguousarray(self.inherited_hints.T) > 0.6,
                strict=True,
            )
        )

    def inside(self, *groups: str) -> Bools:
        """The blocks in an element that has a hint of any of the groups."""
        return reduce(or_, [self._inside[group] for group in groups])

    @cached_property
    def traits(self) -> dict[str, Floats]:
        """For each trait of words, its share in each block."""
        traits = self.tokens.traits()
        counts = self.tokens.counts(np.array(list(traits.values())))[:, : len(self)]
        return dict(zip(traits, counts / np.maximum(self.words, 1), strict=True))

    @cached_property
    def edges(self) -> Edges:
        return self.tokens.edges(len(self))

    @cached_property
    def shared(self) -> Ints:
        """How many of each block's words are in the description (row 0) and in each title."""
        tokens, first = self.tokens, self.tokens.starts[len(self)]
        texts = np.arange(len(tokens.starts) - 1 - len(self), dtype=np.uint8)
        bits = np.zeros(BUCKETS, np.uint8)
        owners = tokens.owners[first:] - len(self)
        np.bitwise_or.at(bits, tokens.buckets[first:], 1 << texts[owners])
        return tokens.counts((bits[tokens.buckets] & 1 << texts[:, None]) != 0)[:, : len(self)]

    @cached_property
    def _long_words(self) -> tuple[Ints, Ints, Ints]:
        """The bucket and the block of each long word, and each block's count of them plus one."""
        tokens = self.tokens
        long = ((tokens.ends - tokens.begins)[: tokens.starts[len(self)]] > 4).nonzero()[0]
        blocks = tokens.owners[long]
        # A quarter of the buckets is enough here, and quicker to clear.
        return tokens.buckets[long] >> 2, blocks, np.bincount(blocks, None, len(self)) + 1

    def recurrence(self, weights: Floats) -> Floats:
        """The share of each block's long words that recur in blocks of these weights."""
        buckets, blocks, counts = self._long_words
        own = weights.astype(float)[blocks]
        elsewhere = np.minimum(np.bincount(buckets, own)[buckets] - own, 1)
        return np.bincount(blocks, elsewhere, len(counts)) / counts


def lay_out(content: bytes | str) -> Layout:
    tree = parse(content)
    declared, blocks = read_declared(tree), split_blocks(tree)
    spelled_out = declared.article.get("articleBody")
    if isinstance(spelled_out, str) and len(spelled_out) > 2 * _unlinked_length(blocks):
        blocks = split_blocks(parse(_as_markup(declared, spelled_out)))
    tokens = tokenise([*blocks.texts, declared.description, *declared.titles])
    labels = label_stems(blocks.elements.labels)
    return Layout(declared, blocks, tokens, labels)


def _unlinked_length(blocks: Blocks) -> int:
    return int(blocks.lengths @ (1 - blocks.linked))


def _as_markup(declared: Declared, body: str) -> str:
    """A page that only a script would fill, rebuilt from its JSON-LD."""
    paragraphs = re.sub(r"[\r\n]+", "<p>", html.unescape(body))
    headline = html.escape(as_text(declared.article.get("headline")))
    return f"<article><h1>{headline}</h1><p>{paragraphs}"
