"""Everything that one parse of a page gives, before any model looks at it."""

import html
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.pages.blocks import Blocks, split_blocks
from svodka.pages.declared import Declared, as_text, read_declared
from svodka.pages.markup import parse
from svodka.pages.tokens import Tokens, Wording, hints, label_tokens, read_wording


@dataclass(frozen=True)
class Layout:
    declared: Declared
    blocks: Blocks
    # Of the blocks, then of the declared description, then of each declared title.
    wording: Wording
    labels: Tokens
    openings: Tokens

    def __len__(self) -> int:
        return len(self.blocks)

    @cached_property
    def words(self) -> Ints:
        return np.diff(self.wording.starts[: len(self) + 1])

    @cached_property
    def prose(self) -> Floats:
        """A first guess at which blocks are running text: long ones that are not links."""
        return (1 - self.blocks.linked) * np.clip((self.words - 4) / 16, 0, 1)

    @cached_property
    def label_hints(self) -> Bools:
        return hints("labels").find(self.labels, len(self.blocks.elements.tags))

    @cached_property
    def word_hints(self) -> Bools:
        return hints("words").find(self.openings, len(self))

    @cached_property
    def element_prose(self) -> Floats:
        """Each element's share of the page's running text."""
        amounts = self.blocks.elements.sums(self.prose * self.words)
        return amounts / (amounts[0] + 1)

    @cached_property
    def inherited_hints(self) -> Floats:
        """The hints of the elements around each block. One that wraps the page says little."""
        elements, columns = np.nonzero(self.label_hints)
        weights = 1 - self.element_prose[elements]
        return self.blocks.inherited(elements, weights, columns, self.label_hints.shape[1])

    def labelled(self, hint: str) -> Bools:
        """The elements whose label has a word of this group."""
        return self.label_hints[:, hints("labels").column[hint]]

    def inside(self, *groups: str) -> Bools:
        """The blocks in an element that has a hint of any of the groups."""
        columns = [hints("labels").column[group] for group in groups]
        return self.inherited_hints[:, columns].max(axis=1) > 0.6

    def share_of_words(self, chosen: Bools | Floats) -> Floats:
        return self.wording.count(chosen)[: len(self)] / np.maximum(self.words, 1)

    @cached_property
    def _stem_numbers(self) -> Ints:
        return np.unique(self.wording.stems, return_inverse=True)[1]

    def uses_in(self, texts: Floats) -> Floats:
        """For each word, how often its stem occurs in the texts, each counted with its weight."""
        numbers = self._stem_numbers
        return np.bincount(numbers, texts[self.wording.owners]).astype(float)[numbers]

    def shared_with(self, extra: int) -> Floats:
        """For each block, how many of its words are in the description (0) or a title (1…)."""
        chosen = np.arange(len(self.wording.starts) - 1) == len(self) + extra
        return self.wording.count(self.uses_in(chosen.astype(float)) > 0)[: len(self)]


def lay_out(content: bytes | str) -> Layout:
    tree = parse(content)
    declared, blocks = read_declared(tree), split_blocks(tree)
    spelled_out = declared.article.get("articleBody")
    if isinstance(spelled_out, str) and len(spelled_out) > 2 * _unlinked_length(blocks):
        blocks = split_blocks(parse(_as_markup(declared, spelled_out)))
    wording = read_wording([*blocks.texts, declared.description, *declared.titles])
    labels = label_tokens(blocks.elements.labels)
    return Layout(declared, blocks, wording, labels, wording.openings(len(blocks)))


def _unlinked_length(blocks: Blocks) -> int:
    return int(blocks.lengths @ (1 - blocks.linked))


def _as_markup(declared: Declared, body: str) -> str:
    """A page that only a script would fill, rebuilt from its JSON-LD."""
    paragraphs = re.sub(r"[\r\n]+", "<p>", html.unescape(body))
    headline = html.escape(as_text(declared.article.get("headline")))
    return f"<article><h1>{headline}</h1><p>{paragraphs}"
