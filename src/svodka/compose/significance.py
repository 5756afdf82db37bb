"""The sentence that shows why a story is in the user's rubric, and the words to set in bold."""

from dataclasses import dataclass, field

import numpy as np

from svodka.arrays import Ints, best_in_groups
from svodka.compose.material import Material
from svodka.stages.rubrics import Filing
from svodka.stages.rubrics.fragments import best_sentences

_FRAGMENTS_TRIED = 3


@dataclass(frozen=True)
class Significance:
    """Both are keyed by story."""

    # Sentences, best first.
    fragments: dict[int, list[int]] = field(default_factory=dict)
    # Tokens in ascending order, not only the story's own.
    bold: dict[int, Ints] = field(default_factory=dict)


def find_significance(
    material: Material, best: Ints, filing: Filing | None, rubrics: Ints
) -> Significance:
    """`rubrics` gives each story's rubric in `filing`, or -1. A rubric goes before the query."""
    found = Significance()
    corpus, stories = material.corpus, material.groups.stories
    if (tokens := material.matched) is not None:
        sentences = best_sentences(
            corpus, tokens, np.ones(len(tokens)), _FRAGMENTS_TRIED, by_query=True
        )
        for story, article in enumerate(best.tolist()):
            found.fragments[story] = [f.sentence for f in sentences.get(article, ())]
            found.bold[story] = tokens
    if filing is None:
        return found

    entries = filing.scores.tocoo()
    articles, columns = entries.coords
    counted = (columns == rubrics[stories[articles]]) & ~material.groups.told[articles]
    articles, columns = articles[counted], columns[counted]
    preference = entries.data[counted] + (articles == best[stories[articles]])
    chosen = best_in_groups(stories[articles], preference)
    pairs = list(zip(articles[chosen].tolist(), columns[chosen].tolist(), strict=True))
    bold = {
        rubric: matched if tokens is None else np.union1d(matched, tokens)
        for rubric, matched in filing.matched.items()
    }
    for (article, rubric), fragments in zip(
        pairs, filing.fragments(pairs, _FRAGMENTS_TRIED), strict=True
    ):
        story = int(stories[article])
        found.fragments[story] = [fragment.sentence for fragment in fragments]
        if rubric in bold:
            found.bold[story] = bold[rubric]
    return found
