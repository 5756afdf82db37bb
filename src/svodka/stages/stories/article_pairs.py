"""The candidate pairs of articles, and the features by which the first network scores them.

The plain numbers in the features only scale or smooth them. The shipped networks were fitted with
these, so rebuild the model after changing any feature, here or in `group_pairs`. Add new features
at the end: a user's model reads only as many as it was fitted with.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, best_in_groups, owners, sorting_order
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import shared_entries, with_values
from svodka.stages.stories.channels import Overlap, segment_totals
from svodka.stages.stories.facts import Fact
from svodka.stages.stories.graph import Pairs
from svodka.stages.stories.profiles import LENGTH, Channel, Profiles
from svodka.text import Corpus
from svodka.text.correction_marks import marked_corrections
from svodka.workers import Workers

# An article's candidates: at most this many nearest neighbours, above this cosine.
_NEIGHBOURS, _FLOOR = 14, 0.04
# The search reads only a text's heaviest words, and the texts in which a word is heaviest.
_SEARCH_WORDS, _TEXTS_PER_WORD = 50, 200
# A neighbour this far behind the best one is reached through the best one, if at all.
_SHARE_OF_BEST = 0.25
# A pair is isolated above this cosine, if that is so many times its articles' other cosines.
_CLOSE, _ISOLATION = 0.12, 1.5
# Added to the number of articles, so that a small input is never taken for a collection of pairs.
_ASSUMED_ARTICLES = 50

# The feature that, if set, keeps a pair apart whatever the network says.
RULED_OUT = len(Channel)
# The labelled sets span three days, so they say little of longer gaps.
_LONGEST_GAP_HOURS = 32
# Beside a pair within that gap, a more distant neighbour's cosine counts for this share. Else the
# look-alikes of other days would make the reports of one day seem no closer than is usual.
_DISTANT_RIVAL = 0.1

# Two heads name different days or places if they agree less than this.
_DIFFERENT = 0.2
# The cosine of the other words above which such texts are on one template. Places need more, as
# one outlet names the town where another names the region.
_DAY_TEMPLATE, _PLACE_TEMPLATE, _LEAD_PLACE_TEMPLATE = 0.55, 0.75, 0.9
# The same cosine for a corrected copy.
_CORRECTED_COPY = 0.8
_MOST_VERSIONS = 3


@dataclass(frozen=True)
class ArticlePairs:
    """The candidate pairs of a window, with the cosines of their gists."""

    profiles: Profiles
    pairs: Pairs
    cosines: Floats
    # Features: how the pair stands among its articles' other pairs.
    context: Floats
    # The share of the articles that have just one close neighbour. Where nearly all do, the
    # input was collected as pairs of similar texts, and being nearest says little.
    paired_share: float

    def features(self, chosen: slice = slice(None)) -> Floats:
        of_words, of_facts = pair_features(self.profiles, self.pairs.take(chosen))
        paired = np.full((len(of_words), 1), self.paired_share, np.float32)
        return np.hstack([of_words, self.context[chosen], of_facts, paired])

    def cheap_features(self) -> Floats:
        """Those of `features` that need no comparison of the two texts."""
        return np.column_stack([self.context, *_circumstances(self.profiles, self.pairs)])

    def take(self, chosen: Ints) -> Self:
        pairs, context = self.pairs.take(chosen), self.context.take(chosen, axis=0)
        return replace(self, pairs=pairs, cosines=self.cosines[chosen], context=context)


def article_pairs(profiles: Profiles, workers: Workers) -> ArticlePairs:
    """Pair each article with its nearest neighbours. A round-up gets no pair."""
    found = nearest(profiles.words.channel(Channel.GIST), _NEIGHBOURS, _FLOOR, workers)
    pairs, places = Pairs.distinct(owners(found.indptr), found.indices, found.shape[0])
    cosines = np.zeros(len(pairs), np.float32)
    np.maximum.at(cosines, places, found.data)
    best = pairs.greatest(cosines)
    promising = cosines >= _SHARE_OF_BEST * np.minimum(best[pairs.left], best[pairs.right])
    promising &= ~(profiles.round_ups[pairs.left] | profiles.round_ups[pairs.right])
    mutual = np.bincount(places, minlength=len(pairs)) == 2

    is_distant = hours_apart(profiles, pairs) > _LONGEST_GAP_HOURS
    weights = np.where(is_distant, _DISTANT_RIVAL, 1).astype(np.float32)
    faded = with_values(found, found.data * weights[places])
    near, distant = (np.flatnonzero(promising & side) for side in (~is_distant, is_distant))
    features, is_isolated = _context(faded, pairs, cosines * weights, mutual, near)
    if len(distant):
        more, also_isolated = _context(found, pairs, cosines, mutual, distant)
        features = np.vstack([features, more]).take(sorting_order(np.append(near, distant)), axis=0)
        is_isolated = np.append(is_isolated, also_isolated)
    paired_share = float(2 * is_isolated.sum() / (pairs.size + _ASSUMED_ARTICLES))
    return ArticlePairs(profiles, pairs.take(promising), cosines[promising], features, paired_share)


def _context(
    found: csr_array, pairs: Pairs, cosines: Floats, mutual: Bools, chosen: Ints
) -> tuple[Floats, Bools]:
    """How the chosen pairs stand among their articles' other pairs, and which are isolated."""
    best, rivals = pairs.greatest(cosines), [rival[chosen] for rival in pairs.rivals(cosines)]
    pairs, cosines = pairs.take(chosen), cosines[chosen]
    left, right = pairs.left, pairs.right

    density = segment_totals(found.data, found.indptr)
    starts, ours, theirs = shared_entries(found, left, right)
    common = segment_totals(np.minimum(found.data[ours], found.data[theirs]), starts) + cosines
    via_neighbours = segment_totals(found.data[ours] * found.data[theirs], starts)
    context = [
        np.sqrt(cosines),
        mutual[chosen],
        *min_max(*np.sqrt(rivals)),
        *min_max(cosines / best[left], cosines / best[right]),
        *min_max(np.sqrt(density[left]), np.sqrt(density[right])),
        *min_max(common / (density[left] + 0.1), common / (density[right] + 0.1)),
        np.sqrt(via_neighbours),
    ]
    is_isolated = cosines > np.maximum(_ISOLATION * np.maximum(*rivals), _CLOSE)
    return np.column_stack(context).astype(np.float32), is_isolated


