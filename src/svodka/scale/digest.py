"""The digest of an input on disk.

Shards give each article a few figures, and the storylines are chosen from those. Only the chosen
ones are read back and composed; a document needs no more than the counts of the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from svodka.arrays import Ints
from svodka.compose.choice import Choice, choose_storylines
from svodka.compose.digest import TITLES, assemble_digest, top_stories
from svodka.compose.grouping import Groups
from svodka.compose.lazy import LazyNotices, LazyStorylines
from svodka.compose.overview import overview_of
from svodka.compose.plan import rubrics_for
from svodka.compose.report.about_us import about_us_of
from svodka.compose.selection import believable_times
from svodka.compose.settings import Settings
from svodka.messages import Message
from svodka.model import Article, Digest, Reason
from svodka.pipeline.own_columns import group_column
from svodka.query import Matcher, Query
from svodka.readers.columns import carried
from svodka.scale.batches import Batch, GroupedPart, Surroundings
from svodka.scale.composing import Composer, Starting, StoredStorylines
from svodka.scale.evidence import Judged, judge
from svodka.scale.inputs import Spooled
from svodka.scale.mentions import placed_mentions
from svodka.scale.outline import outline
from svodka.scale.runner import Arrays, as_value
from svodka.scale.shards import ShardedRun, Stage
from svodka.scale.sizes import is_large
from svodka.scale.stories import find_groups
from svodka.scale.survey import Survey, markers_in, search_for_markers, timeless
from svodka.stages.rubrics import RubricScores
from svodka.text import Corpus, analyse


def sharded_digest(given: Spooled, settings: Settings, story_column: str | None = None) -> Digest:
    """The digest of an input on disk; with `story_column`, of the user's own stories."""
    reading = given.large_run.reading
    job = "digest", timeless(settings), story_column
    with given.run(*job) as run:
        survey = Survey.of(run, settings, reading.report)
        if story_column is not None:
            grouping = replace(settings.grouping, stories=_own_stories(run, story_column))
            settings = replace(settings, grouping=grouping)
        kept, left_out = _filter(run, survey, settings)
        others = np.delete(np.arange(len(given.spool)), kept)
        markers = given.spool.articles(markers_in(search_for_markers(run, others)))
        whole = Surroundings(given.spool, survey, markers)
        if is_large(int(given.spool.weights[kept].sum())):

            @contextmanager
            def again() -> Iterator[ShardedRun]:
                with given.run(*job, in_use=True) as later:
                    yield later.take(kept)

            digest = _compose(run.take(kept), again, whole, kept, settings)
            left_out |= digest.left_out
            counts = {reason: count for reason, count in left_out.items() if count}
            return replace(digest, left_out=counts)

    # The filters have left no more than memory holds.
    articles, workers = given.spool.articles(kept), reading.workers
    corpus = analyse(articles, workers)
    groups = Groups.find(corpus, [article.id for article in articles], settings.grouping, workers)
    batch = Batch(survey.outlets_of(kept), groups, whole.with_witnesses(kept))
    selection = replace(batch.selection(corpus, articles, settings.query), left_out=left_out)
    return assemble_digest(selection, settings, workers)


def _own_stories(run: ShardedRun, column: str) -> dict[str, str]:
    """The label in that column, by id, of each article that has one."""
    pieces = run.pieces(np.arange(len(run.spool)))
    shards = run.map(Message("scale.reading_column"), partial(_labels, column), pieces)
    found = [labels for _, done in shards if (labels := done.value("labels")) is not None]
    if not found:
        # It raises the error that lists the columns.
        group_column(run.spool.articles(pieces[0]), column)
    return {id_: label for labels in found for id_, label in labels.items()}


def _labels(column: str, articles: list[Article]) -> Arrays:
    if all(carried(article, column) is None for article in articles):
        return as_value("labels", None)
    labels = zip(articles, group_column(articles, column), strict=True)
    return as_value("labels", {article.id: label for article, label in labels if label})


