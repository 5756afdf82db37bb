"""The articles that the general rubrics learn from, each with the rubrics that it may have."""

import re
import tomllib
import zlib
from dataclasses import dataclass
from pathlib import Path

from svodka import Article
from training.term_models import read_labels, read_openings, read_set

LISTS = Path(__file__).parent / "rubric_data"

# Never bulk/ru_news or bulk/en_reuters, which hold kept-back texts.
# RIA's and the BBC's sections are kept for scoring.
RUSSIAN_SETS = (
    "rubrics/ru_lenta_headlines",
    "rubrics/ru_bsnlp",
    "bulk/ru_posts",
    "stories/ru_news",
    "pairs/ru_headlines",
)
ENGLISH_SETS = (
    "bulk/en_news",
    "stories/en_allsides",
    "stories/en_wikinews",
    "stories/en_ecbplus",
    "stories/en_headlines",
    "pairs/en_semeval",
)
_SECTION_FILES = {
    "rubrics/ru_lenta_headlines": "ru_lenta_headlines",
    "rubrics/ru_bsnlp": "ru_bsnlp",
    "bulk/ru_posts": "ru_posts_machine",
    "bulk/en_news": "en_news_machine",
}
_FIRST_SCORING_DAY_OF_POSTS = "2024-12-03"
_SCORING_OUTLETS = re.compile(r"\b(?:риа|ria|bbc)\b", re.IGNORECASE)


@dataclass(frozen=True)
class LabelledArticle:
    dataset: str
    article: Article
    # In Moscow; empty if the article has no date.
    day: str
    # Empty if nothing is known.
    allowed: list[str]
    # Above zero for a label given by a language model that read an opening, and below one if
    # that label is a whole story's.
    share: float

    @property
    def for_scoring(self) -> bool:
        """Whether no training sees it: the last days of posts, and a fifth of the other sources."""
        source = self.article.source or ""
        if self.dataset == "bulk/ru_posts":
            return self.day >= _FIRST_SCORING_DAY_OF_POSTS
        if _SCORING_OUTLETS.search(source):
            return True
        return "lenta" not in source.lower() and zlib.crc32(source.lower().encode()) % 5 == 1


def read_list(name: str) -> dict:
    return tomllib.loads((LISTS / f"{name}.toml").read_text(encoding="utf-8"))


def labelled_articles(data: Path, datasets: tuple[str, ...]) -> list[LabelledArticle]:
    sections, read = read_list("sections"), _read_by_model()
    found = []
    for dataset in datasets:
        by_section = {}
        if name := _SECTION_FILES.get(dataset):
            rows = read_set(data, f"rubrics/{name}").values()
            by_section = {row["id"]: sections[name].get(row["rubric"]) for row in rows}
        for id_, row in read_set(data, dataset).items():
            folders = row.get("url", "").lower().split("/")[3:-1]
            by_url = next((sections["url"][f] for f in folders if f in sections["url"]), [])
            own, share = read.get(id_, (None, 0))
            allowed = own or by_section.get(id_) or by_url
            found.append(LabelledArticle(dataset, row["article"], row["day"], allowed, share))
    return found


def _read_by_model() -> dict[str, tuple[list[str], float]]:
    """By id: the rubrics that a language model gave, and the article's share in that label."""
    read = {row["id"]: ([row["rubric"]], 1.0) for row in read_labels(LISTS / "model_labelled.csv")}
    for row in read_openings():
        if row["kind"] != "filler":
            rubrics = [name for name in (row["rubric"], row["also"]) if name]
            read[row["id"]] = rubrics or ["none"], row["share"]
    return read