def corrected_copies(corpus: Corpus, candidates: ArticlePairs) -> Ints:
    """The places of the pairs of a correction and its nearest copy.

    An article that calls itself a correction, or is the same page again, may change a name without
    being about another event.
    """
    is_marked = corpus.remembered(marked_corrections)
    pairs = candidates.pairs
    _, pages, uses = np.unique(corpus.links, return_inverse=True, return_counts=True)
    # A link that many articles give is their channel's, and names no page.
    is_page = (corpus.links != 0) & (uses[pages] <= _MOST_VERSIONS)
    same_page = (pages[pairs.left] == pages[pairs.right]) & is_page[pairs.left]
    chosen = np.flatnonzero((is_marked[pairs.left] != is_marked[pairs.right]) | same_page)
    words = candidates.profiles.words.overlap(pairs.left[chosen], pairs.right[chosen])
    # A note on a correction may also stand in the next report of a series.
    is_soon = ~(hours_apart(candidates.profiles, pairs.take(chosen)) > _LONGEST_GAP_HOURS)
    chosen = chosen[is_soon & (words.cosines[:, Channel.FRAME] > _CORRECTED_COPY)]
    marked = np.where(is_marked[pairs.left[chosen]], pairs.left[chosen], pairs.right[chosen])
    return chosen[best_in_groups(marked, candidates.cosines[chosen])]


