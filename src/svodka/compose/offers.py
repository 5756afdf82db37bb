"""Which sentences an annotation may be made of, and what each adds to its headline."""

from typing import NamedTuple

import numpy as np

from svodka.arrays import Bools, Floats, Ints, among, combine, first_equal, mix, run_starts
from svodka.compose.grouping import Groups
from svodka.compose.headlines import closes_with_speaker, content_roots, opens_with_speaker
from svodka.compose.sentences import SentenceRoles
from svodka.compose.years import recall_past_year
from svodka.text import Form, Token

# An annotation is made of this many first sentences of the best article and of the others.
_MOST_OFFERS = 8
# A shorter remark makes sense only in its own article.
FEWEST_BORROWED_WORDS = 7
# The probabilities from which a sentence says nothing, is no news at all, or needs the one before.
_EMPTY, _FILLER, _SEQUEL = 0.55, 0.45, 0.5
# A filler's probability counts this much in an article: the rules have removed its page's scraps.
_FILLER_IN_ARTICLE = 0.6
# An article seldom opens with a sequel: only where its page has lost the lead.
_LOST_LEAD = 0.85
# Up to this many words, a sentence with a stock phrase or a teaser's word has nothing else.
_LONGEST_STOCK_SENTENCE = 14
# A sentence only says again what stands above it if no more than this share of its words is new.
# A lead has its own share, since what follows it seldom opens an annotation as well.
_ECHO_SHARE, _LEAD_ECHO_SHARE = 0.55, 0.4
# It also does if it has this share of the headline's words, and no other name or figure.
_COVERED_SHARE = 0.7
# With this share of its words from the headline, a sentence adds little even if it is no echo.
_RETOLD_SHARE = 0.3
# With this many words of the headline, a sentence is on its subject.
_SUBJECT_WORDS = 2
# A lead that is on the subject is empty only at this probability.
_EMPTY_LEAD = 0.7
# With this many of the headline's words, a sentence's figure is taken to count the same thing.
_SAME_NEWS_WORDS = 3
# The lead has this share of a standfirst's words.
_STANDFIRST_SHARE = 0.6
# A sentence that opens as «В 2015 году…» does is background.
_YEAR_WORDS = 3


class Offer(NamedTuple):
    """A sentence that an annotation may quote."""

    sentence: int
    # It is from the story's best article.
    is_own: bool
    stands_alone: bool
    # The model finds that it needs the sentence before it.
    is_sequel: bool
    # It says nothing definite, or nothing that the headline and the earlier offers have not.
    is_weak: bool
    # It is weak, but has something that a later sentence may lean on.
    may_introduce: bool
    # It is weak because the reader knows it already.
    is_known: bool
    # It has a name, or a figure, that is not given above it.
    adds_name: bool
    adds_figure: bool
    # Much of it is the headline again.
    retells: bool
    # It may follow a sentence of news, but would mislead or say little right under the headline.
    is_aside: bool
    # It has a word of the headline.
    is_related: bool


