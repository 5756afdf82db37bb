"""Classifying a large input, shard by shard."""

from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import orjson

from svodka.arrays import Ints
from svodka.messages import Message
from svodka.model import Article, Language
from svodka.pipeline.classification import Classified, SignificantFragment, classify_articles
from svodka.results import Rows
from svodka.results.frames import Columns
from svodka.scale.inputs import Spooled
from svodka.scale.runner import as_notes
from svodka.scale.shards import Stage
from svodka.stages.rubrics import RubricSet, general_rubrics
from svodka.text import Corpus, analyse, main_language
from svodka.workers import SERIAL

# The main language is detected from a sample of this many articles.
_LANGUAGE_SAMPLE = 2000
# A note has a line of JSON for each of these fields.
_NOTED = ("rubrics", "scores", "fragments")


def sharded_classify(
    given: Spooled, own: RubricSet | None, language: Language | None
) -> Rows[Classified]:
    spool = given.spool
    sample = spool.articles(np.arange(0, len(spool), len(spool) // _LANGUAGE_SAMPLE + 1))
    rubric_set = own or general_rubrics(
        language or main_language(analyse(sample, morphology=False))
    )
    with given.run("classify", rubric_set) as run:
        label = Message("stages.filing_articles")
        stage = Stage(label, partial(_file_shard, rubric_set), reads_articles=True)
        notes = run.notes(run.in_pieces(stage, np.arange(len(spool))))

    def columns(numbers: Ints) -> Columns:
        parts = [note.split(b"\n") for note in notes.take(numbers)]
        ids = [spool.ids[number] for number in numbers.tolist()]
        return {"id": ids} | {name: [row[at] for row in parts] for at, name in enumerate(_NOTED)}

    return given.rows(_row, columns)


def _row(id_: str, rubrics: bytes, scores: bytes, quoted: bytes, article: Article) -> Classified:
    found = orjson.loads(quoted)
    fragments = [SignificantFragment(**f | {"words": tuple(f["words"])}) for f in found]
    return Classified(id_, orjson.loads(rubrics), orjson.loads(scores), fragments, article)


def _file_shard(rubric_set: RubricSet, corpus: Corpus, articles: list[Article]) -> dict[str, Any]:
    rows = classify_articles(corpus, articles, rubric_set, SERIAL)
    return as_notes([b"\n".join(map(orjson.dumps, attrgetter(*_NOTED)(row))) for row in rows])
