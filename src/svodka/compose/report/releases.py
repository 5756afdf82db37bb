"""Finding which articles carried a press release, how soon and how closely."""

from collections.abc import Sequence
from datetime import timedelta, tzinfo

import numpy as np
from scipy import sparse

from svodka.arrays import Floats, Hashes, Ints, hash_ranges
from svodka.compose.grouping import Groups
from svodka.compose.report.mentions import headlines_with_notices
from svodka.compose.report.values import Likeness, Mention, Pickup, Release
from svodka.compose.selection import Selection
from svodka.model import Article
from svodka.text import Corpus, Form, analyse

_PHRASE_WORDS = 3
# The shares of common phrases from which an article is the release itself, or an edited one.
_VERBATIM, _EDITED = 0.8, 0.3
# A retelling has this share of the shorter text's weighted words, and at least so many words.
_RETOLD, _FEWEST_WORDS = 0.4, 5
# Clocks differ, and an embargoed release may be dated a little after its first reprint.
_EARLY = timedelta(hours=3)
_LATE = timedelta(days=30)


# A release's place among the releases, the id of an article that carried it, and their closeness.
Carried = tuple[int, str, float]


def find_pickups(
    releases: Sequence[Article], selection: Selection, mentions: Sequence[Mention], zone: tzinfo
) -> tuple[Carried, ...]:
    """Those of the mentions that carried a release. A mention carries only one."""
    if not releases:
        return ()
    corpus = analyse(releases)
    places = {article.id: at for at, article in enumerate(selection.articles)}
    carriers = selection.corpus.take(np.array([places[m.article.id] for m in mentions], np.int64))
    closeness, _ = _overlap(_phrases(carriers), _phrases(corpus), len(mentions), len(releases))
    words, counts = _overlap(_words(carriers), _words(corpus), len(mentions), len(releases), True)
    is_alike = (counts >= _FEWEST_WORDS) & ((closeness >= _EDITED) | (words >= _RETOLD))

    carried = []
    for row in np.flatnonzero(is_alike.any(axis=1)).tolist():
        mention, alike = mentions[row], np.flatnonzero(is_alike[row])
        for at in alike[np.argsort(-(closeness + words)[row, alike], kind="stable")].tolist():
            if mention.article.url and mention.article.url == releases[at].url:
                break
            delay = _delay(releases[at], mention.article, zone)
            if delay is None or -_EARLY <= delay <= _LATE:
                carried.append((at, mention.article.id, round(float(closeness[row, at]), 2)))
                break
    return tuple(carried)


def trace_releases(
    releases: Sequence[Article],
    carried: Sequence[Carried],
    mentions: Sequence[Mention],
    others: Sequence[Article],
    zone: tzinfo,
) -> list[Release]:
    """Each release with the mentions that carried it. `others` give names their legal notices."""
    if not releases:
        return []
    by_id = {id_: (at, share) for at, id_, share in carried}
    pickups: list[list[Pickup]] = [[] for _ in releases]
    for mention in mentions:
        if mention.article.id in by_id:
            at, share = by_id[mention.article.id]
            delay = _delay(releases[at], mention.article, zone)
            delay = delay and max(delay, timedelta())
            pickups[at].append(Pickup(mention, share, _likeness(share), delay))

    corpus, own = analyse(releases), np.arange(len(releases))
    groups = Groups(own, own, np.ones(len(own)), np.zeros(len(own), bool))
    alone = Selection([*releases], [], corpus, groups, None, {}, [*others])
    headlines = headlines_with_notices(alone, own)
    return [Release(r, *headlines[at], tuple(pickups[at])) for at, r in enumerate(releases)]


def _likeness(closeness: float) -> Likeness:
    return "verbatim" if closeness >= _VERBATIM else "edited" if closeness >= _EDITED else "retold"


def _delay(release: Article, article: Article, zone: tzinfo) -> timedelta | None:
    if not (release.published and article.published):
        return None
    if release.has_time and article.has_time:
        return article.published - release.published
    first, second = (
        (moment.astimezone(zone) if one.has_time else moment).date()
        for one, moment in ((release, release.published), (article, article.published))
    )
    return second - first


def _words(corpus: Corpus) -> tuple[Ints, Hashes]:
    """The article and the hash of each word that is no stop word."""
    tokens = np.flatnonzero(~corpus.form_has(Form.STOP))
    return corpus.token_articles[tokens], corpus.vocabulary.term_hashes[corpus.terms[tokens]]


def _phrases(corpus: Corpus) -> tuple[Ints, Hashes]:
    """The article and the hash of each run of a few words inside a sentence."""
    sentences, last = corpus.token_sentences, _PHRASE_WORDS - 1
    begins = np.flatnonzero(sentences[:-last] == sentences[last:])
    words = corpus.vocabulary.term_hashes[corpus.terms]
    return corpus.token_articles[begins], hash_ranges(words, begins, begins + _PHRASE_WORDS)


def _overlap(
    first: tuple[Ints, Hashes],
    second: tuple[Ints, Hashes],
    rows: int,
    columns: int,
    weighted: bool = False,
) -> tuple[Floats, Floats]:
    """For each pair of texts: the share of the shorter one's items that both have, and how many.

    If `weighted`, an item counts less the more texts have it.
    """
    distinct, items = np.unique(np.append(first[1], second[1]), return_inverse=True)
    owners = np.append(first[0], rows + second[0])
    counts = sparse.csr_array(
        (np.ones(len(items)), (owners, items)), (rows + columns, len(distinct))
    )
    has = (counts > 0).astype(float)
    weights = np.log1p((rows + columns) / has.sum(axis=0)) if weighted else np.ones(len(distinct))
    sizes = np.maximum(has @ weights, 1)
    common = (has[:rows].multiply(weights).tocsr() @ has[rows:].T).toarray()
    shares = common / np.minimum(sizes[:rows, None], sizes[None, rows:])
    return shares, (has[:rows] @ has[rows:].T).toarray()
