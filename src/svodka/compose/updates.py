"""What new articles add to a story that an edition has already carried."""

import numpy as np

from svodka.arrays import Bools, among, mix, range_sums, segment_sums
from svodka.compose.grouping import Groups
from svodka.compose.sentences import SentenceRoles
from svodka.compose.years import recall_past_year, years_of
from svodka.text import Corpus, Form, Token

# An article puts its news first. What only its later sentences add is background or colour.
_LEAD_SENTENCES = 2
# A statement is new if this share of its words is, and at least this many.
_NEW_SHARE, _FEWEST_NEW = 0.6, 3


def find_updates(corpus: Corpus, groups: Groups, roles: SentenceRoles) -> Bools:
    """The sentences that add to what an edition has carried, in articles that report something new.

    An article does if its headline or lead has a new figure, or its headline a new statement.
    """
    starts, articles = corpus.sentence_starts, corpus.sentence_articles
    if not groups.continued.any():
        return np.zeros(len(articles), bool)
    stories = groups.stories[corpus.token_articles]
    tokens = np.flatnonzero(corpus.content & groups.continued[stories])
    keys = mix(stories[tokens] * len(corpus.vocabulary.term_hashes) + corpus.terms[tokens])
    is_new = np.zeros(len(stories), bool)
    is_new[tokens] = ~among(keys, keys[groups.in_edition[corpus.token_articles[tokens]]])

    is_figure = corpus.form_has(Form.NUMBER) & ~_is_date_or_age(corpus)
    new_words, words = segment_sums(is_new, starts), segment_sums(corpus.content, starts)
    new_figures = segment_sums(is_new & is_figure, starts)
    new_names = segment_sums(is_new & corpus.has(Token.NAME), starts)
    states_more = (new_words >= _FEWEST_NEW) & (new_words >= _NEW_SHARE * words)
    is_current = ~roles.background & ~recall_past_year(corpus, roles.anchors) & ~roles.credits
    is_news = is_current & ~roles.non_news

    place = range_sums(~roles.non_news, corpus.article_sentences[articles], np.arange(len(words)))
    is_headline = np.isin(np.arange(len(words)), roles.headlines)
    # An outlet that brings its own text up to date may add the news anywhere.
    wordings = corpus.sentence_hashes
    is_copied = among(wordings, wordings[groups.in_edition[articles]])
    is_revision = 2 * segment_sums(is_copied, corpus.article_sentences) > np.diff(
        corpus.article_sentences
    )
    is_revised = is_news & is_revision[articles]
    in_lead = is_news & (place < _LEAD_SENTENCES)
    denies = segment_sums(roles.cues.tokens("denial") & is_new, starts) > 0
    # Retellings differ in their words, so those alone are no sign of news.
    cites_more = states_more & (new_names > 0) & roles.cues.within("claim", "report")
    reports = (is_headline | in_lead | is_revised) & ((new_figures > 0) | denies)
    reports |= (is_headline & (new_words > _FEWEST_NEW) | is_revised) & states_more
    reports |= in_lead & cites_more & (new_words >= 2 * _FEWEST_NEW)
    is_report = (np.bincount(articles, reports, len(corpus)) > 0) & ~groups.superseded
    adds = reports | ((in_lead | is_revised) & (states_more | (new_names > 0)))
    # After a new headline or lead, the next sentences give its details.
    adds |= (place <= _LEAD_SENTENCES + 1) & (states_more | (new_figures > 0))
    return (is_news | (is_headline & reports)) & adds & is_report[articles]


def _is_date_or_age(corpus: Corpus) -> Bools:
    """The tokens that, if numbers, count nothing: «5 мая», «в 2007 году», «45-летний»."""
    dates = corpus.form_has(Form.CALENDAR) | corpus.listed("uncounted")
    is_year = years_of(corpus, np.arange(len(dates))) > 0
    return np.roll(dates | corpus.has(Token.HYPHENATED), -1) | np.roll(dates, 1) | is_year
