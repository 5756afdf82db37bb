"""The verb `classify`, and scoring it against labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, Literal, Unpack

import numpy as np

from svodka.api.analysed import Analysed, analyse_all, read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.rubric_sets import Rubrics, labels_of, load_rubrics
from svodka.api.sharded import Folder, Site, Spooled, read_or_spool
from svodka.arrays import Bools, Ints, owners
from svodka.errors import InputError, check_choice
from svodka.learning.partition_scores import decision_scores
from svodka.model import Article, Language
from svodka.report import Report
from svodka.stages.rubrics import Fragment, RubricSet, file_articles, general_rubrics
from svodka.stages.rubrics.general import NAMES
from svodka.stages.rubrics.rubric import name_key
from svodka.text import Corpus, analyse, main_language, readable
from svodka.workers import SERIAL, Workers

# So many articles tell the main language of a large input.
_LANGUAGE_SAMPLE = 2000


@dataclass(frozen=True, slots=True)
class SignificantFragment:
    """A sentence that puts an article under `rubric`: `text` is `article.<field>[start:end]`."""

    rubric: str
    field: Literal["title", "text"]
    start: int
    end: int
    text: str
    # The words that matched, as written.
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Classified:
    id: str
    # Best first, each with its score.
    rubrics: list[str]
    scores: list[float]
    fragments: list[SignificantFragment]
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class RubricScore:
    # None in the first row, which is for all rubrics: its last three figures are their means.
    rubric: str | None
    articles: int
    # The share of these articles whose best rubric is a right one or is nested in a right one.
    accuracy: float
    # These count every rubric that an article gets.
    precision: float
    recall: float
    f1: float


def classify(
    inputs: Inputs,
    *,
    rubrics: Rubrics = None,
    examples: Inputs = None,
    language: Language | None = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[Options],
) -> Rows[Classified]:
    """File articles under the user's `rubrics` and those of `examples`, or else the built-in ones.

    `language` names the built-in rubrics; by default it is that of most articles.
    """
    site = Site(options, cluster, work_dir)
    own = _own_rubrics(rubrics, examples, language, options, site.reading.report)
    read = read_or_spool(inputs, site)
    if isinstance(read, Spooled):
        return _sharded(read, own, language)
    given = analyse_all(read, options)
    rubric_set = own or general_rubrics(language or main_language(given.corpus))
    return given.in_input_order(
        _classified(given.corpus, given.articles, rubric_set, given.workers)
    )


def _own_rubrics(
    rubrics: Rubrics, examples: Inputs, language: Language | None, options: Options, report: Report
) -> RubricSet | None:
    if language is not None:
        check_choice("language", language, NAMES)
    return load_rubrics(rubrics, examples, options, report)


def _sharded(given: Spooled, own: RubricSet | None, language: Language | None) -> Rows[Classified]:
    from svodka.scale.records import unpack
    from svodka.scale.shards import Stage

    spool = given.spool
    sample = spool.articles(np.arange(0, len(spool), len(spool) // _LANGUAGE_SAMPLE + 1))
    rubric_set = own or general_rubrics(
        language or main_language(analyse(sample, morphology=False))
    )
    with given.run("classify", rubric_set) as run:
        stage = Stage("Filing articles", partial(_file_shard, rubric_set), reads_articles=True)
        notes = run.notes(run.in_pieces(stage, np.arange(len(spool))))

    def rows(numbers: Ints, articles: list[Article]) -> Iterator[Classified]:
        for article, note in zip(articles, notes.take(numbers), strict=True):
            names, scores, quoted = unpack(note)
            fragments = [SignificantFragment(**f | {"words": tuple(f["words"])}) for f in quoted]
            yield Classified(article.id, names, scores, fragments, article)

    return given.rows(rows)


def _file_shard(rubric_set: RubricSet, corpus: Corpus, articles: list[Article]) -> dict[str, Any]:
    from svodka.scale.records import pack
    from svodka.scale.runner import as_notes

    rows = _classified(corpus, articles, rubric_set, SERIAL)
    return as_notes([pack((row.rubrics, row.scores, row.fragments)) for row in rows])


def _classified(
    corpus: Corpus, articles: list[Article], rubric_set: RubricSet, workers: Workers
) -> list[Classified]:
    filing = file_articles(corpus, articles, rubric_set, workers, file_all=True)
    labels = rubric_set.labels
    ranked = filing.ranked(filing.scores)
    pairs = list(zip(owners(ranked.indptr).tolist(), ranked.indices.tolist(), strict=True))
    names = [labels[rubric] for _, rubric in pairs]
    scores = ranked.data.astype(float).round(3).tolist()
    fragments = [
        [_quote(corpus, articles, article, labels[rubric], fragment) for fragment in found]
        for (article, rubric), found in zip(pairs, filing.fragments(pairs), strict=True)
    ]
    rows = []
    for article, (begin, end) in zip(articles, pairwise(ranked.indptr.tolist()), strict=True):
        quoted = [fragment for found in fragments[begin:end] for fragment in found]
        rows.append(Classified(article.id, names[begin:end], scores[begin:end], quoted, article))
    return rows


def evaluate_rubrics(
    inputs: Inputs,
    *,
    rubrics: Rubrics = None,
    examples: Inputs = None,
    language: Language | None = None,
    **options: Unpack[Options],
) -> Rows[RubricScore]:
    """Classify, and compare the result with the articles' own `rubric` field."""
    notes = Report()
    own = _own_rubrics(rubrics, examples, language, options, notes)
    analysed = read_and_analyse(inputs, options)
    analysed.report.add(notes)
    corpus = analysed.corpus
    rubric_set = own or general_rubrics(language or main_language(corpus))
    filing = file_articles(corpus, analysed.articles, rubric_set, analysed.workers, file_all=True)
    true, scored = _true_rubrics(analysed, rubric_set)
    found = filing.scores[scored].toarray() > 0
    right, best = np.zeros(len(true), bool), filing.best(np.arange(len(scored)))[scored]
    parents = np.array([*(rubric.parent for rubric in rubric_set.rubrics), -1])
    while (best >= 0).any():
        right |= (best >= 0) & true[np.arange(len(true)), best]
        best = parents[best]
    rows = []
    for label, is_true, is_found in zip(rubric_set.labels, true.T, found.T, strict=True):
        if is_true.any():
            scores = decision_scores(is_true, is_found)
            rows.append(
                RubricScore(label, int(is_true.sum()), float(right[is_true].mean()), *scores)
            )
    means = np.mean([(row.precision, row.recall, row.f1) for row in rows], axis=0).tolist()
    return Rows([RubricScore(None, len(true), float(right.mean()), *means), *rows], analysed.report)


