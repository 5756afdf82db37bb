"""The verb `stories`."""

from dataclasses import replace
from os import PathLike
from typing import Unpack

import numpy as np

from svodka.compose import grouping
from svodka.compose.grouping import DEFAULT_METHOD, GroupingSettings
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.options import READING_HELP, SCALE_HELP, Inputs, Options, with_help
from svodka.pipeline.analysis import analyse_all
from svodka.pipeline.continuation import continue_stories
from svodka.pipeline.rows import KeptProfiles, StoryRow, story_columns
from svodka.results import Rows, as_rows
from svodka.scale.inputs import Folder, LargeRun, Spooled, read_or_spool
from svodka.stages.stories import (
    DEFAULT_GRANULARITY,
)
from svodka.stages.stories.explanation import shared_words


@with_help(SCALE_HELP, READING_HELP)
def stories(
    inputs: Inputs,
    *,
    method: str = DEFAULT_METHOD,
    granularity: float = DEFAULT_GRANULARITY,
    model: str | PathLike[str] | None = None,
    storyline_model: str | PathLike[str] | None = None,
    previous: Inputs = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[Options],
) -> Rows[StoryRow]:
    """Group articles into stories, one for each event, and stories into storylines.

    Returns a row for each article, with its `story`, `confidence`, `partner` and `why`, and its
    `storyline`.

    Args:
        inputs: Files, folders, URLs, texts, dicts, articles or a frame.
        method: "default", or the published "two-stage" or a part of it.
        granularity: From 0, for the narrowest events, to 1, for running stories.
        model: A file made by `train("stories", ...)`.
        storyline_model: A file made by `train("storylines", ...)`.
        previous: An earlier result, as rows, a frame or a saved table, or a list of them. Its
            articles keep their story and storyline, and new ones join those or start their own.
    """
    settings = GroupingSettings.from_options(method, granularity, model, storyline_model)
    if previous is not None:
        if cluster:
            raise UsageError(Message("library.previous_on_cluster"))
        return continue_stories(inputs, previous, settings, options)
    read = read_or_spool(inputs, LargeRun(options, cluster, work_dir))
    if isinstance(read, Spooled):
        from svodka.scale.stories import sharded_stories

        return sharded_stories(read, settings)
    given = analyse_all(read, options)
    found = grouping.group(given.corpus, settings, given.workers).stories
    ids, numbers = given.ids, np.arange(len(given.articles))
    with given.workers.beside(lambda: shared_words(given.corpus, found.partners)) as words:
        linked = grouping.link_storylines(given.corpus, found.labels, ids, settings, given.workers)
    columns = story_columns(found, linked, ids, numbers, words.result())
    rows = given.in_input_order(as_rows(StoryRow, columns, given.articles))
    return replace(rows, profiles=KeptProfiles.of(linked.profiles, ids))
