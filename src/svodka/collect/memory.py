"""What a source remembers between polls. Workspaces store it, so fields keep their meaning."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict


class Channel(TypedDict, total=False):
    """One feed or sitemap, as it was last read."""

    # The headers that make the next request conditional.
    validators: dict[str, str]
    # From the `tag` of each entry to its `version`.
    entries: dict[str, str]
    # When its newest entry was published or, failing that, first seen.
    newest: str


@dataclass
class Memory:
    title: str = ""
    # The address was that of one article, which has been collected.
    single: bool = False
    # By address: the source itself if it is a feed or a sitemap, else those found on its site.
    channels: dict[str, Channel] = field(default_factory=dict)
    # When the site was last searched for feeds.
    searched: str | None = None
    # For the tags of crawled pages: whether the page was navigation. The oldest come first.
    judged: dict[str, bool] = field(default_factory=dict)
    # When a crawl last found an article.
    last_find: str | None = None
    # Leads whose pages are still to be fetched.
    waiting: list[dict[str, Any]] = field(default_factory=list)
    # From a host to the time before which it asked not to be called.
    pauses: dict[str, str] = field(default_factory=dict)

    @classmethod
    def recall(cls, state: Mapping[str, Any]) -> "Memory":
        known = (each.name for each in fields(cls) if each.name in state)
        return cls(**{name: copy.deepcopy(state[name]) for name in known})

    def state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}
