"""A draft that is too large for memory is composed in pieces. The news is fictional."""

from dataclasses import replace

import pytest

from svodka.workspace.draft import pieces

NOTICE = "* Фонд «Светлая гавань» признан иноагентом."
OBJECTS = """
[[object]]
name = "Вольтарис"
query = "Вольтарис"

[[object]]
name = "Озерянск"
query = "Озерянск"
"""


@pytest.fixture
def both_ways(workspace, configure, monkeypatch):
    """The digest composed whole, and then in pieces."""

    def compose(jobs=1):
        whole = workspace.digest()
        monkeypatch.setattr(pieces, "_MOST_WHOLE", 10)
        monkeypatch.setattr(pieces, "_PIECE", 20)
        configure('detail = "brief"')
        return whole, workspace.digest(jobs=jobs)

    return compose


def shown(digest):
    return {story.storyline for story in digest.stories if story.shown}


@pytest.mark.parametrize(
    "setting", ["", 'rubrics = "auto"', 'order = "time"', 'query = "НЕ пожар"']
)
def test_pieces_give_every_article_once_and_the_counts_of_the_whole(
    workspace, news, configure, both_ways, ids_in, setting
):
    configure(f"top = 4\n{setting}")
    workspace.add(news.values())
    whole, joined = both_ways()
    assert ids_in(joined) == ids_in(whole) and joined.left_out == whole.left_out
    assert (joined.period, joined.outlets) == (whole.period, whole.outlets)
    assert joined.overview.timeline == whole.overview.timeline
    assert len(shown(joined)) == 4 and len(shown(joined) & shown(whole)) >= 3
    assert workspace.draft().articles == len(ids_in(whole))
    assert len({section.title for section in joined.sections}) == len(joined.sections)


def test_mentions_are_counted_over_all_pieces_in_other_processes(
    workspace, news, configure, both_ways
):
    configure("top = 4")
    (workspace.folder / "objects.toml").write_text(OBJECTS, encoding="utf-8")
    workspace.add(news.values())
    whole, joined = both_ways(jobs=2)
    assert joined.about_us.rivals == whole.about_us.rivals
    assert (
        {s.articles for s in joined.about_us.stories}
        == {s.articles for s in whole.about_us.stories}
        != set()
    )


def test_a_legal_notice_reaches_the_stories_of_all_pieces(workspace, news, configure, both_ways):
    configure("top = 4")
    articles = [
        replace(article, text=f"{article.text} Так считает фонд «Светлая гавань».")
        for article in news.values()
    ]
    text = f"{articles[-1].text[:-1]}*.\n{NOTICE}"
    workspace.add([*articles[:-1], replace(articles[-1], text=text)])
    whole, joined = both_ways()
    assert joined.notices.keys() == whole.notices.keys() and len(whole.notices) > 50


def test_a_draft_of_pieces_takes_edits_and_goes_on_from_an_edition(
    workspace, monday, tuesday, configure, both_ways, ids_in
):
    configure("top = 4")
    workspace.add(monday)
    workspace.publish()
    workspace.add(tuesday)
    whole, joined = both_ways()
    assert ids_in(joined) == ids_in(whole) and joined.left_out == whole.left_out
    before = workspace.draft(view="all")
    merge = workspace.merge(
        workspace.draft().stories[0].id, workspace.draft(view="rest").stories[-1].id
    )
    assert ids_in(workspace.digest()) == ids_in(whole)
    workspace.undo(merge.number)
    assert workspace.draft(view="all") == before
