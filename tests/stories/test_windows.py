"""Long inputs, which are grouped window by window. The texts are made-up words."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svodka
from svodka.stages.stories import NEW, join_window

START = datetime(2026, 1, 1, 0, 7, tzinfo=UTC)
STORIES = 2_400


@pytest.fixture(scope="module")
def stream():
    """Four months of stories, each of three articles a day apart; some have no usable date."""
    draw = random.Random(2)
    articles = []
    for story in range(STORIES):
        words = ["".join(draw.choices("bcdfgklmnprtvz", k=8)) for _ in range(16)]
        for part in range(3):
            date = START + timedelta(hours=1.2 * story + 24 * part)
            if part == 1 and story % 50 == 0:
                date = None if story % 100 else datetime(1970, 1, 1, tzinfo=UTC)
            title, text = (" ".join(draw.sample(words[:end], end * 3 // 4)) for end in (7, 16))
            articles.append(
                {"id": f"{story}.{part}", "title": title, "text": text, "published": date}
            )
    return articles


@pytest.fixture(scope="module")
def rows(stream):
    return svodka.stories(stream, jobs=1)


def test_stories_cross_the_cuts_between_windows(rows):
    assert len({(row.id.split(".")[0], row.story) for row in rows}) == STORIES
    assert len({row.story for row in rows}) == STORIES


def test_every_article_has_a_partner_in_its_story(rows):
    story_of = {row.id: row.story for row in rows}
    assert all(story_of[row.partner] == row.story for row in rows)


def test_order_and_jobs_change_nothing(stream, rows):
    assert list(svodka.stories(stream[::-1], jobs=2)) == list(rows)[::-1]


def join(known, labels):
    return join_window(np.array(known), np.array(labels), 100 + np.arange(len(labels)))


def test_new_articles_continue_a_story_or_start_one():
    joined = join([7, 7, NEW, NEW, NEW], [0, 0, 0, 3, 3])
    assert joined.stories.tolist() == [7, 7, 7, 103, 103]
    assert not len(joined.absorbed)


def test_of_two_merged_stories_the_older_lives_on():
    joined = join([9, 4, NEW], [0, 0, 0])
    assert joined.stories.tolist() == [4, 4, 4]
    assert (joined.absorbed.tolist(), joined.absorbers.tolist()) == ([9], [4])


def test_one_stray_article_merges_no_stories():
    joined = join([4, 4, 4, 9, 9], [0, 0, 2, 2, 2])
    assert joined.stories.tolist() == [4, 4, 9, 9, 9]
    assert not len(joined.absorbed)


@given(st.lists(st.tuples(st.integers(NEW, 5), st.integers(0, 5)), min_size=1, max_size=20))
def test_every_known_story_lives_on_or_leads_to_one_that_does(articles):
    known, groups = zip(*articles, strict=True)
    joined = join(known, [groups.index(group) for group in groups])
    living, absorbed = set(joined.stories.tolist()), set(joined.absorbed.tolist())
    assert set(known) - {NEW} <= living | absorbed
    assert set(joined.absorbers.tolist()) <= living
    assert not living & absorbed
