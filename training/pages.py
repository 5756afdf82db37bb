"""Training of the models of page kind and text."""

import csv
import gzip
import json
import tarfile
import zlib
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from svodka.learning.store import SHIPPED
from svodka.pages.page_model import LabelledPage, fit_model
from svodka.pages.parsing.layout import Layout, lay_out
from training.page_variants import variants

Row = dict[str, Any]

# The references of fundus are the cleanest; those of wcxb are seldom news.
WEIGHTS = {"fundus": 2.0, "wcxb": 0.6}
RUSSIAN_WEIGHT = 2.0
# Variants are made of so many pages of a site.
VARIED_PAGES = 2


def saved_pages(data: Path) -> list[tuple[Row, bytes]]:
    """Each row of the index with its page."""
    contents = {}
    for path in (data / "pages").glob("*.tar.xz"):
        with tarfile.open(path) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                contents[Path(member.name).stem] = archive.extractfile(member).read()
    with gzip.open(data / "pages" / "index.jsonl.gz") as file:
        return [(row, contents[row["id"]]) for row in map(json.loads, file)]


def labelled(row: Row, content: bytes) -> LabelledPage:
    """The page with the reference text of its data set."""
    text = f"{row.get('lead') or ''}\n{row['text']}" if row.get("text") else ""
    return LabelledPage(lay_out(content), row["kind"] == "article", row["domain"], text)


def training_pages(saved: list[tuple[Row, bytes]]) -> list[LabelledPage]:
    """The pages with their weights and with our own labels, then their variants."""
    pages = [labelled(row, content) for row, content in saved]
    texts = [p.text or own_text(row, p.layout) for (row, _), p in zip(saved, pages, strict=True)]
    sizes = Counter(page.site for page, text in zip(pages, texts, strict=True) if text)
    real, made, varied = [], [], Counter()
    for (row, content), page, text in zip(saved, pages, texts, strict=True):
        weight = WEIGHTS.get(row["set"], 1.0) * (RUSSIAN_WEIGHT if row.get("lang") == "ru" else 1)
        # A site's many pages tell little more than one of them.
        real.append(replace(page, text=text, weight=1.4 * weight * (sizes[page.site] or 1) ** -0.4))
        if varied[page.site] < VARIED_PAGES and (found := variants(real[-1], content)):
            varied[page.site] += 1
            made += found
    return real + made


def own_text(row: Row, layout: Layout) -> str:
    """The text of the blocks that `labels/page_bodies.csv` lists for the page, if any."""
    if row["id"] not in own_labels():
        return ""
    texts = {f"{zlib.crc32(text.encode()) % 2**20:05x}": text for text in layout.blocks.texts}
    return "\n".join(texts[key] for key in own_labels()[row["id"]] if key in texts)


@cache
def own_labels() -> dict[str, list[str]]:
    with (Path(__file__).parent / "labels" / "page_bodies.csv").open(encoding="utf-8") as file:
        return {row["id"]: row["blocks"].split() for row in csv.DictReader(file)}


def rebuild(data: Path) -> None:
    fit_model(training_pages(saved_pages(data)), base=None).save(SHIPPED / "pages.npz")
