"""Analysing articles into a `Corpus`, and the order, source and language of articles."""

import importlib
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, batches, hash_strings, numbered, starts_of
from svodka.hosts import site_of
from svodka.messages import Message
from svodka.model import Article, Language
from svodka.text.capitals import name_flags
from svodka.text.corpus import Corpus
from svodka.text.flags import Lang
from svodka.text.scan import Scan, scan
from svodka.text.vocabulary import bare_vocabulary, build_vocabulary
from svodka.text.words import as_string, lines_of
from svodka.workers import SERIAL, Workers

# A batch's arrays should stay in the processor's cache.
_BATCH_CHARACTERS = 800_000
# Masking markup holds the interpreter lock, which from this size on outweighs starting processes.
_BATCHES_FOR_PROCESSES = 75
_LARGE_BLOCK = 30 << 20


def chronological(articles: Sequence[Article]) -> list[int]:
    """Positions from the earliest article to the latest, undated ones last, ties by id."""
    keys = [(math.inf if (time := a.timestamp) is None else time, a.id) for a in articles]
    return sorted(range(len(articles)), key=keys.__getitem__)


def source_name(article: Article) -> str:
    """The article's source, or else the host of its link; empty if it has neither."""
    return article.source or site_of(article.url) or ""


def main_language(corpus: Corpus) -> Language:
    """Russian, unless more articles are in English."""
    counts = np.bincount(corpus.languages, minlength=2)
    return "en" if counts[Lang.ENGLISH] > counts[Lang.RUSSIAN] else "ru"


def analyse(articles: Any, workers: Workers = SERIAL, *, morphology: bool = True) -> Corpus:
    """Return the `Corpus` of the articles, in their order.

    Any other input of the verbs, such as texts, a path or a frame, is read first. `workers` share
    the work. Without `morphology` there are no lemmas and no names.
    """
    is_listed = isinstance(articles, Sequence) and not isinstance(articles, str)
    if not (is_listed and all(isinstance(article, Article) for article in articles)):
        # The readers are a layer above, and only a user's own call needs them.
        articles = importlib.import_module("svodka").read(articles)
    # Once glibc has freed so large a block, it keeps the smaller ones that each batch frees,
    # instead of asking the system for them again: a tenth of the time. The block is never touched.
    np.empty(_LARGE_BLOCK, np.uint8)
    sizes = np.array([len(article.title) + len(article.text) + 1 for article in articles], np.int64)
    tasks = [
        [field for article in articles[batch] for field in (article.title, article.text)]
        for batch in batches(sizes, _BATCH_CHARACTERS)
    ]
    spread = workers.processes if len(tasks) >= _BATCHES_FOR_PROCESSES else workers.threads
    scans = spread(scan, tasks, Message("text.analysing"))
    spellings, plain, forms = _merge_spellings(scans)
    vocabulary = (build_vocabulary if morphology else bare_vocabulary)(spellings, plain)

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(part, name) for part in scans])

    fields = [
        part.masked_fields.get(at, field)
        for part, task in zip(scans, tasks, strict=True)
        for at, field in enumerate(task)
    ]
    field_lengths = joined("field_lengths")
    corpus = Corpus(
        vocabulary,
        titles=fields[::2],
        texts=fields[1::2],
        languages=joined("languages"),
        times=np.array([article.timestamp for article in articles], float),
        has_time=np.array([article.has_time for article in articles], bool),
        sources=_source_hashes(articles),
        links=hash_strings([article.url or "" for article in articles]),
        article_starts=starts_of(field_lengths[::2] + field_lengths[1::2]),
        title_lengths=field_lengths[::2],
        forms=forms,
        flags=joined("token_flags"),
        marks=joined("token_marks"),
        token_spans=joined("token_spans"),
        sentence_starts=starts_of(joined("sentence_lengths")),
        sentence_spans=joined("sentence_spans"),
        sentence_endings=joined("sentence_endings"),
    )
    return replace(corpus, flags=corpus.flags | name_flags(corpus)) if morphology else corpus


def _source_hashes(articles: Sequence[Article]) -> Hashes:
    # The empty string hashes to 0.
    return hash_strings([source_name(article).casefold() for article in articles])


def _merge_spellings(scans: list[Scan]) -> tuple[list[str], Bools, Ints]:
    """The distinct spellings, which of them are plain, and the one that each token has."""
    hashes = np.concatenate([part.spelling_hashes for part in scans])
    distinct, numbers = numbered(hashes)
    spellings = np.empty(len(distinct), object)
    plain, seen = np.zeros((2, len(distinct)), bool)
    forms = []
    starts = starts_of([len(part.spelling_hashes) for part in scans])
    for part, own in zip(scans, np.split(numbers.astype(np.int32), starts[1:-1]), strict=True):
        new = np.flatnonzero(~seen[own])
        ends = np.flatnonzero(part.spellings == ord("\n"))
        lines = lines_of(part.spellings, np.append(0, ends + 1)[new], ends[new])
        spellings[own[new]] = as_string(lines).split("\n")[:-1]
        plain[own], seen[own] = part.plain, True
        forms.append(own.take(part.token_spellings))
    return spellings.tolist(), plain, np.concatenate(forms)
