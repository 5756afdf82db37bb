"""Training of the default story model."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from svodka.learning.network import Network, fit_network
from svodka.learning.partition_scores import UNLABELLED
from svodka.stages.stories.group_pairs import LEAST_PROMISING
from svodka.stages.stories.story_model import MODEL_FILE, Rarities, StoryModel
from svodka.stages.stories.training import LabelledWindow, StoryLabels, fit_model
from svodka.text import analyse
from training.stories_sets import StorySet, load_pairs, load_set, read_articles, whole_stories
from training.stories_views import views

# Each set's weight: the small ones count for more, and corrections of Svodka's grouping for less.
SETS = {
    "ru_news": 1.0,
    "ru_posts": 1.3,
    "ru_week_early": 1.0,
    "ru_week_late": 1.0,
    "ru_posts_november": 0.5,
    "en_allsides": 1.4,
    "en_ecbplus": 5.0,
    "en_wikinews": 1.2,
}
# Sets of labelled pairs. Headlines that are no paraphrases may still be one story.
PAIRS = {"en_semeval": 1.0, "ru_headlines": 0.15}
_PAIR_DRAWS, _PAIRS_DRAWN = 6, 150
# Many headlines in few, broad stories: a light sample shows what large stories look like.
HEADLINES, HEADLINES_USED, HEADLINES_WEIGHT = "en_headlines", 1_500, 0.1
_SCREEN_EXAMPLES = 300_000
# Texts for the general rarity of words. No Russian one is in a story set.
GENERAL_TEXTS = (
    "bulk/en_news",
    "rubrics/en_bbc",
    "rubrics/ru_bsnlp",
    "rubrics/ru_lenta_headlines",
    "rubrics/ru_ria",
)
# The later posts are labelled, or kept back for scoring.
POSTS_BEFORE = "2024-11-12 21"


@dataclass(frozen=True)
class TrainingSet:
    """The labelled windows of each set, with the fold of each article in each."""

    rarities: Rarities
    windows: dict[str, list[tuple[LabelledWindow, np.ndarray]]]

    @classmethod
    def prepare(cls, data: Path, folds: int = 1) -> "TrainingSet":
        rarities = general_rarities(data)

        def window(given: StorySet, chosen: np.ndarray, weight: float, apart=None):
            truth = StoryLabels(given.stories[chosen], apart)
            labelled = LabelledWindow.of(given.corpus.take(chosen), rarities, truth, weight)
            return labelled, given.folds[chosen]

        windows = {}
        for name, set_weight in (SETS | {HEADLINES: HEADLINES_WEIGHT}).items():
            whole, random = load_set(data, name, folds), np.random.default_rng(0)
            if name == HEADLINES:
                whole = whole.take(whole_stories(whole.stories, HEADLINES_USED, random))
            windows[name] = [
                window(variant, chosen, weight * set_weight)
                for variant, chosen, weight in (views(whole, rarities, random) if whole else ())
            ]
        for name, weight in PAIRS.items():
            (texts, pairs), random = load_pairs(data, name, folds), np.random.default_rng(0)
            draws = (random.permutation(pairs)[:_PAIRS_DRAWN] for _ in range(_PAIR_DRAWS))
            windows[name] = [
                window(texts, np.unique(drawn), weight, texts.stories[drawn]) for drawn in draws
            ]
        return cls(rarities, windows)

    def fit(self, held_out: int | None = None, without: str = "") -> StoryModel:
        """Fit the model, leaving out a set, or every pair that touches the held-out fold."""
        windows = []
        for name, of_set in self.windows.items():
            for window, folds in of_set if name != without else ():
                stories = np.where(folds == held_out, UNLABELLED, window.truth.stories)
                windows.append(replace(window, truth=replace(window.truth, stories=stories)))
        articles = partial(_fit, hidden=32, members=5, penalty=0.55)
        groups = partial(_fit, hidden=24, members=6, penalty=0.7)
        model = fit_model(windows, self.rarities, articles, groups, jitter=1.2)
        return replace(model, screen=fit_screen(windows, model.articles))


def fit_screen(windows: list[LabelledWindow], articles: Network) -> Network:
    """A small network that guesses, from the cheap features, which pairs `articles` favours."""
    features = np.vstack([window.candidates.cheap_features() for window in windows])
    scores = np.concatenate([articles.probabilities(window.features) for window in windows])
    sample = np.random.default_rng(0).permutation(len(scores))[:_SCREEN_EXAMPLES]
    promising = scores[sample] > LEAST_PROMISING
    return fit_network(features[sample], promising, hidden=24, penalty=0.05, epochs=10)


def general_rarities(data: Path) -> Rarities:
    posts = read_articles(data, "bulk/ru_posts")
    articles = [post for post in posts if str(post.published) < POSTS_BEFORE]
    articles += [article for name in GENERAL_TEXTS for article in read_articles(data, name)]
    return Rarities.count(analyse(articles))


def _fit(features: np.ndarray, same: np.ndarray, weights: np.ndarray, **settings) -> Network:
    # Of the light and the plainly unrelated pairs, a weighted sample stands for the rest.
    chance = np.where(same | (features[:, 0] > 0.5), 1, 0.4) * np.minimum(1, 1.5 * weights)
    kept = np.random.default_rng(0).random(len(same)) < chance
    return fit_network(
        features[kept], same[kept], weights=(weights / chance)[kept], epochs=12, **settings
    )


def rebuild(data: Path) -> None:
    TrainingSet.prepare(data).fit().save(MODEL_FILE)
