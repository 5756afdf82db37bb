"""Hashes of sentences, of runs and blocks of them, and of whole texts. A title is a sentence."""

import numpy as np

from svodka.arrays import hash_ranges
from svodka.similarity.sets import Fingerprints
from svodka.similarity.shingling import window_sets
from svodka.similarity.texts import Texts, as_corpus, require_positive
from svodka.text import Corpus


def sentence_hashes(texts: Texts) -> Fingerprints:
    """Every sentence, whatever its case and punctuation."""
    return sentence_runs(texts, 1)


def sentence_runs(texts: Texts, size: int = 2, *, overlap: bool = True) -> Fingerprints:
    """Every run of `size` sentences or, without `overlap`, the text cut into such runs."""
    require_positive(size=size)
    corpus = as_corpus(texts)
    if overlap:
        return window_sets(corpus.sentence_hashes, corpus.article_sentences, size)
    firsts = corpus.article_sentences[corpus.sentence_articles]
    return _pieces(corpus, (np.arange(len(firsts)) - firsts) % size == size - 1)


def sentence_blocks(texts: Texts, *, modulus: int = 3) -> Fingerprints:
    """Blocks that each end with a sentence whose hash is a multiple of `modulus`.

    Unlike runs without overlap, they fall back into step after an inserted sentence.
    """
    require_positive(modulus=modulus)
    corpus = as_corpus(texts)
    return _pieces(corpus, corpus.sentence_hashes % modulus == 0)


def text_hashes(texts: Texts) -> Fingerprints:
    """One hash of all the words of a text."""
    corpus = as_corpus(texts)
    worded = np.flatnonzero(np.diff(corpus.article_starts))
    begins, ends = corpus.article_sentences[worded], corpus.article_sentences[worded + 1]
    return Fingerprints.collect(
        worded, hash_ranges(corpus.sentence_hashes, begins, ends), len(corpus)
    )


def _pieces(corpus: Corpus, closes: np.ndarray) -> Fingerprints:
    """Cut the texts after each sentence that `closes` a piece."""
    cuts = np.union1d(corpus.article_sentences, np.flatnonzero(closes) + 1)
    hashes = hash_ranges(corpus.sentence_hashes, cuts[:-1], cuts[1:])
    return Fingerprints.collect(corpus.sentence_articles[cuts[:-1]], hashes, len(corpus))
