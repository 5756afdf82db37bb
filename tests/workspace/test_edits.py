"""The analyst's edits. The news is fictional."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import svodka


@pytest.fixture(autouse=True)
def first_day(workspace, monday):
    workspace.add(monday)
    workspace.refresh()


def card(workspace, story):
    return next(card for card in workspace.draft(view="all").stories if card.id == story)


def members(workspace, story):
    return [member.id for member in workspace.story(story).members]


def order(workspace, section):
    return [card.id for card in workspace.draft(section).stories]


def test_every_edit_survives_an_update_a_prune_and_new_settings(
    workspace, tuesday, story_of, configure
):
    match, theatre, treaty, meals = map(story_of, ("ru31", "ru16", "ru23", "ru09"))
    workspace.hide(meals)
    workspace.retitle(match, "  Победа\n«Маяка» ")
    workspace.annotate(match, "Наши выиграли.")
    workspace.pin(theatre)
    workspace.move(treaty, "спорт")
    workspace.reorder(treaty, after=match)
    configure("granularity = 0.9")
    workspace.add(tuesday)
    workspace.prune("2027-01-01")

    digest = workspace.digest()
    stories = {story.id: story for story in digest.stories}
    assert meals not in stories and digest.left_out["hidden"] >= 4
    assert stories[match].title == card(workspace, match).title == "Победа «Маяка»"
    assert [passage.text for passage in stories[match].annotation] == ["Наши выиграли."]
    assert digest.top[0].id == theatre == order(workspace, card(workspace, theatre).section)[0]
    sport = [story.id for s in digest.sections if s.title == "Спорт" for story in s.stories]
    assert sport == order(workspace, "Спорт") and sport[sport.index(match) + 1] == treaty


def test_hidden_stories_leave_the_counts_and_charts(workspace, story_of):
    assert any("Вольтарис" in name for name, _ in workspace.digest().overview.names)
    workspace.hide(story_of("ru05"))
    digest = workspace.digest()
    assert sum(count for _, count in digest.overview.timeline) == workspace.draft().articles < 33
    assert [card.id for card in workspace.draft(view="hidden").stories] == [story_of("ru05")]


def test_a_merge_is_told_anew_and_holds_through_updates(workspace, tuesday, story_of):
    match, coach = story_of("ru31"), story_of("ru19")
    workspace.retitle(coach, "Спорт за день")
    workspace.merge(match, coach)
    assert (card(workspace, match).articles, card(workspace, match).title) == (4, "Спорт за день")
    workspace.add(tuesday)
    assert members(workspace, coach) == ["ru19", "ru31", "ru32", "ru33", "ru34"]
    assert [m.id for m in workspace.story(match).members if m.by_analyst] == ["ru19"]
    workspace.undo()
    assert members(workspace, coach) == ["ru19"] and card(workspace, coach).articles == 1


def test_a_split_takes_reprints_along_and_holds_through_updates(workspace, news, story_of):
    fire = story_of("ru01")
    part = workspace.split(fire, "ru01").story
    assert (
        members(workspace, part) == ["ru01", "ru02", "ru03"] and card(workspace, part).reprints == 2
    )
    workspace.add(
        [replace(news[id_], id=f"new-{id_}", url=None, source="Иное") for id_ in ("ru01", "ru04")]
    )
    assert (story_of("new-ru01"), story_of("new-ru04")) == (part, fire)
    workspace.undo()
    assert workspace.story_id(part) == fire == story_of("new-ru01")


def test_random_edits_keep_every_article_once_and_undo_restores_all(workspace, monday, ids_in):
    chance, before = random.Random(8), workspace.digest()
    for _ in range(25):
        one, other = chance.sample(workspace.draft(view="all").stories, 2)
        articles = members(workspace, one.id)
        match chance.choice(["merge", "split", "reorder", "move", "pin", "retitle"]):
            case "merge":
                workspace.merge(one.id, other.id)
            case "split" if len(articles) > 1:
                workspace.split(one.id, chance.choice(articles))
            case "reorder":
                workspace.reorder(one.id, before=other.id)
            case "move":
                workspace.move(one.id, other.section)
            case "pin":
                workspace.pin(one.id)
            case _:
                workspace.retitle(one.id, "Иначе")
        assert ids_in(workspace.digest()) == [article.id for article in monday]
        assert workspace.draft().articles == len(monday)
    while workspace.edits():
        workspace.undo()

    def shape(digest):
        return [
            {s.id: sorted(a.id for a in s.articles) for s in p.stories} for p in digest.sections
        ]

    assert shape(workspace.digest()) == shape(before)


def test_a_headline_serves_one_edition_while_hiding_and_moving_last(workspace, tuesday, story_of):
    match, meals = story_of("ru31"), story_of("ru09")
    workspace.retitle(match, "Победа")
    workspace.move(match, "Культура")
    workspace.hide(meals)
    workspace.publish()
    workspace.add(tuesday)
    assert card(workspace, match).title != "Победа" and card(workspace, match).section == "Культура"
    assert card(workspace, meals).hidden
    assert "Победа" in [story.title for story in workspace.digest(since="2026-10-01").stories]


def test_a_move_outlives_its_rubric(workspace, story_of):
    workspace.move(story_of("ru01"), "Спорт")
    workspace.set_rubrics([{"name": "Бюджет", "query": "бюджет"}])
    assert order(workspace, "Спорт") == [story_of("ru01")]


def test_edits_made_during_an_update_neither_wait_nor_get_lost(workspace, tuesday, story_of):
    match, coach, fire = map(story_of, ("ru31", "ru19", "ru01"))
    tab, made = svodka.Workspace(workspace.folder), {}
    steps = {
        "Finding stories": lambda: tab.split(fire, "ru04"),
        "Composing the digest": lambda: tab.merge(match, coach),
    }

    def edit_meanwhile(label, done, total):
        if label in steps:
            assert tab.draft().stale
            made[label] = steps.pop(label)()

    workspace.add(tuesday, progress=edit_meanwhile)
    workspace.refresh(progress=edit_meanwhile)
    assert card(workspace, match).articles == 5 and not steps
    assert members(workspace, made["Finding stories"].story) == ["ru04"]


def test_an_edit_made_while_publishing_is_in_the_edition(workspace, story_of):
    fire = story_of("ru01")

    def edit_once(label, done, total):
        if not workspace.edits():
            workspace.retitle(fire, "Успел")

    assert "Успел" in [
        story.title for story in workspace.publish(top=50, progress=edit_once).stories
    ]


def test_two_tabs_keep_each_others_edits(workspace):
    stories, revision = [card.id for card in workspace.draft().stories], workspace.revision()
    with ThreadPoolExecutor(4) as tabs:
        made = list(tabs.map(lambda story: workspace.retitle(story, f"№ {story}"), stories))
    workspace.undo(made[0].number)
    assert [card.title == f"№ {card.id}" for card in workspace.draft().stories] == [
        story != stories[0] for story in stories
    ]
    assert workspace.revision() != revision


def test_pages_of_the_draft_make_up_the_whole(workspace):
    whole = workspace.draft()
    pages = [workspace.draft(offset=at, limit=4).stories for at in range(0, whole.total, 4)]
    assert sum(pages, ()) == whole.stories and sum(s.shown for s in whole.sections) == whole.total


def test_a_story_says_why_each_article_is_there(workspace, story_of):
    workspace.publish()
    details = workspace.story(story_of("ru01"))
    assert details.card is None and details.story.text
    by_id = {member.id: member for member in details.members}
    assert by_id["ru02"].original == "ru01" and by_id["ru01"].edition == 1
    assert by_id["ru04"].partner in by_id and "склад" in by_id["ru04"].why


def test_a_doubt_goes_once_it_is_answered(workspace, configure, tuesday):
    configure("granularity = 0.1")
    workspace.add(tuesday)
    workspace.refresh()
    doubt = workspace.doubts()[0]
    assert doubt.title and doubt.other_title and 0 < doubt.probability <= 1
    workspace.confirm(doubt.story)
    assert doubt not in workspace.doubts()


def test_edits_are_exported_as_labels_that_training_takes(workspace, story_of, tmp_path):
    workspace.merge(story_of("ru31"), story_of("ru19"))
    workspace.split(story_of("ru01"), "ru04")
    workspace.move(story_of("ru23"), "Спорт")
    workspace.move(story_of("ru05"), "Культура")
    workspace.export_to(tmp_path / "labels.csv", labels=True)
    labels = {article.id: article.extra for article in svodka.read(tmp_path / "labels.csv")}
    assert labels["ru19"]["story"] == labels["ru31"]["story"]
    assert labels["ru04"]["story"] != labels["ru01"]["story"]
    assert labels["ru24"]["rubric"] == "Спорт" and "ru10" not in labels
    (row,) = svodka.classify("Норвалия и Эстамар поделили пролив", examples=tmp_path / "labels.csv")
    assert row.rubrics[0] == "Спорт"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.hide("999"), "no story '999'"),
        (lambda w: w.hide("1 OR 1"), "no story"),
        (lambda w: w.move(1, "Космос"), "no rubric 'Космос'; the draft has Политика"),
        (lambda w: w.merge(1, 1), "two different"),
        (lambda w: w.split(1, "ru31"), "has no article 'ru31'"),
        (lambda w: w.split(1, members(w, 1)), "not all or none"),
        (lambda w: w.reorder(1), "before or as after"),
        (lambda w: w.retitle(1, "я" * 5000), "may have 1,000"),
        (lambda w: w.undo(), "no edit to undo"),
    ],
)
def test_a_wrong_edit_is_refused_and_not_stored(workspace, call, message):
    with pytest.raises(svodka.UsageError, match=message):
        call(workspace)
    assert not workspace.edits()
