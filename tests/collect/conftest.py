"""Polls that can reach nothing but the tests' own loopback servers."""

import json
from datetime import UTC, datetime

import pytest

from svodka.collect import Limits, Source, World, poll


class Collector:
    """Keeps states and articles between polls, as a workspace does."""

    def __init__(self):
        self.now = datetime(2026, 10, 5, 12, tzinfo=UTC)
        self.states = {}
        self.articles = {}
        self.marks = {}
        self.looked_up = []
        self.world = {}

    def resolve(self, host):
        self.looked_up.append(host)
        if not host.endswith(".test"):
            raise OSError("no such host")
        return ["127.0.0.1"]

    def poll(self, url, **limits):
        return self.poll_all([url], **limits)[0]

    def poll_all(self, urls, **limits):
        results = poll(
            [Source(url, state=self.states.get(url, {})) for url in urls],
            is_stored=self.articles.__contains__,
            limits=Limits(**{"rate": 10_000, "deadline": 10} | limits),
            world=World(**{"clock": lambda: self.now, "resolve": self.resolve} | self.world),
        )
        for polled in results:
            self.states[polled.source.url] = json.loads(json.dumps(polled.state))
            for found in polled.found:
                self._store(found)
        return results

    def prune(self):
        self.articles.clear()
        self.marks.clear()

    @property
    def titles(self):
        return sorted(article.title for article in self.articles.values())

    def _store(self, found):
        keys = [key for key, marks in self.marks.items() if key == found.key or marks & found.marks]
        article = found.article
        if earlier := found.earlier_key(keys):
            article = found.revise(self.articles.pop(earlier))
            del self.marks[earlier]
        self.articles[found.key], self.marks[found.key] = article, found.marks


@pytest.fixture
def collector():
    return Collector()
