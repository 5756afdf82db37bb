"""The mentions in an input on disk, and the report on them.

Shards find the articles that have an object's name. Only those are grouped, and read in batches.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, tzinfo
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.codec import decode, encode
from svodka.compose.grouping import Groups
from svodka.compose.notices import MarkedTexts
from svodka.compose.outlets import Outlet
from svodka.compose.report.assembly import (
    ARTICLES_FOR_LANGUAGE,
    Findings,
    Material,
    assemble_report,
    periods_of,
)
from svodka.compose.report.mentions import describe_mentions, mentions_in
from svodka.compose.report.periods import choose_period, in_bounds, latest_time
from svodka.compose.report.scanning import naming_articles, of_both_periods, with_background
from svodka.compose.report.values import Mention, MentionReport
from svodka.compose.settings import Settings
from svodka.messages import Message
from svodka.model import Article
from svodka.scale.batches import Batch, GroupedPart, Surroundings
from svodka.scale.inputs import Spooled
from svodka.scale.reprints import find_originals
from svodka.scale.runner import Arrays, as_value
from svodka.scale.shards import Shard, ShardedRun, Stage
from svodka.scale.stories import find_groups
from svodka.scale.survey import Survey, as_markers, markers_in, search_for_markers, timeless
from svodka.stages.mentions import Watchlist, find_mentions
from svodka.text import Corpus, analyse, chronological


def sharded_mentions(given: Spooled, watchlist: Watchlist, settings: Settings) -> list[Mention]:
    """The mentions in the settings' period, not grouped."""
    with given.run("mentions", watchlist, timeless(settings)) as run:
        survey = Survey.of(run, settings, given.large_run.reading.report)
        wanted = in_bounds(survey.facts["moment"], settings.since, settings.until)
        named, _ = _search(run, wanted & ~survey.blocked, watchlist)
        whole = Surroundings(given.spool, survey, [])
        shards = run.map(
            Message("mentions.finding"),
            partial(_describe, watchlist),
            run.pieces(named),
            lambda own: (survey.outlets_of(own), whole.with_witnesses(own)),
        )
        return _mentions(run, shards)


def sharded_report(
    given: Spooled, watchlist: Watchlist, settings: Settings, releases: Sequence[Article]
) -> MentionReport:
    """The report on the period that the settings ask for."""
    spool, now = given.spool, datetime.now(settings.timezone)
    with given.run("report", watchlist, timeless(settings), releases) as run:
        survey = Survey.of(run, settings, given.large_run.reading.report)
        times = survey.facts["moment"]
        period = choose_period(settings.since, settings.until, now, latest_time(times, now))
        is_current, is_previous = periods_of(times, times, period)
        wanted = (is_current | is_previous) & ~survey.blocked
        named, shards = _search(run, wanted, watchlist)
        shards += search_for_markers(run, np.flatnonzero(~wanted))
        whole = Surroundings(spool, survey, spool.articles(markers_in(shards)))

        chosen = with_background(named, np.flatnonzero(wanted & is_current))
        run, is_earlier = run.take(chosen), is_previous[chosen]
        part = GroupedPart(whole, chosen, _group(run, is_earlier, settings))
        shards = run.map(
            Message("mentions.finding"),
            partial(_examine, watchlist, releases, settings.timezone),
            part.cut(np.arange(len(chosen))),
            lambda own: (part.batch(own, footers=True), is_earlier[own]),
        )
        findings = _added_up(list(_read(run, shards, partial(decode, Findings))))
    latest = spool.articles(np.arange(len(spool))[-ARTICLES_FOR_LANGUAGE:])
    material = Material([*whole.markers, *latest], times, releases=releases)
    return assemble_report(findings, whole.notices, material, period, watchlist, settings)