def nearest(vectors: csr_array, count: int, floor: float, workers: Workers) -> csr_array:
    """Each row's `count` nearest other rows, with their cosines above `floor`."""
    words = strongest(vectors, _SEARCH_WORDS)
    return nearest_neighbours(words, count, workers, floor=floor, rows_per_column=_TEXTS_PER_WORD)


def pair_features(profiles: Profiles, pairs: Pairs) -> tuple[Floats, Floats]:
    """The features of each pair's words, and of its facts, the same whichever side is the left."""
    left, right = pairs.left, pairs.right
    words, phrases = profiles.words.overlap(left, right), profiles.phrases.overlap(left, right)
    facts = profiles.facts.overlap(left, right)
    lesser, greater, *of_gap = _circumstances(profiles, pairs)
    of_words = np.column_stack(
        [
            np.sqrt(words.cosines),
            # One word in common, such as a rare name, can be most of two headlines' weight.
            _on_one_template(words, facts) | (words.shared < 2),
            *min_max(words.left_covered, words.right_covered),
            np.log1p(words.conflicts / 4),
            np.log1p(words.products / 10),
            np.sqrt(phrases.cosines),
            np.log1p(phrases.products / 10),
            lesser,
            greater,
            profiles.sources.overlap(left, right).cosines,
            *of_gap,
        ]
    )
    conflicts = np.minimum(facts.conflicts, 1)
    lengths = profiles.text_features[:, LENGTH]
    longer = np.tanh(2 * (lengths[left] - lengths[right]))[:, None]
    of_facts = [
        conflicts,
        np.log1p(facts.conflicts),
        np.log1p(facts.products),
        # A conflict means most where the other words are the same.
        conflicts * words.cosines[:, [Channel.FRAME]] ** 3,
        (words.left_covered - words.right_covered)[:, : Channel.PLACES] * longer,
    ]
    return of_words, np.hstack(of_facts)


def _circumstances(profiles: Profiles, pairs: Pairs) -> list[np.ndarray]:
    """Features: the lesser and the greater of the two texts' own, and three of the time between."""
    own = (profiles.text_features.take(side, axis=0) for side in (pairs.left, pairs.right))
    gap = np.minimum(hours_apart(profiles, pairs), _LONGEST_GAP_HOURS)
    unknown = np.isnan(gap)
    # Centred, so that an unknown gap stands for a usual one.
    centred = np.sqrt(gap) - 2.5, np.log(gap + 0.1) - 1.5
    return [*min_max(*own), unknown, *(np.where(unknown, 0, values) for values in centred)]


def _on_one_template(words: Overlap, facts: Overlap) -> Bools:
    """Whether each pair has much the same words but names other days or places."""
    # A group names a day or a place if half of its members do.
    named = np.minimum(words.left_masses, words.right_masses) >= 0.5
    days, places, frame = Channel.HEAD_DAYS, Channel.HEAD_PLACES, words.cosines[:, Channel.FRAME]
    other_day = named[:, days] & (words.cosines[:, days] < _DIFFERENT)
    mentioned = np.maximum(words.left_covered[:, places], words.right_covered[:, places])
    other_place = named[:, places] & (mentioned < _DIFFERENT)
    # Facts are whole names, so they distinguish two towns of one root, and in the lead too.
    no_place_shared = (facts.conflicts[:, Fact.PLACE] > 0.5) & (facts.cosines[:, Fact.PLACE] == 0)
    return (
        (other_day & (frame > _DAY_TEMPLATE))
        | (other_place & (frame > _PLACE_TEMPLATE))
        | (no_place_shared & (frame > _LEAD_PLACE_TEMPLATE))
    )


def hours_apart(profiles: Profiles, pairs: Pairs) -> Floats:
    return np.abs(profiles.times[pairs.left] - profiles.times[pairs.right]).astype(np.float32)


def min_max(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    return np.minimum(left, right), np.maximum(left, right)
