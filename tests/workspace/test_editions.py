"""Editions that do not repeat. The news is fictional."""

from dataclasses import fields, is_dataclass, replace
from datetime import timedelta

import pytest

import svodka
from svodka.text import Corpus

FORMATS = (".docx", ".html", ".md", ".xlsx", ".json", ".atom")
NOTICE = "* Игнат Вымыслов — признан иноагентом."
MARKED = svodka.Article(
    "marked", "Лекция собрала полный зал", f"Историк Игнат Вымыслов* прочёл лекцию.\n{NOTICE}"
)
UNMARKED = svodka.Article(
    "unmarked", "Шахматный турнир выиграл Игнат Вымыслов", "Финальная партия длилась пять часов."
)


def printed(story):
    return " ".join(passage.text for passage in (*story.annotation, *story.text))


def test_the_draft_is_what_came_since_the_last_edition(workspace, monday, tuesday, ids_in, clock):
    workspace.add(monday)
    assert ids_in(workspace.digest()) == ids_in(workspace.publish()) == [a.id for a in monday]
    workspace.add(tuesday)
    second = workspace.publish()
    assert second.edition == 2 and set(ids_in(second)) <= {a.id for a in tuesday}
    assert len(ids_in(second)) + sum(second.left_out.values()) == len(tuesday)
    clock.now += timedelta(days=1)
    empty = workspace.publish()
    assert (empty.edition, ids_in(empty), empty.left_out) == (3, [], {})
    assert [edition.number for edition in workspace.editions()] == [3, 2, 1]


def test_a_continuing_story_shows_only_what_is_new(workspace, news):
    first = news["ru01"]
    workspace.add(first)
    (before,) = workspace.publish().stories
    added = "Прокуратура оценила ущерб от пожара в 70 млн рублей и начала проверку."
    workspace.add(replace(first, id="next", url=None, text=f"{first.text}\n{added}"))
    (story,) = workspace.digest().stories
    assert story.continued and story.id == before.id and not before.continued
    assert added in printed(story) and "эвакуировали" not in printed(story)
    assert [article.id for article in story.articles] == ["next"]


def test_a_story_with_nothing_new_is_left_out_and_counted_once(workspace, news, ids_in):
    workspace.add(news["ru01"])
    workspace.publish()
    workspace.add([news["ru02"], news["ru56"]])
    second = workspace.publish()
    assert (ids_in(second), second.left_out) == (["ru56"], {"nothing_new": 1})
    assert workspace.digest().left_out == {}


def test_a_story_that_was_cut_for_length_can_still_be_printed(workspace, news):
    workspace.add([news["ru01"], news["ru05"], news["ru07"], news["ru08"]])
    assert [a.id for s in workspace.publish(top=1).stories if not s.shown for a in s.articles] == [
        "ru01"
    ]
    workspace.add(news["ru02"])
    (story,) = workspace.digest().stories
    assert not story.continued and "эвакуировали" in printed(story)


def test_since_covers_what_was_published_and_until_leaves_the_rest_due(workspace, news, ids_in):
    workspace.add(news.values())
    assert ids_in(workspace.publish(until="2026-10-05")) == sorted(news)[:33]
    assert workspace.counts().due == 27
    weekly = workspace.digest(since="2026-10-01")
    assert ids_in(weekly) == sorted(news) and not any(s.continued for s in weekly.stories)


def test_a_past_edition_is_written_again_byte_for_byte(workspace, monday, tuesday, story_of):
    def outputs(name):
        return [workspace.folder / f"{name}{suffix}" for suffix in FORMATS]

    workspace.add(monday)
    workspace.publish(outputs("then"))
    workspace.add([*tuesday, replace(monday[0], title="Исправленный заголовок")])
    workspace.retitle(story_of("ru05"), "Завод")
    workspace.save_rubrics('[[rubric]]\nname = "Спорт"\nquery = "кубок"')
    workspace.publish()
    workspace.prune("2026-10-07")
    workspace.edition(1, outputs("now"))
    for then, now in zip(outputs("then"), outputs("now"), strict=True):
        assert then.read_bytes() == now.read_bytes(), now.suffix