def placed_mentions(
    run: ShardedRun, part: GroupedPart, articles: Ints, watchlist: Watchlist
) -> list[Mention]:
    """The mentions in some of a digest's articles, with their stories."""
    shards = run.map(
        Message("mentions.finding"),
        partial(_place, watchlist),
        part.cut(articles),
        lambda own: (part.batch(own, footers=True),),
    )
    return _mentions(run, shards)


def _search(run: ShardedRun, wanted: Bools, watchlist: Watchlist) -> tuple[Ints, list[Shard]]:
    """The wanted articles that may name an object, and the shards, which also hold markers."""
    stage = Stage(Message("scale.searching"), partial(_match, watchlist), reads_articles=True)
    shards = run.in_pieces(stage, np.flatnonzero(wanted))
    named = [articles[done["named"]] for articles, done in shards]
    return np.concatenate([np.zeros(0, np.int64), *named]), shards


def _group(run: ShardedRun, is_earlier: Bools, settings: Settings) -> Groups:
    earlier, later = np.flatnonzero(is_earlier), np.flatnonzero(~is_earlier)
    originals = find_originals(run.take(earlier)) if len(earlier) else earlier
    groups = Groups(later, later, np.ones(0), np.zeros(0, bool))
    if len(later):
        groups, _ = find_groups(run.take(later), settings.grouping)
    return of_both_periods(is_earlier, originals, groups)


def _match(watchlist: Watchlist, corpus: Corpus, articles: list[Article]) -> Arrays:
    named = naming_articles(corpus, articles, watchlist)
    return {"named": named} | as_markers(MarkedTexts.of(corpus, articles))


def _describe(
    watchlist: Watchlist, articles: list[Article], outlets: list[Outlet], others: list[Article]
) -> Arrays:
    corpus = analyse(articles)
    found = find_mentions(corpus, articles, watchlist.objects, others)
    mentions = describe_mentions(found, corpus, articles, outlets, watchlist)
    return as_value("found", list(map(encode, mentions)))


def _place(watchlist: Watchlist, articles: list[Article], batch: Batch) -> Arrays:
    _, mentions = mentions_in(batch.selection(analyse(articles), articles, None), watchlist)
    return as_value("found", list(map(encode, mentions)))


def _examine(
    watchlist: Watchlist,
    releases: Sequence[Article],
    zone: tzinfo,
    articles: list[Article],
    batch: Batch,
    is_earlier: Bools,
) -> Arrays:
    selection = batch.selection(analyse(articles), articles, None)
    found, mentions = mentions_in(selection, watchlist)
    findings = Findings.of(selection, found, mentions, is_earlier, releases, zone)
    return as_value("found", encode(findings))


def _read(
    run: ShardedRun, shards: list[Shard], build: Callable[[Any, dict[str, Article]], Any]
) -> Iterator[Any]:
    """What `build` makes of each shard's result and its articles by id."""
    for articles, done in shards:
        yield build(done.value("found"), {a.id: a for a in run.spool.articles(articles)})


def _mentions(run: ShardedRun, shards: list[Shard]) -> list[Mention]:
    parts = _read(run, shards, lambda found, known: [decode(Mention, m, known) for m in found])
    return _in_time_order(list(chain.from_iterable(parts)))


def _in_time_order(mentions: list[Mention]) -> list[Mention]:
    return [mentions[at] for at in chronological([mention.article for mention in mentions])]


def _added_up(parts: list[Findings]) -> Findings:
    alongside: dict[str, tuple[tuple[str, str], ...]] = defaultdict(tuple)
    languages: Counter[Any] = Counter()
    for part in parts:
        languages[part.language] += len(part.mentions) + len(part.previous)
        for name, pairs in part.alongside.items():
            alongside[name] += pairs
    return Findings(
        tuple(_in_time_order([mention for part in parts for mention in part.mentions])),
        tuple(_in_time_order([mention for part in parts for mention in part.previous])),
        alongside,
        tuple(carried for part in parts for carried in part.carried),
        max(languages, key=languages.__getitem__, default=None),
    )
