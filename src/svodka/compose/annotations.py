"""Choosing the two to four sentences that stand under a story's headline."""

import numpy as np

from svodka.arrays import Bools, Ints, owners, range_sums, starts_of
from svodka.compose.groups import Groups
from svodka.compose.prose import Prose
from svodka.similarity.vectors import count_matrix
from svodka.text import Corpus, Form

MOST_SENTENCES = 4
_LEAST_SENTENCES = 2
# A shorter remark makes sense only in its own article.
_FEWEST_BORROWED_WORDS = 7
_RETOLD_SHARE = 0.5
_ENOUGH_WORDS, _MOST_WORDS = 45, 80


def choose_annotations(
    corpus: Corpus, groups: Groups, prose: Prose, best: Ints, headlines: Ints, chosen: Bools
) -> list[list[int]]:
    """Each story's lead: the first of the `chosen` sentences, those of its best article first.

    `headlines` gives the sentence that heads each story, or -1.
    """
    stories = groups.stories[corpus.sentence_articles]
    is_own = corpus.sentence_articles == best[stories]
    eligible = chosen & prose.quotable & (is_own | (prose.words >= _FEWEST_BORROWED_WORDS))
    eligible[headlines[headlines >= 0]] = False
    eligible[_echoes(corpus, np.flatnonzero(eligible), headlines[stories], is_own)] = False
    # With its statement gone, «Об этом сообщает…» would open the annotation.
    eligible &= ~(prose.credits & ~np.roll(eligible, 1))
    # Background may follow the best article's news, but not open the annotation.
    opening = corpus.article_sentences[corpus.sentence_articles]
    has_begun = range_sums(eligible & ~prose.background, opening, np.arange(len(eligible))) > 0
    eligible &= ~prose.background | (is_own & has_begun)
    # In the best article a pronoun may point at the headline; elsewhere it needs its sentence.
    eligible &= is_own | eligible[prose.anchors]
    # A text with too little else gives its lead after all, and failing that whatever it has.
    for spare, enough in ((prose.quotable, _LEAST_SENTENCES), (chosen, 1)):
        is_short = np.bincount(stories, eligible, groups.count) < enough
        eligible |= chosen & is_own & spare & is_short[stories]
    sentences = np.flatnonzero(eligible)
    sentences = sentences[np.lexsort((~is_own[sentences], stories[sentences]))]

    starts = starts_of(np.bincount(stories[sentences], minlength=groups.count))
    firsts = starts[owners(starts)]
    totals = starts_of(prose.words[sentences])
    before, after = totals[:-1] - totals[firsts], totals[1:] - totals[firsts]
    rank = np.arange(len(sentences)) - firsts
    fits = is_own[sentences] & (before < _ENOUGH_WORDS) & (after <= _MOST_WORDS)
    sentences = sentences[(rank < _LEAST_SENTENCES) | (fits & (rank < MOST_SENTENCES))]

    annotations: list[list[int]] = [[] for _ in range(groups.count)]
    for story, sentence in zip(stories[sentences].tolist(), sentences.tolist(), strict=True):
        annotations[story].append(sentence)
    return annotations


def with_fragment(annotation: list[int], fragment: int, headline: int, prose: Prose) -> list[int]:
    """Make room in an annotation for a significant sentence and the one it leans on."""
    if fragment in annotation:
        return annotation
    first = max(int(prose.anchors[fragment]), fragment - (MOST_SENTENCES - _LEAST_SENTENCES))
    added = [s for s in range(first, fragment) if s != headline and not prose.furniture[s]]
    added.append(fragment)
    lead = [sentence for sentence in annotation if sentence not in added]
    return lead[: min(_LEAST_SENTENCES, MOST_SENTENCES - len(added))] + added


def _echoes(corpus: Corpus, sentences: Ints, headlines: Ints, is_own: Bools) -> Ints:
    """Those of the sentences that say their story's headline again.

    The best article's lead may retell it if it adds something; another article's may not.
    """
    is_lead = np.diff(corpus.sentence_articles[sentences], prepend=-1) != 0
    sentences = sentences[(is_lead | ~is_own[sentences]) & (headlines[sentences] >= 0)]
    headlines = headlines[sentences]
    compared = np.zeros(len(is_own), bool)
    compared[sentences] = compared[headlines] = True
    tokens = np.flatnonzero(compared[corpus.token_sentences] & ~corpus.form_has(Form.STOP))
    shape = (len(compared), len(corpus.vocabulary.term_hashes))
    terms = count_matrix(corpus.token_sentences[tokens], corpus.terms[tokens], shape)
    sizes = np.diff(terms.indptr)
    shared = np.diff(terms[sentences].multiply(terms[headlines]).tocsr().indptr)
    retells = shared >= _RETOLD_SHARE * sizes[headlines]
    return sentences[(sizes[sentences] - shared <= 1) | (retells & ~is_own[sentences])]
