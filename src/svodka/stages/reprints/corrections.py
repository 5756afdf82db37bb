"""Corrections: later versions of a text that say otherwise."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from svodka.arrays import (
    Ints,
    combine,
    first_equal,
    hash_ranges,
    mix,
    numbered,
    segment_sums,
    starts_of,
)
from svodka.model import Article
from svodka.stages.reprints.changes import Change, Edit
from svodka.stages.reprints.differences import Differences, is_changeable, is_russian_verb
from svodka.text import Corpus, analyse
from svodka.text.correction_marks import marked_corrections

# The share of its words that a version keeps; one that calls itself a correction may keep less.
_KEPT_SHARE, _KEPT_SHARE_IF_MARKED = 0.8, 0.5
_KEPT_SHARE_UNDER_NEW_TITLE = 0.9
# A text with more figures changed than this is another report on the same template.
_MOST_FIGURES = 2
# After this long, the same words with another date or several other figures are the next day's.
_NEXT_DAY_SECONDS = 18 * 3600
# After these, the same words with one other figure, or with any change, are the next of a series.
_NEXT_FIGURE_SECONDS, _NEXT_REPORT_SECONDS = 36 * 3600, 6 * 86_400
# Shorter sentences coincide by chance.
_SHORTEST_SENTENCE = 4
# Two articles are compared if this share of the shorter one lies in sentences that both have.
_CANDIDATE_SHARE = 0.3
# An article is compared with this many earlier ones at most, which keeps the work linear.
_MOST_COMPARED = 8
# With this many other edits, a copy has been rewritten rather than corrected.
_REWRITING_EDITS = 4
_UPDATES = Change.ADVANCE, Change.REWRITE
_FIGURES = Change.FIGURE, *_UPDATES


@dataclass(frozen=True)
class Correction:
    """The versions of one text. Each is a list of articles, the earliest first."""

    current: list[int]
    superseded: list[list[int]]
    # The tokens of the current version's first article at which it says otherwise.
    tokens: list[int]
    # The source calls it a correction, or it changes more than a figure.
    is_major: bool
    # It replaces the earlier version without contradicting it, as a price passes the next mark.
    is_update: bool


@dataclass
class _Version:
    articles: list[int]
    edits: list[Edit] = field(default_factory=list)


def says_otherwise(earlier: Article, later: Article) -> bool:
    """Whether an article that was edited in place has changed its meaning; a typo fix has not."""
    corpus = analyse([earlier, later], morphology=False)
    return bool(_contradictions(corpus, 0, 1, same_page=True))


def find_corrections(corpus: Corpus, originals: Ints, stories: Ints) -> list[Correction]:
    """The texts that have several versions within one story of a chronological corpus.

    `originals` gives each article's reprint group.
    """
    corrections = []
    for family in _near_copies(corpus, originals, stories):
        versions = _versions(corpus, family)
        if len(versions) < 2:
            continue
        # A correction may arrive before a late copy of the text that it corrects.
        if _is_marked(corpus, family[0]) and not _is_marked(corpus, versions[1].articles[0]):
            edits = _contradictions(corpus, versions[1].articles[0], family[0])
            versions[:2] = versions[1], _Version(versions[0].articles, edits)
        *superseded, current = versions
        is_major = _is_marked(corpus, current.articles[0]) or any(
            edit.change not in _FIGURES for edit in current.edits
        )
        tokens = [edit.token for edit in current.edits]
        earlier = [version.articles for version in superseded]
        changes = {edit.change for version in versions for edit in version.edits}
        is_update = not is_major and bool(changes) and changes <= set(_UPDATES)
        corrections.append(Correction(current.articles, earlier, tokens, is_major, is_update))
    return corrections


def without_corrections(corpus: Corpus, originals: Ints) -> Ints:
    """The originals, with each corrected version as a group of its own.

    A copy that is reworded all through stays a reprint, even if one of its edits is a «не».
    """
    originals = originals.copy()
    for family in _groups_of(originals):
        for version in _versions(corpus, family, cautious=True)[1:]:
            originals[version.articles] = version.articles[0]
    return originals


def _versions(corpus: Corpus, family: list[int], cautious: bool = False) -> list[_Version]:
    """Sort near copies into versions. An article joins the latest one that it agrees with."""
    versions = [_Version([family[0]])]
    by_words = {_words_of(corpus, family[0]): versions[0]}
    for article in family[1:]:
        words, current = _words_of(corpus, article), versions[-1].articles[0]
        same_page = not cautious and _is_same_page(corpus, current, article)
        # A page's own edit, or a marked one, is new even if it goes back to an earlier wording.
        may_be_late_copy = not (same_page or _is_marked(corpus, article))
        home = by_words.get(words)
        if home is None or not (may_be_late_copy or home is versions[-1]):
            edits = _contradictions(corpus, current, article, same_page, cautious)
            older = reversed(versions[-_MOST_COMPARED:-1]) if edits and may_be_late_copy else ()
            agreeing = (v for v in older if not _contradictions(corpus, v.articles[0], article))
            home = next(agreeing, None) if edits else versions[-1]
            if home is None:
                versions.append(home := _Version([], edits))
        home.articles.append(article)
        by_words[words] = home
    return versions


def _is_marked(corpus: Corpus, article: int) -> bool:
    return bool(corpus.remembered(marked_corrections)[article])


def _is_same_page(corpus: Corpus, earlier: int, later: int) -> bool:
    return bool(corpus.links[later] and corpus.links[later] == corpus.links[earlier])


def _words_of(corpus: Corpus, article: int) -> bytes:
    return corpus.forms[slice(*corpus.article_starts[article : article + 2])].tobytes()


def _contradictions(
    corpus: Corpus, earlier: int, later: int, same_page: bool = False, cautious: bool = False
) -> list[Edit]:
    """The edits by which the later article says otherwise; none for a copy or another report."""
    least = _KEPT_SHARE_IF_MARKED if same_page or _is_marked(corpus, later) else _KEPT_SHARE
    found = Differences.between(corpus, earlier, later, least)
    if not found.edits:
        return []
    edits = found.of_kind(Change.REVERSAL, Change.DATE, *_FIGURES)
    if same_page or _is_marked(corpus, later):
        edits += found.of_kind(Change.CONVERSION)
    names, words = found.of_kind(Change.NAME), found.of_kind(Change.WORD)
    if _is_marked(corpus, later) and not _is_marked(corpus, earlier):
        others = found.of_kind(Change.STYLE, Change.PASSAGE)
        return edits + names + words or others

    rewording = len(words) + len(found.of_kind(Change.STYLE))
    # Most replaced words are synonyms. One that is replaced in the headline and in the lead alike,
    # or a verb that a page changes there, with nothing else touched, is meant.
    if words and rewording == len(words) and all(edit.in_opening for edit in words):
        in_both = {edit.in_title for edit in words} == {True, False}
        edits += [e for e in words if in_both or (same_page and is_russian_verb(corpus, e.token))]
    if same_page:
        return edits + names
    gap = abs(corpus.times[later] - corpus.times[earlier])
    figures = len({corpus.forms[edit.token] for edit in found.of_kind(*_FIGURES)})
    is_other_report = (
        any(edit.in_opening for edit in names)
        or figures > _MOST_FIGURES
        or (figures and found.other_headline and found.shared < _KEPT_SHARE_UNDER_NEW_TITLE)
        or (gap > _NEXT_DAY_SECONDS and (figures > 1 or found.of_kind(Change.DATE)))
        or gap > (_NEXT_FIGURE_SECONDS if figures else _NEXT_REPORT_SECONDS)
    )
    # Without both dates it is not even known which is the later.
    is_noise = (cautious or np.isnan(gap)) and rewording > len(set(edits) & set(words))
    if is_other_report or is_noise or found.shared < _KEPT_SHARE:
        return []
    is_rewritten = rewording + len(found.of_kind(Change.PASSAGE)) >= _REWRITING_EDITS
    is_detail = all(e.change in (Change.FIGURE, Change.DATE) and not e.in_opening for e in edits)
    if is_rewritten and is_detail:
        return [edit._replace(change=Change.REWRITE) for edit in edits]
    return edits


def _near_copies(corpus: Corpus, originals: Ints, stories: Ints) -> list[list[int]]:
    """Groups of articles of one story that are much the same text, whatever their figures."""
    families = first_equal(stories * len(corpus) + originals)
    for earlier, later in _likely_versions(corpus, stories, families):
        # Only an article that still heads its group can bring it over, so groups do not chain.
        same_page = _is_same_page(corpus, earlier, later)
        if families[later] == later and _contradictions(corpus, earlier, later, same_page):
            families[later] = families[families[earlier]]
    return _groups_of(families[families])


def _likely_versions(corpus: Corpus, stories: Ints, families: Ints) -> list[tuple[int, int]]:
    """Pairs of a story's articles, not folded as reprints, that share sentences but for figures."""
    heads = np.flatnonzero(families == np.arange(len(corpus)))
    heads = heads[np.bincount(stories[heads])[stories[heads]] > 1] if len(heads) else heads
    part = corpus.take(heads)
    is_plain = ~is_changeable(corpus)[part.forms]
    starts = starts_of(segment_sums(is_plain, part.sentence_starts))
    sizes, owners = np.diff(starts), part.sentence_articles
    keys = hash_ranges(part.forms[is_plain] + 1, starts[:-1], starts[1:])
    sentences = np.flatnonzero(sizes >= _SHORTEST_SENTENCE)
    keys = combine(keys, mix(stories[heads][owners]))[sentences]
    earlier, later = owners[sentences[first_equal(keys)]], owners[sentences]
    pairs, numbers = numbered(later.astype(np.int64) * len(heads) + earlier)
    later, earlier = later[pairs], earlier[pairs]
    lengths = np.bincount(owners, sizes, len(heads))
    enough = _CANDIDATE_SHARE * np.minimum(lengths[earlier], lengths[later])
    likely = (earlier != later) & (np.bincount(numbers, sizes[sentences], len(pairs)) >= enough)
    found = list(zip(heads[earlier[likely]].tolist(), heads[later[likely]].tolist(), strict=True))

    # A marked correction, or a short text, may have changed in every sentence.
    is_open = (np.diff(part.article_sentences) <= 2) | corpus.remembered(marked_corrections)[heads]
    recent: dict[int, list[int]] = defaultdict(list)
    for article, story, may_differ in zip(
        heads.tolist(), stories[heads].tolist(), is_open.tolist(), strict=True
    ):
        if may_differ:
            found += [(other, article) for other in recent[story][-_MOST_COMPARED:]]
        recent[story].append(article)
    return sorted(set(found), key=lambda pair: (pair[1], -pair[0]))


def _groups_of(labels: Ints) -> list[list[int]]:
    """The ascending members of each label that two or more have."""
    groups = defaultdict(list)
    for member in np.flatnonzero(np.bincount(labels)[labels] > 1).tolist():
        groups[labels[member]].append(member)
    return list(groups.values())