def find_offers(
    groups: Groups, roles: SentenceRoles, best: Ints, headlines: Ints, chosen: Bools
) -> dict[int, list[Offer]]:
    """By story, the offers among the `chosen` sentences, those of its best article first."""
    corpus = roles.corpus
    sentences = _eligible(groups, roles, best, headlines, np.flatnonzero(chosen))
    stories = groups.stories[corpus.sentence_articles[sentences]]
    is_own = corpus.sentence_articles[sentences] == best[stories]
    kinds = roles.kinds(sentences)
    is_plain = ~roles.credits[sentences] & ~np.isin(sentences, list(roles.lists))
    is_stock = (roles.teases | roles.cues.within("stock"))[sentences]
    is_stock &= roles.words[sentences] <= _LONGEST_STOCK_SENTENCE
    is_post = corpus.title_lengths[corpus.sentence_articles[sentences]] == 0
    filler = kinds.filler * np.where(is_post, 1, _FILLER_IN_ARTICLE)
    is_empty = is_plain & (is_stock | (kinds.vague + filler >= _EMPTY))
    is_filler = is_empty & (filler >= _FILLER)
    is_first = roles.places[sentences] == 0
    is_sequel = kinds.sequel >= np.where(
        is_first & roles.stands_alone[sentences], _LOST_LEAD, _SEQUEL
    )
    stands_alone = roles.stands_alone[sentences] & ~is_sequel
    stands_alone &= ~recall_past_year(corpus, sentences, _YEAR_WORDS)

    is_standfirst = _standfirsts(roles, sentences, is_own & stands_alone & ~is_empty, is_own)
    added = _Additions.of(roles, sentences, headlines[stories], is_empty | is_standfirst)
    is_lead = np.roll(is_standfirst, 1) | is_first
    is_echo = _echoes(roles, sentences, headlines[stories], added, is_lead)
    is_on_subject = is_lead & (added.shared >= _SUBJECT_WORDS) & ~is_stock
    is_empty &= ~is_on_subject | (kinds.vague + filler >= _EMPTY_LEAD)
    is_known = (is_echo & is_plain) | is_standfirst
    retells = added.shared >= _RETOLD_SHARE * added.sizes
    is_idle = _needless_credits(roles, sentences, headlines[stories], added)
    is_weak = is_empty | is_known | is_idle
    may_introduce = is_weak & ~is_filler & ~is_idle & (added.words > 0)
    is_aside = _asides(roles, sentences, headlines[stories], added)
    # Another post's first sentence rewords the headline or is out of date, and its third strays.
    adds_enough = ~is_post | (roles.places[sentences] == 1) & ((added.figures > 0) | ~retells)
    kept = is_own | (stands_alone & ~is_weak & ~is_aside & added.fits & adds_enough)

    columns = [sentences, is_own, stands_alone, is_sequel, is_weak, may_introduce, is_known]
    columns += [added.names > 0, added.figures > 0, retells, is_aside, added.shared > 0]
    offers: dict[int, list[Offer]] = {}
    rows = map(Offer._make, zip(*(column[kept].tolist() for column in columns), strict=True))
    for story, offer in zip(stories[kept].tolist(), rows, strict=True):
        offers.setdefault(story, []).append(offer)
    return offers


def _eligible(
    groups: Groups, roles: SentenceRoles, best: Ints, headlines: Ints, sentences: Ints
) -> Ints:
    """The first sentences that could be quoted, by story and with the best article's first."""
    corpus = roles.corpus
    articles = corpus.sentence_articles[sentences]
    stories = groups.stories[articles]
    is_own, headline = articles == best[stories], headlines[stories]
    is_intro = np.isin(sentences, list(roles.lists))
    # What stands before the sentence that heads an article is a label or a teaser.
    own = is_intro | (roles.quotable[sentences] & (sentences > headline))
    # A round-up that is headed by one of its items goes on to other matters after that paragraph.
    openings = corpus.article_sentences[articles]
    is_item = roles.cues.within("round_up")[openings] & (headline > openings)
    paragraphs = np.cumsum(corpus.flags[corpus.sentence_starts[:-1]] & Token.PARAGRAPH_START != 0)
    own &= ~is_item | (paragraphs[sentences] == paragraphs[headline])
    may_borrow = roles.stands_alone & ~roles.background & ~roles.fragments
    may_borrow &= roles.words >= FEWEST_BORROWED_WORDS
    is_eligible = np.where(is_own, own, may_borrow[sentences]) & ~roles.in_list[sentences]

    sources = (2 * stories + ~is_own)[is_eligible]
    order = np.argsort(sources, kind="stable")
    runs = run_starts(sources[order])
    places = np.arange(len(order)) - np.repeat(runs[:-1], np.diff(runs))
    return sentences[is_eligible][order[places < _MOST_OFFERS]]


class _Additions(NamedTuple):
    """For each offer, its number of words, and those that are not said above it."""

    sizes: Ints
    # Those that are in the headline.
    shared: Ints
    # The share of the headline that they are.
    coverage: Floats
    words: Ints
    names: Ints
    figures: Ints
    # It shares words with the headline, and does not give its news with another figure.
    fits: Bools

    @classmethod
    def of(
        cls, roles: SentenceRoles, sentences: Ints, headlines: Ints, skipped: Bools
    ) -> "_Additions":
        """Above an offer stand its headline and the earlier offers that are not `skipped`."""
        corpus, count = roles.corpus, len(sentences)
        # The offers of a story that has no headline are told apart by their article.
        owners = np.where(headlines < 0, -1 - corpus.sentence_articles[sentences], headlines)
        heads = np.unique(headlines[headlines >= 0])
        tokens, positions, roots = content_roots(corpus, np.append(sentences, heads))
        keys = combine(mix(roots), mix(np.append(owners, heads)[positions]))
        figures = corpus.vocabulary.has(Form.NUMBER)[corpus.forms[tokens]]
        # The offers' words come first, then the headlines'.
        end = positions.searchsorted(count)
        counting = np.isin(headlines, heads[positions[end:][figures[end:]] - count])
        head_sizes = np.bincount(positions[end:] - count, minlength=len(heads) + 1)
        in_headline, is_figure = among(keys[:end], keys[end:]), figures[:end]
        positions, is_name = positions[:end], corpus.flags[tokens[:end]] & Token.NAME != 0
        told = np.flatnonzero(~skipped[positions])
        is_new = ~in_headline
        is_new[told] &= positions[told][first_equal(keys[told])] == positions[told]

        def total(marked: Bools) -> Ints:
            return np.bincount(positions[marked], minlength=count)

        shared = total(in_headline)
        other_figure = counting & (total(is_figure) > 0) & (total(is_figure & in_headline) == 0)
        return cls(
            np.bincount(positions, minlength=count),
            shared,
            shared / np.maximum(head_sizes[heads.searchsorted(headlines)], 1) * (headlines >= 0),
            total(is_new),
            total(is_new & is_name),
            total(is_new & is_figure),
            ((shared >= _SUBJECT_WORDS) | (headlines < 0))
            & ~(other_figure & (shared >= _SAME_NEWS_WORDS)),
        )


