"""Which stories of a storyline deserve a line under its lead, and which one denies it."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    hash_strings,
    owners,
    ranges,
    run_starts,
    starts_of,
)
from svodka.compose.grouping import Groups
from svodka.compose.headlines import LEAST_MERIT
from svodka.compose.sentences import SentenceRoles
from svodka.similarity.vectors import count_matrix, group_sums, presence, unit_rows, with_values
from svodka.stages.stories.story_model import shipped_model
from svodka.text import Form, Token
from svodka.text.roots import root_hashes
from svodka.text.vocabulary import Vocabulary

# An article's opening is its title and this many words of its text.
_OPENING_WORDS = 60
# A story is compared with this many weightier ones of its storyline.
_MOST_COMPARED = 7
# Two stories may tell one event from the first cosine on, the mean of their openings' and their
# headlines'. From the second they do, whatever words the headlines add. A splinter needs less.
_SAME_EVENT, _SURELY_SAME_EVENT = 0.47, 0.62
_SAME_AS_SPLINTER, _SURELY_SAME_AS_SPLINTER = 0.37, 0.5
# A word is a story's own if the first share of its articles has it, and the other's below the next.
_USUAL_SHARE, _RARE_SHARE = 0.6, 0.25
# A story of fewer articles, or beside one so many times as large, may be a splinter of the other,
# whose own words are an accident of wording.
_ENOUGH_ARTICLES, _SPLINTER_RATIO = 3, 6
# The cosine at which a story is of the same matter. That of a story with few articles leaves names
# out, since a person or a club is in many matters, and its headlines must share something too.
_SAME_MATTER, _SAME_MATTER_WITHOUT_NAMES, _SHARED_HEADLINE = 0.14, 0.08, 0.14
# Stories that share no name of this rarity need a greater cosine: «Госдума» has many matters.
_RARE_NAME, _SURELY_SAME_MATTER = 3.5, 0.28
# Beside a lead this many times as large, a small story is most often a trifle.
_TRIFLE_RATIO = 18
# A story of so many articles keeps its line whatever its matter, unless its lead dwarfs it.
_WIDELY_REPORTED = 4
# A denial is of the lead if their headlines, without names and figures, have this cosine.
_DENIED = 0.2


class Lines(NamedTuple):
    """How each story stands to the weightier ones of its storyline."""

    # It tells the event of one of them again.
    retells: Bools
    # It may be of another matter, or its headline states no fact.
    marginal: Bools
    # It denies what the lead reports.
    denies: Bools


class _Words(NamedTuple):
    """Stories by roots: the share of a story's articles that have the root."""

    openings: csr_array
    headlines: csr_array
    # 1 for the roots of the headline that is printed.
    printed: csr_array
    # For each root.
    rarity: Floats
    is_name: Bools
    is_figure: Bools
    # For each story, its number of articles.
    sizes: Ints


@dataclass(frozen=True)
class _Pairs:
    """Each story paired with the weightier ones of its storyline, and their words."""

    stories: Ints
    above: Ints
    # The one above is the lead.
    is_lead: Bools
    words: _Words

    def any(self, pairs: Bools) -> Bools:
        """For each story, whether one of its pairs is marked."""
        return np.bincount(self.stories[pairs], minlength=len(self.words.sizes)) > 0

    def cosines(self, shares: csr_array, counted: Bools | bool = True) -> Floats:
        weights = self.words.rarity * counted
        vectors = unit_rows(with_values(shares, shares.data * weights[shares.indices]))
        return np.asarray(vectors[self.stories].multiply(vectors[self.above]).sum(axis=1))

    def has_own(self, own: csr_array, others: csr_array, counted: Bools) -> Bools:
        """Whether a `counted` root is usual in the story's `own` and rare in the one above."""
        usual = with_values(own, (own.data >= _USUAL_SHARE) * counted[own.indices] * 1.0)
        known = with_values(others, (others.data >= _RARE_SHARE) * 1.0)[self.above]
        usual = usual[self.stories]
        return np.asarray(usual.sum(axis=1) > usual.multiply(known).sum(axis=1))

    @cached_property
    def openings(self) -> Floats:
        return self.cosines(self.words.openings)

    @cached_property
    def headlines(self) -> Floats:
        return self.cosines(self.words.headlines)

    @cached_property
    def adds_figure(self) -> Bools:
        return self.has_own(self.words.printed, self.words.openings, self.words.is_figure)

    @property
    def is_small(self) -> Bools:
        return self.words.sizes[self.stories] < _ENOUGH_ARTICLES

    @property
    def is_dwarfed(self) -> Bools:
        return _SPLINTER_RATIO * self.words.sizes[self.stories] <= self.words.sizes[self.above]