def _true_rubrics(analysed: Analysed, rubric_set: RubricSet) -> tuple[Bools, Bools]:
    """The rubrics of the articles that can be scored, and which articles those are."""
    positions = rubric_set.positions
    if rubric_set.built_in:
        positions = {name_key(n): at for names in NAMES.values() for at, n in enumerate(names)}
    true, unknown = np.zeros((len(analysed.articles), len(rubric_set.rubrics)), bool), set()
    for row, article in enumerate(analysed.articles):
        for label in labels_of(article):
            if name_key(label) not in positions:
                unknown.add(label)
            rubric = positions.get(name_key(label), -1)
            while rubric >= 0:
                true[row, rubric], rubric = True, rubric_set.rubrics[rubric].parent
    if unknown:
        shown = ", ".join(sorted(unknown)[:10])
        analysed.report.warn(f"these labels name no rubric and are not scored: {shown}")
    scored = true.sum(axis=1) > 0
    if rubric_set.examples:
        taught = set(
            zip(rubric_set.examples.corpus.titles, rubric_set.examples.corpus.texts, strict=True)
        )
        texts = zip(analysed.corpus.titles, analysed.corpus.texts, strict=True)
        seen = np.array([text in taught for text in texts], bool)
        if seen.any():
            analysed.report.warn(
                f"articles that are also examples, and so not scored: {seen.sum():,}"
            )
        scored &= ~seen
    if not scored.any():
        raise InputError(
            "nothing to score: apart from the examples, no article has a field named rubric with "
            f"one of these names: {', '.join(rubric_set.labels[:20])}"
        )
    return true[scored], scored


def _quote(
    corpus: Corpus, articles: list[Article], article: int, rubric: str, found: Fragment
) -> SignificantFragment:
    given = articles[article]
    in_title = corpus.sentence_in_title[found.sentence]
    masked = corpus.titles[article] if in_title else corpus.texts[article]
    start, end = corpus.sentence_spans[found.sentence].tolist()
    span = corpus.token_spans.item
    words = [
        readable(masked[span(first, 0) : span(last - 1, 1)]) for first, last in found.token_ranges
    ]
    text = (given.title if in_title else given.text)[start:end]
    return SignificantFragment(
        rubric, "title" if in_title else "text", start, end, text, tuple(words)
    )