def _echoes(
    roles: SentenceRoles, sentences: Ints, headlines: Ints, added: _Additions, is_lead: Bools
) -> Bools:
    """The offers that only say again what stands above them."""
    claims, denies = roles.cues.within("claim"), roles.cues.within("denial", "negation")
    is_echo = added.words <= np.where(is_lead, _LEAD_ECHO_SHARE, _ECHO_SHARE) * added.sizes
    is_echo |= (added.coverage >= _COVERED_SHARE) & (added.names == 0) & ~claims[sentences]
    # The same words are news if they say whose statement the headline is, or deny it.
    attributes = claims[sentences] & ~claims[headlines] & (added.names > 0)
    return is_echo & (added.figures == 0) & ~attributes & (denies[sentences] <= denies[headlines])


def _needless_credits(
    roles: SentenceRoles, sentences: Ints, headlines: Ints, added: _Additions
) -> Bools:
    """The credits of a post's headline that name nobody new, or only who has relayed a claim."""
    claims = roles.cues.within("claim")
    follows = (sentences == headlines + 1) & ~roles.corpus.sentence_in_title[headlines]
    is_relay = claims[headlines] & ~claims[sentences]
    return roles.credits[sentences] & follows & ((added.names == 0) | is_relay)


def _asides(roles: SentenceRoles, sentences: Ints, headlines: Ints, added: _Additions) -> Bools:
    """The offers that are side remarks, history, or a speaker's words with no mark of that."""
    corpus = roles.corpus
    # Several figures and a year are most often a comparison.
    is_news = (roles.places[sentences] == 0) | (added.figures > 1)
    is_history = recall_past_year(corpus, sentences) & ~is_news
    is_claim = roles.cues.within("claim")[headlines] | opens_with_speaker(corpus, headlines)
    is_claim |= closes_with_speaker(corpus, headlines)
    is_claim &= (headlines >= 0) & (corpus.title_lengths[corpus.sentence_articles[sentences]] == 0)
    is_unmarked = (
        is_claim
        & ~closes_with_speaker(corpus, sentences)
        & ~roles.sourced[sentences]
        & ~roles.credits[sentences]
    )
    return roles.digresses[sentences] | is_history | (is_unmarked & (added.figures == 0))


def _standfirsts(roles: SentenceRoles, sentences: Ints, may_open: Bools, is_own: Bools) -> Bools:
    """Each titled article's first offer, if the next says the same at greater length."""
    corpus = roles.corpus
    articles = corpus.sentence_articles[sentences]
    is_first = np.diff(articles, prepend=-1) != 0
    opens = np.flatnonzero(is_first[:-1] & ~is_first[1:] & may_open[1:] & is_own[1:])
    opens = opens[corpus.title_lengths[articles[opens]] > 0]
    firsts, seconds, count = sentences[opens], sentences[opens + 1], len(opens)
    _, positions, roots = content_roots(corpus, np.append(firsts, seconds))
    keys = combine(mix(roots), mix(positions % max(count, 1)))
    sizes, in_first = np.bincount(positions, minlength=2 * count), positions < count
    shared = np.bincount(positions[in_first], among(keys[in_first], keys[~in_first]), count)
    attributes = roles.cues.within("claim", "report")
    found = np.zeros(len(sentences), bool)
    found[opens] = (
        (shared >= _STANDFIRST_SHARE * sizes[:count])
        & (sizes[count:] > sizes[:count])
        & ~roles.background[seconds]
        & (attributes[seconds] | ~attributes[firsts])
    )
    return found