def judge_lines(
    groups: Groups, roles: SentenceRoles, best: Ints, weights: Floats, may_show: Bools
) -> Lines:
    """Compare the stories that `may_show` within each storyline. Its lead has the most weight."""
    stories, above, is_lead = _pairs(groups.storylines, weights, may_show)
    if not len(stories):
        return Lines(*np.zeros((3, groups.count), bool))
    pairs = _Pairs(stories, above, is_lead, _words(groups, roles, np.append(stories, above), best))

    def headed_by(*cues: str) -> Bools:
        return np.append(roles.cues.within(*cues), False)[roles.headline_choice.printed[best]]

    negates = headed_by("denial", "negation")
    confirms = headed_by("confirmation") & ~negates & may_show
    denies = _denials(pairs, groups, headed_by("denial"), confirms)
    retells = pairs.any(_is_same_event(pairs) & (negates[stories] == negates[above]))
    is_fit = _is_same_matter(pairs) | _is_widely_reported(pairs)
    is_fit &= roles.headline_choice.merits[best] >= LEAST_MERIT
    return Lines(retells & ~denies, pairs.any(is_lead) & ~is_fit & ~denies, denies)


def _is_same_event(pairs: _Pairs) -> Bools:
    """The pairs that are alike, and whose lesser story adds nothing in its headlines."""
    words, similarity = pairs.words, (pairs.openings + pairs.headlines) / 2
    is_splinter = pairs.is_small | pairs.is_dwarfed
    adds = pairs.has_own(words.headlines, words.headlines, ~words.is_figure) & ~is_splinter
    adds |= pairs.has_own(words.printed, words.openings, words.is_name)
    adds &= similarity < np.where(is_splinter, _SURELY_SAME_AS_SPLINTER, _SURELY_SAME_EVENT)
    # Another figure for the same thing is an update.
    may_update = (words.printed @ words.is_figure > 0)[pairs.above]
    adds |= pairs.adds_figure & (may_update | (similarity < _SURELY_SAME_EVENT))
    return (similarity >= np.where(is_splinter, _SAME_AS_SPLINTER, _SAME_EVENT)) & ~adds


def _is_same_matter(pairs: _Pairs) -> Bools:
    """The stories that are close to their lead, or to a story that is."""
    words, similarity = pairs.words, np.maximum(pairs.openings, pairs.headlines)
    named = pairs.cosines(words.openings, words.is_name & (words.rarity >= _RARE_NAME))
    is_close = similarity >= np.where(named >= _SAME_MATTER, _SAME_MATTER, _SURELY_SAME_MATTER)
    unnamed = pairs.cosines(words.openings, ~words.is_name)
    shares_event = (unnamed >= _SAME_MATTER_WITHOUT_NAMES) & (pairs.headlines >= _SHARED_HEADLINE)
    is_close &= shares_event | ~pairs.is_small
    is_near_lead = pairs.is_lead | pairs.any(is_close & pairs.is_lead)[pairs.above]
    is_trifle = _TRIFLE_RATIO * words.sizes[pairs.stories] <= words.sizes[pairs.above]
    is_trifle &= pairs.is_lead & pairs.is_small & ~pairs.adds_figure
    return pairs.any(is_close & is_near_lead) & ~pairs.any(is_trifle)


def _is_widely_reported(pairs: _Pairs) -> Bools:
    """The stories that are news even if they were linked by mistake, and have no other place."""
    sizes = pairs.words.sizes
    return (sizes >= _WIDELY_REPORTED) & ~pairs.any(pairs.is_lead & pairs.is_dwarfed)


