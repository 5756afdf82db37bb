"""The verbs `reprints` and `repeats`."""

from typing import Unpack

import numpy as np

from svodka.compose.copying import trace_copying
from svodka.compose.repeats import SHORTEST_REPEAT, Repeat, find_repeats
from svodka.options import READING_HELP, SCALE_HELP, Inputs, Options, with_help
from svodka.pipeline.analysis import analyse_all, read_and_analyse
from svodka.pipeline.rows import ReprintRow, reprint_columns
from svodka.results import Rows, as_rows
from svodka.scale.inputs import Folder, LargeRun, Spooled, read_or_spool
from svodka.stages.reprints import DEFAULT_METHOD, check_method, find_copies


@with_help(SCALE_HELP, READING_HELP)
def reprints(
    inputs: Inputs,
    *,
    method: str = DEFAULT_METHOD,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[Options],
) -> Rows[ReprintRow]:
    """Find exact, edited, trimmed and wrapped copies of the same text.

    Returns a row for each article, with the id of its `original` and, for a copy, the `overlap`,
    `lag_hours` and `direction_known`. A correction is no copy.

    Args:
        inputs: Files, folders, URLs, texts, dicts, articles or a frame.
        method: "overlap", or a textbook method such as "shingles" or "simhash".
    """
    check_method(method)
    read = read_or_spool(inputs, LargeRun(options, cluster, work_dir))
    if isinstance(read, Spooled):
        from svodka.scale.reprints import sharded_reprints

        return sharded_reprints(read, method)
    given = analyse_all(read, options, morphology=method != DEFAULT_METHOD)
    originals = find_copies(given.corpus, method=method, workers=given.workers)
    articles = given.articles
    found = trace_copying(originals, lambda at: ([articles[n] for n in at], given.corpus.take(at)))
    columns = reprint_columns(found, given.ids, np.arange(len(articles)))
    return given.in_input_order(as_rows(ReprintRow, columns, articles))


@with_help(READING_HELP)
def repeats(
    inputs: Inputs, *, min_words: int = SHORTEST_REPEAT, **options: Unpack[Options]
) -> Rows[Repeat]:
    """Find the passages that two or more texts share word for word.

    Returns a row for each passage, the most repeated first, with its `occurrences`.

    Args:
        inputs: Files, folders, URLs, texts, dicts, articles or a frame.
        min_words: The length of the shortest passage.
    """
    given = read_and_analyse(inputs, options)
    return Rows(find_repeats(given.corpus, given.ids, min_words), given.report)
