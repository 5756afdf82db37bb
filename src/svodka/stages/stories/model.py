"""The story model and its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from svodka.errors import InputError
from svodka.learning.network import Network
from svodka.learning.store import SHIPPED, load_model, nest, save_model, unnest
from svodka.stages.stories.rarity import Rarities

MODEL_FILE = SHIPPED / "stories.npz"
_KIND = "stories"
_VERSION = 1
_REQUIRED = {"rarities.keys", "rarities.steps", "articles.weights1", "groups.weights1"}


@dataclass(frozen=True)
class StoryModel:
    rarities: Rarities
    # Whether two articles tell one story, and whether two groups of articles do.
    articles: Network
    groups: Network

    def save(self, path: Path) -> None:
        arrays = nest("rarities", vars(self.rarities))
        arrays |= nest("articles", self.articles.to_arrays())
        arrays |= nest("groups", self.groups.to_arrays())
        save_model(path, _KIND, _VERSION, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_model(path, _KIND, _VERSION)
        if not arrays.keys() >= _REQUIRED:
            raise InputError(f"{path}: the model file is incomplete")
        return cls(
            Rarities(arrays["rarities.keys"], arrays["rarities.steps"]),
            Network.from_arrays(unnest("articles", arrays)),
            Network.from_arrays(unnest("groups", arrays)),
        )


@cache
def shipped_model() -> StoryModel:
    return StoryModel.load(MODEL_FILE)
