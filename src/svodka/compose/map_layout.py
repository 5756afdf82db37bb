"""What the map of a digest shows and where: an island for each section, a circle for each story."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, owners, starts_of
from svodka.compose.selection import Selection
from svodka.model import Digest, Story
from svodka.similarity.vectors import group_sums, unit_rows
from svodka.stages.ordering import cut_into_themes, key_phrases, thematic_order
from svodka.stages.ordering.plane import Points, pack, scatter
from svodka.stages.ordering.similarities import theme_vectors
from svodka.text import Corpus, analyse, chronological

FEW_STORIES, MOST_STORIES = 60, 10_000
# The width of the map in its own units, which are pixels on a laptop.
WIDTH = 1100

_STRETCH = 1.5
# Room for the title of the topmost island.
_HEADROOM = 24
# Against the circle of a story of one article.
_LARGEST_RADIUS = 7.0
_STORIES_PER_THEME = 12
_MATRIX_CELLS = 240


@dataclass(frozen=True)
class Circle:
    story: Story
    articles: int
    centre: complex
    radius: float


@dataclass(frozen=True)
class Island:
    title: str
    centre: complex
    radius: float
    circles: list[Circle]
    # Key phrases, each with its place and the number of stories that it names.
    themes: list[tuple[str, complex, int]]


@dataclass(frozen=True)
class MapLayout:
    islands: list[Island]
    height: float
    # The stories' likeness from 0 to 1: in the order of time, and in the digest's order.
    matrices: tuple[Floats, Floats]
    left_out: int


def lay_out_map(digest: Digest, selection: Selection | None = None) -> MapLayout:
    """Place the stories. Only without the digest's `selection` are their texts analysed here."""
    sections = _largest_stories(digest)
    stories = [story for _, own in sections for story in own]
    if not stories:
        return MapLayout([], WIDTH / 4, (np.zeros((1, 1)), np.zeros((1, 1))), 0)
    best = [story.coverage[0].article for story in stories]
    if selection:
        places = {article.id: at for at, article in enumerate(selection.articles)}
        corpus = selection.corpus.take(np.array([places[article.id] for article in best]))
    else:
        corpus = analyse(best)
    # A label has no room for a legal notice, so a text with a marked name does not name its theme.
    may_name = np.array([article.id not in digest.notices for article in best])
    vectors = theme_vectors(corpus)
    counts = [story.size for story in stories]
    radii = np.minimum(np.sqrt(counts), _LARGEST_RADIUS)
    # A few stories each get room for a headline; between many, the gaps show the themes.
    few = len(stories) <= FEW_STORIES
    room, covered = (np.full(len(radii), 2.6 * radii.max()), 1.0) if few else (1.12 * radii, 0.4)

    starts = starts_of([len(own) for _, own in sections])
    members = [np.arange(begin, end) for begin, end in pairwise(starts.tolist())]
    spots = [scatter(vectors[own], room[own], covered) for own in members]
    sizes = np.array(
        [(np.abs(s) + (room + radii)[own] / 2).max() for s, own in zip(spots, members, strict=True)]
    )
    sizes += 1
    # The water between the islands holds their titles.
    water = 0.055 * math.hypot(*sizes)
    sums = unit_rows(group_sums(owners(starts), vectors))
    centres = pack(sizes + water, (sums @ sums.T).toarray(), _STRETCH)
    scale, origin, height = _frame(centres, sizes + water)

    islands = []
    for (title, _), own, spot, centre, size in zip(
        sections, members, spots, centres * scale + origin, sizes * scale, strict=True
    ):
        points = spot * scale + centre
        circles = [
            Circle(stories[story], counts[story], place, radii[story] * scale)
            for story, place in zip(own.tolist(), points.tolist(), strict=True)
        ]
        themes = _themes(corpus, own, vectors, points, may_name)
        islands.append(Island(title, centre, size, circles, themes))
    matrices = _matrices(vectors, np.array(chronological(best)))
    return MapLayout(islands, height, matrices, sum(1 for _ in digest.stories) - len(stories))


def _largest_stories(digest: Digest) -> list[tuple[str, list[Story]]]:
    """The sections that have stories; a nested one goes with its parent."""
    ranked = sorted(digest.stories, key=lambda story: -story.importance)
    kept = {story.id for story in ranked[:MOST_STORIES]}
    sections: list[tuple[str, list[Story]]] = []
    for section in digest.sections:
        if section.level == 1 or not sections:
            sections.append((section.title, []))
        sections[-1][1].extend(story for story in section.stories if story.id in kept)
    return [(title, stories) for title, stories in sections if stories]


def _frame(centres: Points, radii: Floats) -> tuple[float, complex, float]:
    """The scale and the shift that fit the discs into the map, and the map's height."""
    left, right = (centres.real - radii).min(), (centres.real + radii).max()
    top, bottom = (centres.imag - radii).min(), (centres.imag + radii).max()
    scale = WIDTH / max(right - left, (bottom - top) * 1.1, 50)
    shift = complex(WIDTH / 2 - (left + right) / 2 * scale, _HEADROOM - top * scale)
    return scale, shift, _HEADROOM + (bottom - top) * scale


def _themes(
    corpus: Corpus, stories: Ints, vectors: csr_array, places: Points, may_name: Bools
) -> list[tuple[str, complex, int]]:
    count = min(len(stories) // _STORIES_PER_THEME, round(0.75 * math.sqrt(len(stories))))
    if count < 2:
        return []
    order = thematic_order(vectors[stories])
    runs = np.split(order, cut_into_themes(vectors[stories[order]], count)[1:-1])
    phrases = key_phrases(corpus, [stories[run[may_name[stories[run]]]] for run in runs], most=1)
    return [
        (phrase, _thickest(places[run]), len(run))
        for phrase, run in zip(phrases, runs, strict=True)
        if phrase
    ]


def _thickest(points: Points) -> complex:
    """The point with most others around it; their mean may lie in a gap."""
    return points[np.sqrt(np.abs(points - points[:, None])).sum(axis=1).argmin()]


def _matrices(vectors: csr_array, by_time: Ints) -> tuple[Floats, Floats]:
    """The mean likeness between runs of stories, one run to a cell, on one scale of shades."""
    size = vectors.shape[0]
    cells = np.arange(size) * min(size, _MATRIX_CELLS) // size
    sizes = np.bincount(cells)
    pairs = np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
    matrices = []
    for ordered in (vectors[by_time], vectors):
        sums = group_sums(cells, ordered)
        own = np.bincount(cells, (ordered * ordered).sum(axis=1))
        matrices.append(((sums @ sums.T).toarray() - np.diag(own)) / pairs)
    low, high = np.quantile(matrices[1], [0.3, 0.99])
    shades = np.clip((np.array(matrices) - low) / (high - low + 1e-6), 0, 1) ** 0.8
    before, after = np.maximum(shades, np.diag(sizes == 1))
    return before, after
