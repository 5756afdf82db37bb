"""Rubrics as the user defines them: by query, by example or built in."""

from collections import Counter
from dataclasses import dataclass

from svodka.arrays import Ints
from svodka.query import Query
from svodka.text import Corpus


@dataclass(frozen=True, slots=True)
class Rubric:
    name: str
    query: Query | None = None
    level: int = 1
    # The position of the enclosing rubric in the set; -1 at the top level.
    parent: int = -1
    # It multiplies the importance of the storylines here, of which a document shows `most`.
    weight: float = 1.0
    most: int | None = None


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    # For each article of `corpus`, the position of its rubric in the set, or -1 for none.
    rubrics: Ints


@dataclass(frozen=True)
class RubricSet:
    """Rubrics in the order of the document: each is followed by those nested in it."""

    rubrics: tuple[Rubric, ...]
    examples: Examples | None = None
    # True for the general rubrics, which the shipped model fills.
    built_in: bool = False
    # False if a digest leaves out the stories that match no rubric.
    keep_unmatched: bool = True

    @property
    def paths(self) -> list[str]:
        """Each rubric's name after those of its parents, as in «Газпром / Суды»."""
        paths: list[str] = []
        for rubric in self.rubrics:
            above = f"{paths[rubric.parent]} / " if rubric.parent >= 0 else ""
            paths.append(above + rubric.name)
        return paths

    @property
    def labels(self) -> list[str]:
        """Each rubric's name, or its path where another rubric has the same name."""
        counts = Counter(name_key(rubric.name) for rubric in self.rubrics)
        return [
            rubric.name if counts[name_key(rubric.name)] == 1 else path
            for rubric, path in zip(self.rubrics, self.paths, strict=True)
        ]

    @property
    def positions(self) -> dict[str, int]:
        """The rubric that the `name_key` of a label or a path stands for."""
        return {
            name_key(n): at for names in (self.labels, self.paths) for at, n in enumerate(names)
        }


def name_key(name: str) -> str:
    """A key that is the same for names that differ only in letter case, spaces or ё."""
    return "".join(name.casefold().replace("ё", "е").split())
