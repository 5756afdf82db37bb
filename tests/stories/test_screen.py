"""The screen spares pairs from comparison. The texts are the fictional examples."""

from dataclasses import replace
from pathlib import Path

import svodka
from svodka.stages.stories import StoryModel
from svodka.stages.stories.story_model import shipped_model

NEWS = sorted((Path(__file__).parents[2] / "examples").glob("*_ru.jsonl"))


def test_stories_are_the_same_by_a_model_file_without_the_screen(tmp_path):
    replace(shipped_model(), screen=None).save(tmp_path / "model.npz")
    assert shipped_model().screen and not StoryModel.load(tmp_path / "model.npz").screen

    screened, in_full = (
        [row.story for row in svodka.stories(NEWS, model=model)]
        for model in (None, tmp_path / "model.npz")
    )
    assert screened == in_full and 1 < len(set(screened)) < len(screened)