def test_nothing_is_published_if_an_output_cannot_be_written(workspace, monday, tmp_path):
    workspace.add(monday)

    def take_the_folder_away(label, done, total):
        if (tmp_path / "out").exists():
            (tmp_path / "out").rmdir()

    (tmp_path / "out").mkdir()
    with pytest.raises(svodka.OutputError):
        outputs = [tmp_path / "a.json", tmp_path / "out/b.md"]
        workspace.publish(outputs, progress=take_the_folder_away)
    assert not workspace.editions() and not list(tmp_path.glob("*.json"))
    assert workspace.counts().due == len(monday)


def test_a_draft_that_changed_unseen_is_not_published(workspace, monday, tuesday):
    workspace.add(monday)
    seen = workspace.draft().version
    workspace.add(tuesday)
    assert workspace.draft(refresh=False).stale
    with pytest.raises(svodka.UsageError, match="has changed"):
        workspace.publish(version=seen)
    assert workspace.publish(version=workspace.draft().version).edition == 1


def test_the_files_settings_shape_the_digest_and_the_calls_prevail(workspace, news, configure):
    workspace.add(news.values())
    assert len(workspace.draft().sections) >= 8
    configure('top = 5\nblock = ["Лента края"]')
    workspace.set_rubrics([{"name": "Спорт", "query": "кубок", "rubric": []}])
    assert workspace.rubrics() == [{"name": "Спорт", "query": "кубок"}]
    draft = workspace.draft()
    assert [section.title for section in draft.sections] == ["Спорт", "Прочее"]
    assert draft.total == 5 and draft.left_out["blocked"]
    other = workspace.digest(title="Иное", block="Тишма-информ")
    assert other.title == "Иное" and other.left_out["blocked"] > draft.left_out["blocked"]


def test_a_nested_rubric_is_previewed_within_its_parent(workspace, news):
    workspace.add(news.values())
    page = workspace.preview_rubric([{"any": ["бюджет"]}, {"query": "оппозиция"}])
    assert page.exact and "ru21" in [hit.id for hit in page.hits]
    assert page.total < workspace.preview_rubric([{"any": ["бюджет"]}]).total


def test_faulty_or_overtaken_rubrics_are_not_saved(workspace):
    opened = workspace.read_rubrics()
    for text in ('[[rubric]]\nname = "А"\nquery = "(нефть"', '[[rubric]]\nquery = "нефть"', "[["):
        with pytest.raises(svodka.UsageError):
            workspace.save_rubrics(text)
    workspace.set_rubrics([{"name": "Газ", "any": ["газ"]}], previous=opened)
    with pytest.raises(svodka.UsageError, match="has changed"):
        workspace.save_rubrics("", previous=opened)
    assert workspace.rubrics() == [{"name": "Газ", "any": ["газ"]}]


def test_background_does_not_make_a_published_story_news(workspace, news):
    first = news["ru01"]
    workspace.add(first)
    workspace.publish()
    recalled = "Ранее в Краснолесске сгорела лесопилка купца Вымыслова, погибли 4 лошади."
    workspace.add(replace(first, id="next", url=None, text=f"{first.text}\n{recalled}"))
    assert workspace.digest().left_out == {"nothing_new": 1}


def test_a_second_publish_with_no_news_leaves_the_days_file_alone(workspace, news, clock, tmp_path):
    workspace.add(news["ru01"])
    first = workspace.publish(today := tmp_path / "today.md")
    written = today.read_bytes()
    today.write_bytes(by_hand := written + "Приписка.".encode())
    clock.now += timedelta(hours=3)
    workspace.add(news["ru02"])
    again = workspace.publish([today, tmp_path / "other.md"])
    assert again == first and "nothing is new since edition 1" in str(again.report)
    assert (today.read_bytes(), (tmp_path / "other.md").read_bytes()) == (by_hand, written)
    assert len(workspace.editions()) == 1


@pytest.mark.parametrize("verb", ["publish", "digest"])
def test_the_days_file_is_kept_when_another_document_takes_its_name(
    workspace, news, tmp_path, verb
):
    workspace.add(news["ru01"])
    workspace.publish(today := tmp_path / "today.md")
    written = today.read_bytes()
    workspace.add(news["ru56"])
    second = getattr(workspace, verb)(today)
    assert (tmp_path / "today.edition-1.md").read_bytes() == written != today.read_bytes()
    assert "today.edition-1.md" in str(second.report)


