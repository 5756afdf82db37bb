"""A digest for documents composes the rest when it is read. The news is the fictional example."""

import pickle
from pathlib import Path

import svodka

NEWS = Path(__file__).parents[2] / "examples" / "news_ru.jsonl"


def test_a_document_is_the_same_whether_or_not_data_is_written_beside_it(tmp_path):
    alone = svodka.digest(NEWS, tmp_path / "alone.md", top=4)
    both = svodka.digest(NEWS, [tmp_path / "both.md", tmp_path / "both.json"], top=4)
    assert (tmp_path / "alone.md").read_bytes() == (tmp_path / "both.md").read_bytes()

    assert not all(story.shown for story in both.stories)
    assert alone.sections == both.sections == pickle.loads(pickle.dumps(alone.sections))
    alone.write(tmp_path / "later.json")
    assert (tmp_path / "later.json").read_bytes() == (tmp_path / "both.json").read_bytes()
