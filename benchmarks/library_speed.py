"""The library's calls on frames: joins, tables, and going on from yesterday.

They are timed within one process, as in a notebook. Today is the last tenth of the rows, and the
joins of `stories` are of the nine tenths before it.
"""

import gc
import statistics
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl
from generate import generate
from harness import arguments, load, print_table

import svodka

# Past this size a call is timed once, and each verb is run on one library's frame.
LARGE = 10_000
EXAMPLES = 200


def timed(runs, call, *values, **options):
    """The call's result, and its median seconds."""
    seconds = []
    for _ in range(runs):
        gc.collect()
        start = time.perf_counter()
        result = call(*values, **options)
        seconds.append(time.perf_counter() - start)
    return result, statistics.median(seconds)


def join_rows(run, verb, table, **options):
    """Yield the rows for joining the verb's result, and return that result."""
    rows, seconds = run(getattr(svodka, verb), table, **options)
    library = "pandas" if isinstance(table, pd.DataFrame) else "Polars"
    name = f"{verb} by a model" if options else verb
    yield f"join, {library}", run(rows.join, table)[1], name, seconds
    if verb == "reprints":
        yield f"join, {library}, reversed", run(rows.join, table[::-1])[1], name, seconds
    return rows


def joins(run, frame):
    polars = pl.from_pandas(frame)
    for verb, tables in {
        "reprints": (frame, polars),
        "classify": (polars, frame),
        "names": (frame, polars),
    }.items():
        for table in tables[: 1 if len(frame) > LARGE else 2]:
            yield from join_rows(run, verb, table)


def going_on(run, frame):
    day = len(frame) // 10
    earlier, yesterday, today = frame[:-day], frame[-2 * day : -day], frame[-day:]
    rows = yield from join_rows(run, "stories", earlier)
    if len(frame) <= LARGE:
        yield from join_rows(run, "stories", pl.from_pandas(earlier))
    alone, reading = run(svodka.stories, today)[1], run(svodka.read, earlier)[1]
    with tempfile.TemporaryDirectory() as folder:
        rows.write(saved := Path(folder, "previous.parquet"))
        for name, previous in (
            ("rows of a tenth", svodka.stories(yesterday)),
            ("rows of nine tenths", rows),
            ("joined frame of nine tenths", rows.join(earlier)),
            ("saved table of nine tenths", saved),
        ):
            seconds = run(svodka.stories, today, previous=previous)[1]
            yield f"previous={name}", seconds, "today alone", alone
    seconds = run(svodka.stories, frame, previous=rows)[1]
    yield "previous=rows, all rows again", seconds, "today alone, reading the rest", alone + reading


def tables(run, frame):
    digest, seconds = run(svodka.digest, frame)
    yield "digest.to_pandas", run(digest.to_pandas)[1], "digest", seconds
    yield "digest.to_polars, storylines", run(digest.to_polars, "storylines")[1], "digest", seconds
    del digest
    grouped = frame.assign(group=frame.title.fillna(frame.text).str[:30])
    yield "story_column", run(svodka.digest, grouped, story_column="group")[1], "digest", seconds
    scoring = run(svodka.evaluate, "stories", grouped, label="group", predicted="group")[1]
    yield "evaluate, predicted", scoring, "digest", seconds


def rubrics(run, frame):
    labelled = frame[:EXAMPLES].assign(rubric=["one", "other"] * (EXAMPLES // 2))
    with tempfile.TemporaryDirectory() as folder:
        training = run(svodka.train, "rubrics", labelled, model := Path(folder, "rubrics.npz"))[1]
        for joining in join_rows(run, "classify", frame, rubrics=model):
            yield "train rubrics", training, *joining[2:]
            yield joining


def measured(parts, frame, runs):
    """Each call's name and seconds, the name and seconds of another, and their ratio."""
    for part in parts:
        for name, seconds, other, others in part(partial(timed, runs), frame):
            yield [f"{len(frame):,}", name, seconds, other, others, seconds / others]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (joins, going_on, tables, rubrics)}
    parser = arguments(__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[2_000, 200_000])
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    warnings.simplefilter("ignore", svodka.SvodkaWarning)
    chosen = [parts[name] for name in given.parts]
    for size in given.sizes:
        frame = pd.DataFrame(load(generate(given.data, size))).sort_values("published")
        # A round that is not kept loads the dictionaries and the models.
        list(measured(chosen, frame[:EXAMPLES], 1))
        rows = measured(chosen, frame, given.runs if size <= LARGE else 1)
        print_table(["Rows", "Call", "Seconds", "Compared with", "Seconds", "Ratio"], rows)