def test_the_next_days_edition_replaces_the_file(workspace, news, clock, tmp_path):
    for id_ in ("ru01", "ru56"):
        workspace.add(news[id_])
        workspace.publish(tmp_path / "today.md")
        clock.now += timedelta(days=1)
    assert [path.name for path in tmp_path.glob("*.md")] == ["today.md"]


def values_of(digest):
    """Every field at any depth. A workspace numbers its ids, so an id becomes its first place."""
    places = {}
    for place, story in enumerate(digest.stories):
        places["id", story.id] = places["linked_to", story.id] = place
        places.setdefault(("storyline", story.storyline), place)

    def values(value):
        if isinstance(value, tuple):
            return list(map(values, value))
        if not is_dataclass(value):
            return value
        own = {f.name: values(getattr(value, f.name)) for f in fields(value)}
        if isinstance(value, svodka.Story):
            own |= {
                name: places.get((name, own[name])) for name in ("id", "storyline", "linked_to")
            }
        return {name: item for name, item in own.items() if name not in ("report", "edition")}

    return values(digest)


def test_a_batch_digest_and_a_workspaces_are_equal_in_every_field(workspace, news):
    day = news["ru01"].published
    articles = [replace(a, extra={"seen": day.date(), "views": 10**30}) for a in news.values()]
    articles += [replace(MARKED, published=day), replace(UNMARKED, published=day)]
    batch = svodka.digest(articles, timezone="Europe/Moscow")
    workspace.add(articles)
    assert batch.notices
    for digest in (workspace.digest(), workspace.publish(), workspace.edition(1)):
        assert values_of(digest) == values_of(batch)


def test_a_notice_from_another_story_outlasts_a_merge_and_a_split(workspace, news, story_of):
    workspace.add([MARKED, UNMARKED, news["ru01"]])
    assert story_of("marked") != story_of("unmarked")
    notices = workspace.digest().notices
    assert notices["unmarked"] == (NOTICE,)
    workspace.merge(story_of("unmarked"), story_of("ru01"))
    assert workspace.digest().notices == notices
    workspace.split(story_of("unmarked"), "unmarked")
    assert workspace.publish().notices == notices
    (story,) = (s for s in workspace.edition(1).stories if s.id == story_of("unmarked"))
    assert story.coverage[0].notices == (NOTICE,)


def test_a_future_date_does_not_date_the_edition(workspace, news):
    late = news["ru56"]
    workspace.add([news["ru01"], replace(late, published=late.published.replace(year=2028))])
    assert [moment.year for moment in workspace.publish().period] == [2026, 2026]


def test_hiding_counts_the_charts_again_without_analysing_any_text(workspace, news, monkeypatch):
    workspace.add(news.values())
    before = workspace.digest().overview
    for card in sorted(workspace.draft().stories, key=lambda card: -card.articles)[:3]:
        workspace.hide(card.id)
    with monkeypatch.context() as patch:
        patch.delattr(Corpus, "__init__")
        digest = workspace.publish()
    left = [article for story in digest.stories for article in story.articles]
    afresh = svodka.digest(left, timezone="Europe/Moscow")
    assert (digest.period, digest.outlets) == (afresh.period, afresh.outlets)
    assert digest.overview.timeline == afresh.overview.timeline
    assert digest.overview.outlets == afresh.overview.outlets
    assert [n for _, n in digest.overview.names] == [n for _, n in afresh.overview.names]
    assert dict(digest.overview.names).keys() - dict(before.names).keys()
    assert workspace.edition().overview == digest.overview


def test_an_edition_holds_the_stories_that_it_does_not_show(workspace, news, configure, tmp_path):
    configure("top = 3")
    workspace.add(news.values())
    workspace.hide(workspace.draft().stories[0].id)
    workspace.retitle(workspace.draft(view="rest").stories[-1].id, "Свой заголовок")
    names = [f"{name}.{suffix}" for name in ("draft", "edition") for suffix in ("md", "json")]
    draft = workspace.digest([tmp_path / name for name in names[:2]])
    workspace.publish()
    workspace.prune("2027-01-01")
    edition = workspace.edition(1, [tmp_path / name for name in names[2:]])
    written = [(tmp_path / name).read_bytes() for name in names]
    assert written[:2] == written[2:]
    assert edition.sections == draft.sections and edition.top == draft.top
    assert 0 < sum(story.shown for story in edition.stories) < len(list(edition.stories))
    assert workspace.editions()[0].articles == sum(story.size for story in draft.stories)