def _filter(run: ShardedRun, survey: Survey, settings: Settings) -> tuple[Ints, dict[Reason, int]]:
    """The articles that pass the user's filters, and the counts of the others."""
    in_period = survey.facts["in_period"]
    left_out: dict[Reason, int] = {
        "period": int((~in_period).sum()),
        "blocked": int((in_period & survey.blocked).sum()),
    }
    kept = np.flatnonzero(in_period & ~survey.blocked)
    if settings.query:
        match = partial(_match, settings.query)
        shards = run.in_pieces(Stage(Message("scale.searching"), match, reads_articles=True), kept)
        matching = np.concatenate([kept[:0], *(own[done["matching"]] for own, done in shards)])
        left_out["query"], kept = len(kept) - len(matching), matching
    return kept, left_out


def _match(query: Query, corpus: Corpus, articles: list[Article]) -> Arrays:
    return {"matching": Matcher(corpus, articles).match(query).articles}


def _compose(
    run: ShardedRun, again: Starting, whole: Surroundings, kept: Ints, settings: Settings
) -> Digest:
    """The digest of the `kept` articles, over which `run` goes, as do the runs from `again`."""
    workers, survey = run.runner.workers, whole.survey.take(kept)
    # The user's own stories are many, and of no use to a worker.
    plain = replace(settings, grouping=replace(settings.grouping, stories=None))
    groups, shards = find_groups(run, settings.grouping, partial(judge, plain))
    whole = replace(whole, markers=run.spool.articles(markers_in(shards)) + whole.markers)
    part, judged = GroupedPart(whole, kept, groups), Judged(len(kept), shards)

    workers.report_progress(Message("scale.choosing"), 0, 1)
    language = settings.language or judged.language
    rubric_set = rubrics_for(settings, language)
    scores = RubricScores(rubric_set.rubrics, judged.matrix("rubrics"))
    is_auto, has_news = settings.rubrics == "auto", np.ones(groups.count, bool)
    evidence = judged.evidence(groups, survey)
    choice = choose_storylines(evidence, has_news, rubric_set, None if is_auto else scores, plain)
    filed = scores.best(part.storylines) if is_auto else choice.filed
    del evidence, scores
    workers.report_progress(Message("scale.choosing"), 1, 1)

    composer, numbers = Composer(part, choice, plain, language), np.flatnonzero(choice.shown)
    composed = composer.compose(run, numbers, Message("digest.composing"))
    shown = dict(zip(numbers.tolist(), composer.read(composed, numbers), strict=True))
    plans, subheadings = outline(composer, shown, filed, workers)
    for storyline, subheading in subheadings.items():
        lead, *rest = shown[storyline]
        shown[storyline] = replace(lead, subheading=subheading), *rest
    stored = StoredStorylines(composer, shown, composed.notices, again)
    sizes = np.bincount(groups.stories)
    lazy = LazyStorylines(stored.read, choice.shown, groups.storylines, sizes, choice.kinds)

    digest = Digest(
        settings.title or TITLES[language],
        language,
        tuple(map(lazy.section, plans)),
        top=top_stories([shown[storyline][0] for storyline in choice.contenders.tolist()]),
        timezone=settings.timezone,
        detail=settings.detail,
        notices=LazyNotices(stored.notices),
    )
    if settings.watchlist:
        named = np.flatnonzero(judged.column("names_object"))
        mentions = placed_mentions(run, part, named, settings.watchlist)
        digest = replace(digest, about_us=about_us_of(mentions, settings.watchlist, whole.notices))
    digest = _with_counts(digest, part, choice, judged)
    labels = [*(plan.title for plan in plans), *subheadings.values()]
    labels += [name for name, _ in (*digest.overview.names, *digest.overview.outlets)]
    notices = {label: texts for label in labels if (texts := whole.notices.for_label(label))}
    return replace(digest, name_notices=notices)


def _with_counts(digest: Digest, part: GroupedPart, choice: Choice, judged: Judged) -> Digest:
    spool, survey = part.whole.spool, part.whole.survey
    is_held = np.isin(part.storylines, choice.placed)
    dated = part.numbers[is_held & ~np.isnan(believable_times(spool.times[part.numbers]))]
    outlets = [outlet.name for outlet in survey.outlets_of(part.numbers[is_held])]
    ends = [article.published for article in spool.articles(np.append(dated[:1], dated[-1:]))]
    facts, names = survey.facts[dated], judged.names(is_held)
    return replace(
        digest,
        period=cast(Any, tuple(ends) or None),
        outlets=len(set(outlets) - {""}),
        overview=overview_of(facts["moment"], facts["has_time"], digest.timezone, outlets, names),
        left_out={"no_rubric": int((~is_held).sum())},
    )
