"""The sections of a large digest, planned from a few articles of each storyline that is shown."""

import numpy as np

from svodka.arrays import Ints
from svodka.compose.lazy import Stories
from svodka.compose.plan import plan_sections
from svodka.compose.sections import SectionPlan, SectionPlanner
from svodka.scale.composing import Composer
from svodka.scale.sizes import piece_weight
from svodka.text import analyse
from svodka.workers import Workers

# A storyline's theme is read from its lead's best article and this many of its articles at most.
_SAMPLED_ARTICLES = 20


def outline(
    composer: Composer, shown: dict[int, Stories], filed: Ints, workers: Workers
) -> tuple[list[SectionPlan], dict[int, str]]:
    """The sections with all their storylines in order, and the sub-headings by storyline."""
    part, choice = composer.part, composer.choice
    best, sample = _sample(composer, shown)
    batch, articles = part.batch(sample), part.whole.spool.articles(part.numbers[sample])
    selection = batch.selection(analyse(articles, workers), articles, None)
    storylines = part.storylines[sample]
    planner = SectionPlanner(
        selection, np.searchsorted(sample, best), choice.scores, workers, storylines
    )
    is_sampled = np.bincount(storylines, minlength=len(best)) > 0
    return plan_sections(
        planner, choice.placed, is_sampled, filed, composer.settings, composer.language
    )


def _sample(composer: Composer, shown: dict[int, Stories]) -> tuple[Ints, Ints]:
    """Each shown storyline's best article, and a sample of as many storylines as memory holds."""
    part, scores = composer.part, composer.choice.scores
    spool, room = part.whole.spool, piece_weight()
    best, sample = np.zeros(len(scores), np.int64), [np.zeros(0, np.int64)]
    for storyline in sorted(shown, key=lambda number: -scores[number]):
        members = composer.articles_of(np.array([storyline]))
        ids = [spool.ids[number] for number in part.numbers[members].tolist()]
        best[storyline] = members[ids.index(shown[storyline][0].coverage[0].article.id)]
        sample.append(np.append(members[:: -(-len(members) // _SAMPLED_ARTICLES)], best[storyline]))
        if (room := room - int(spool.weights[part.numbers[sample[-1]]].sum())) < 0:
            break
    return best, np.unique(np.concatenate(sample))