def _denials(pairs: _Pairs, groups: Groups, denies: Bools, confirms: Bools) -> Bools:
    """Of the stories whose headline `denies` something, those that deny their lead."""
    words, starts, above = pairs.words, groups.earliest, pairs.above
    confirmed = np.zeros(groups.storylines.max() + 1, int)
    np.maximum.at(confirmed, groups.storylines[confirms], starts[confirms])
    # A denial that came before the report, or before a confirmation, has been overtaken.
    stands = starts[pairs.stories] > np.maximum(starts[above], confirmed[groups.storylines[above]])
    is_about = pairs.cosines(words.printed, ~(words.is_name | words.is_figure)) >= _DENIED
    return denies & pairs.any(pairs.is_lead & ~denies[above] & stands & is_about)


def _pairs(storylines: Ints, weights: Floats, may_show: Bools) -> tuple[Ints, Ints, Bools]:
    """Each story with the weightiest ones above it, and whether that one is the lead."""
    ranked = np.flatnonzero(may_show)
    ranked = ranked[np.lexsort((-weights[ranked], storylines[ranked]))]
    runs = run_starts(storylines[ranked])
    firsts = np.repeat(runs[:-1], np.diff(runs))
    counts = np.minimum(np.arange(len(ranked)) - firsts, _MOST_COMPARED)
    places, above = owners(starts_of(counts)), ranges(firsts, firsts + counts)
    return ranked[places], ranked[above], above == firsts[places]


def _roots(vocabulary: Vocabulary, forms: Ints) -> Hashes:
    """The hash of each form's root. That of a figure is its digits: "50bn" is "50"."""
    roots, figures = root_hashes(vocabulary, forms), vocabulary.flags[forms] & Form.NUMBER != 0
    written = [vocabulary.forms[form] for form in forms[figures].tolist()]
    suffixed = [at for at, form in enumerate(written) if form[0].isdigit()]
    digits = [written[at].rstrip(ascii_lowercase) for at in suffixed]
    roots[np.flatnonzero(figures)[suffixed]] = hash_strings(digits)
    return roots


def _words(groups: Groups, roles: SentenceRoles, stories: Ints, best: Ints) -> _Words:
    corpus = roles.corpus
    is_original = groups.shown_originals == np.arange(len(corpus))
    articles = np.flatnonzero(np.isin(groups.stories, stories) & is_original)
    ends = np.minimum(corpus.body_starts + _OPENING_WORDS, corpus.article_starts[1:])
    tokens = ranges(corpus.article_starts[articles], ends[articles])
    tokens = tokens[corpus.content[tokens]]
    forms, holders = corpus.forms[tokens], corpus.token_articles[tokens]
    used = np.flatnonzero(np.bincount(forms))
    hashes, of_form = np.unique(_roots(corpus.vocabulary, used), return_inverse=True)
    roots = of_form[used.searchsorted(forms)]
    sizes = np.maximum(np.bincount(groups.stories[articles], minlength=groups.count), 1)

    def present(marked: Bools) -> csr_array:
        return presence(count_matrix(holders[marked], roots[marked], (len(corpus), len(hashes))))

    def shares(by_article: csr_array) -> csr_array:
        sums = group_sums(groups.stories, by_article)
        return with_values(sums, sums.data / sizes[owners(sums.indptr)])

    def is_mostly(marked: Bools) -> Bools:
        return 2 * np.bincount(roots, marked) > np.bincount(roots)

    sentences = corpus.token_sentences[tokens]
    headlines = present(sentences == roles.headline_choice.printed[holders])
    classes = corpus.vocabulary.flags[forms]
    is_name = (corpus.flags[tokens] & Token.NAME != 0) & (classes & Form.CALENDAR == 0)
    return _Words(
        shares(present(sentences >= 0)),
        shares(headlines),
        headlines[best],
        shipped_model().rarities.of(hashes),
        is_mostly(is_name),
        is_mostly(classes & Form.NUMBER != 0),
        np.bincount(groups.stories),
    )
