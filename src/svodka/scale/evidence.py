"""What a digest needs of each article, judged in its shard and gathered for the whole input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from svodka.arrays import Bools, Ints, numbered
from svodka.compose.choice import Evidence
from svodka.compose.grouping import Groups
from svodka.compose.headlines import LEAST_MERIT
from svodka.compose.overview import charted_mentions, ranked_entities
from svodka.compose.plan import rubrics_for
from svodka.compose.report.scanning import naming_articles
from svodka.compose.selection import Findings
from svodka.compose.settings import Settings
from svodka.model import Article, Language
from svodka.scale.blocks import as_term_vectors
from svodka.scale.runner import Arrays, Done, as_matrix, as_value
from svodka.scale.shards import Shard
from svodka.scale.survey import Survey, as_markers
from svodka.similarity.vectors import count_matrix
from svodka.stages.importance import Graded, grade_articles
from svodka.stages.junk import Verdicts
from svodka.stages.rubrics import file_articles
from svodka.text import Corpus, find_names, main_language

# A name in the chart is among this many commonest of the shards that it is counted in.
_NAMES_OF_SHARD = 100


def judge(settings: Settings, corpus: Corpus, articles: list[Article]) -> Arrays:
    """Judge each article of a shard by itself."""
    language, everyone = main_language(corpus), np.arange(len(corpus))
    found = Findings(corpus, articles, [])
    junk, graded = found.junk, grade_articles(corpus)
    filing = file_articles(corpus, articles, rubrics_for(settings, language))
    watchlist = settings.watchlist
    named = naming_articles(corpus, articles, watchlist) if watchlist else everyone[:0]
    return {
        "figures": graded.figures,
        "kinds": junk.kinds,
        "junk": junk.probabilities,
        "filler": junk.filler,
        "states_fact": found.roles.headline_choice.merits >= LEAST_MERIT,
        "labelled": np.isin(everyone, list(junk.labels)),
        "names_object": np.isin(everyone, named),
        **as_term_vectors("openings", graded.openings(everyone), corpus),
        **as_matrix("rubrics", filing.scores),
        **as_value("language", language),
        **as_markers(found.marked),
        **_commonest_names(corpus),
    }


def _commonest_names(corpus: Corpus) -> Arrays:
    names = find_names(corpus)
    chosen = charted_mentions(names)
    columns: dict[str, int] = {}
    column_of = np.full(names.entities.max(initial=-1) + 1, -1)
    for entity, name, _ in islice(ranked_entities(names, chosen), _NAMES_OF_SHARD):
        column_of[entity] = columns.setdefault(name, len(columns))
    chosen &= column_of[names.entities] >= 0
    articles, shape = corpus.token_articles[names.begins[chosen]], (len(corpus), len(columns))
    mentions = count_matrix(articles, column_of[names.entities[chosen]], shape)
    return as_value("names", list(columns)) | as_matrix("mentions", mentions, bool)


@dataclass(frozen=True)
class Judged:
    """The judged shards of some articles. Each article is taken from the first that has it."""

    size: int
    shards: list[Shard]

    @cached_property
    def _homes(self) -> Ints:
        homes = np.zeros(self.size, np.int32)
        for number, (articles, _) in reversed(list(enumerate(self.shards))):
            homes[articles] = number
        return homes

    def _rows(self, chosen: Bools | None = None) -> Iterator[tuple[Done, Ints, Ints]]:
        """Each shard's result, its own rows of the chosen articles, and those articles."""
        for number, (articles, done) in enumerate(self.shards):
            is_own = self._homes[articles] == number
            rows = np.flatnonzero(is_own if chosen is None else is_own & chosen[articles])
            yield done, rows, articles[rows]

    def column(self, name: str) -> Any:
        """An array with an entry for each article."""
        values = np.zeros(self.size, self.shards[0].done[name].dtype)
        for done, rows, articles in self._rows():
            values[articles] = done[name][rows]
        return values

    def matrix(self, name: str, chosen: Bools | None = None) -> csr_array:
        """A matrix with a row for each of the chosen articles."""
        parts = [(done.matrix(name)[rows], articles) for done, rows, articles in self._rows(chosen)]
        order = np.argsort(np.concatenate([articles for _, articles in parts]))
        return vstack([part for part, _ in parts], format="csr")[order]

    @property
    def language(self) -> Language:
        votes: Counter[Language] = Counter()
        for done, rows, _ in self._rows():
            votes[done.value("language")] += len(rows)
        return "en" if votes["en"] > votes["ru"] else "ru"

    def names(self, counted: Bools) -> list[tuple[str, int]]:
        """The commonest names with the number of counted articles that have each, most first."""
        counts: Counter[str] = Counter()
        for done, rows, _ in self._rows(counted):
            totals = done.matrix("mentions")[rows].sum(axis=0).astype(int).tolist()
            counts.update(dict(zip(done.value("names"), totals, strict=True)))
        return counts.most_common()

    def evidence(self, groups: Groups, survey: Survey) -> Evidence:
        names: dict[str, int] = {}
        numbers = np.array([names.setdefault(outlet.name, len(names)) for outlet in survey.outlets])
        weights, signs = np.array([o.weight for o in survey.outlets]), survey.facts["sign"]
        labels = dict.fromkeys(np.flatnonzero(self.column("labelled")).tolist(), "")
        return Evidence(
            groups,
            numbers[signs],
            weights[signs],
            survey.facts["reach"],
            Verdicts(self.column("kinds"), self.column("junk"), self.column("filler"), labels),
            Graded(self.column("figures"), self._openings),
            self.column("states_fact"),
        )

    def _openings(self, articles: Ints) -> csr_array:
        vectors = self.matrix("openings", np.isin(np.arange(self.size), articles))
        used, columns = numbered(vectors.indices)
        return csr_array((vectors.data, columns, vectors.indptr), (len(articles), len(used)))
