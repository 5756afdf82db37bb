"""Turning each group of articles into a Story with its headline, annotation and merged text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from svodka.arrays import Bools, Ints, best_in_groups, starts_of
from svodka.compose.annotations import Highlights, choose_annotations, with_fragment
from svodka.compose.best_article import best_articles, with_factual_leads
from svodka.compose.discrepancies import Figures, disputed_figures, find_discrepancies
from svodka.compose.merging import merge_texts, with_anchors
from svodka.compose.quoting import Quoter
from svodka.compose.repeats import already_printed
from svodka.compose.selection import Selection
from svodka.compose.sentences import SentenceRoles
from svodka.compose.updates import find_updates
from svodka.model import Article, Coverage, Language, Passage
from svodka.stages.reprints.corrections import Correction
from svodka.text import Lang


@dataclass(frozen=True)
class StoryComposer:
    """Chooses what is printed of each story of a selection."""

    selection: Selection
    roles: SentenceRoles
    # The best article of each story.
    best: Ints
    figures: Figures
    # The sentences that add to a story that an edition has carried.
    updates: Bools
    # The articles that have such sentences.
    is_update: Bools

    @classmethod
    def of(cls, selection: Selection, language: Language) -> "StoryComposer":
        corpus, groups = selection.corpus, selection.groups
        roles = selection.findings.roles
        weights = np.array([outlet.weight for outlet in selection.outlets])
        in_language = corpus.languages == (Lang.RUSSIAN if language == "ru" else Lang.ENGLISH)
        figures = disputed_figures(corpus, groups)
        updates = find_updates(corpus, groups, roles)
        is_update = np.bincount(corpus.sentence_articles, updates, len(corpus)) > 0
        outlets = selection.outlet_numbers
        best = best_articles(
            corpus, groups, roles, figures, outlets, weights, in_language, is_update
        )
        return cls(selection, roles, best, figures, updates, is_update)

    @cached_property
    def _corrections(self) -> dict[int, Correction]:
        """The corrections that stories are printed from, by story."""
        groups = self.selection.groups
        return {
            story: found
            for found in groups.corrections
            if self.best[story := int(groups.stories[found.current[0]])] == found.current[0]
            and not groups.in_edition[found.current].any()
        }

    @cached_property
    def _headlines(self) -> Ints:
        """The sentence that heads each article."""
        return with_factual_leads(self.selection.corpus, self.roles, self.best)

    @property
    def has_news(self) -> Bools:
        """The stories that no edition has carried, or that new articles add to or correct."""
        groups = self.selection.groups
        adding = groups.stories[self.is_update]
        has_news = ~groups.continued | (np.bincount(adding, minlength=groups.count) > 0)
        has_news[list(self._corrections)] = True
        return has_news

    def compose(self, stories: Ints, highlights: Highlights) -> Iterator[dict[str, Any]]:
        """The texts of each `Story`. The order of reading decides where background is printed."""
        corpus, groups, roles = self.selection.corpus, self.selection.groups, self.roles
        quoter, notices = Quoter(corpus, self.selection.articles, roles), self.selection.notices
        coverage = self._coverage(quoter, stories)
        is_asked = np.isin(groups.stories, stories)
        rivals = find_discrepancies(corpus, groups, roles, self.figures, is_asked)
        needed = np.array([s for found in rivals.values() for s in chain(*found)], np.int64)
        merged = merge_texts(groups, roles, self.best, needed, self.updates, is_asked)
        chosen = self._without_repeats(merged, stories)

        # A post's first sentence is its headline, unless that had to be cut short.
        cut_short = np.array([bool(c) and "…" in c[0].headline for c in coverage], bool)
        headlines = self._headlines[self.best]
        in_text = ~np.append(corpus.sentence_in_title, True)[headlines]
        headlines = np.where(cut_short & in_text, -1, headlines)
        annotations = choose_annotations(groups, roles, self.best, headlines, chosen)
        texts = self._texts(chosen)

        def with_notices(sentence: int) -> Passage:
            (passage,) = quoter.annotation([sentence])
            texts = [passage.text, *(notice.text for notice in notices.for_sentences([sentence]))]
            return Passage(" ".join(texts), passage.article)

        for story in stories.tolist():
            headline, (quoted, fact) = int(headlines[story]), annotations.get(story, ([], []))
            fragments, corrects = highlights.fragments.get(story, []), None
            if found := self._corrections.get(story):
                # The annotation shows what has changed, however deep in the text that is.
                changed = corpus.token_sentences[found.tokens].tolist()
                fragments = [s for s in changed if s not in quoted and chosen[s]] + fragments
                was_carried = groups.in_edition[list(chain(*found.superseded))].any()
                corrects = None if found.is_update else "edition" if was_carried else "article"
            for fragment in fragments:
                if fragment != headline and not corpus.sentence_in_title[fragment]:
                    quoted = with_fragment(quoted, fragment, headline, roles)
                    break
            annotation = quoter.annotation(quoted, highlights.bold.get(story), headline)
            text = quoter.text(texts[story])
            yield {
                "title": coverage[story][0].headline,
                "coverage": coverage[story],
                "annotation": annotation + notices.for_sentences([headline, *quoted]),
                "text": text + notices.for_sentences([headline, *texts[story]]),
                "corrects": corrects,
                "fact": quoter.annotation(fact) + notices.for_sentences(fact),
                "discrepancies": tuple(
                    tuple(map(with_notices, sentences)) for sentences in rivals.get(story, ())
                ),
            }

    def _coverage(self, quoter: Quoter, stories: Ints) -> list[tuple[Coverage, ...]]:
        """The coverage of each story; it is empty unless the story is one of `stories`."""
        groups, articles = self.selection.groups, self.selection.articles
        is_asked = np.isin(groups.stories, stories)
        due = np.flatnonzero(is_asked & ~groups.in_edition & ~groups.superseded)
        superseded: dict[int, list[Article]] = defaultdict(list)
        for found in groups.corrections:
            # If an edition has carried the current version, the story's best article stands in.
            current = found.current[0]
            holder = self.best[groups.stories[current]] if groups.in_edition[current] else current
            earlier = [at for at in chain(*found.superseded) if not groups.in_edition[at]]
            superseded[int(holder)] += [articles[at] for at in earlier]
        is_original = groups.shown_originals[due] == due
        reprints = defaultdict(list)
        for reprint in due[~is_original].tolist():
            reprints[int(groups.shown_originals[reprint])].append(articles[reprint])
        originals = due[is_original]
        originals = originals[np.argsort(~np.isin(originals, self.best), kind="stable")]
        coverage: list[list[Coverage]] = [[] for _ in range(groups.count)]
        for at, story, sentence, confidence in zip(
            originals.tolist(),
            groups.stories[originals].tolist(),
            self._headlines[originals].tolist(),
            # The last digits depend on the number of BLAS threads.
            groups.confidence[originals].round(3).tolist(),
            strict=True,
        ):
            headline = quoter.headline(at, sentence)
            notices = tuple(
                notice.text for notice in self.selection.notices.for_sentences([sentence])
            )
            if "…" in headline:
                # The sentence's own notice may have been cut off.
                notices = tuple(dict.fromkeys(notices + self.selection.notices.for_label(headline)))
            copies, versions = tuple(reprints.get(at, ())), tuple(superseded.get(at, ()))
            coverage[story].append(
                Coverage(articles[at], headline, copies, confidence, notices, versions)
            )
        return [tuple(entries) for entries in coverage]

    def _without_repeats(self, merged: Bools, stories: Ints) -> Bools:
        """The merged sentences less those that an earlier story prints, its opening excepted."""
        corpus, groups = self.selection.corpus, self.selection.groups
        places = np.full(groups.count, len(stories))
        places[stories] = np.arange(len(stories))
        of_sentence = groups.stories[corpus.sentence_articles]
        chosen = merged & ~already_printed(corpus, merged, places[of_sentence])
        own = np.flatnonzero(merged & (corpus.sentence_articles == self.best[of_sentence]))
        chosen[own[best_in_groups(of_sentence[own], np.zeros(len(own)))]] = True
        anchors = with_anchors(np.flatnonzero(chosen), self.roles)
        chosen[anchors] = merged[anchors]
        return chosen

    def _texts(self, chosen: Bools) -> list[list[int]]:
        corpus, groups = self.selection.corpus, self.selection.groups
        sentences = np.flatnonzero(chosen)
        articles = corpus.sentence_articles[sentences]
        stories = groups.stories[articles]
        ordered = sentences[np.lexsort((articles != self.best[stories], stories))].tolist()
        starts = starts_of(np.bincount(stories, minlength=groups.count)).tolist()
        return [ordered[begin:end] for begin, end in pairwise(starts)]
