"""The storyline stage. All the news here is fictional."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from svodka import Article, InputError
from svodka.stages.storylines import (
    PROFILE,
    UNKNOWN,
    StorylineModel,
    explain_links,
    find_storylines,
    join_profiles,
    link_stories,
    profile_stories,
)
from svodka.stages.storylines.fitting import LabelledStories, adapt_model, fit_model, label_stories
from svodka.stages.storylines.networks import shipped_model
from svodka.stages.storylines.profile_words import Role
from svodka.text import analyse
from svodka.workers import Workers

START = datetime(2031, 3, 3, 8, tzinfo=UTC)
DAY = 86_400

# Each text is a story of its own, given with its matter.
RUSSIAN = [
    ("ferry", "Паром «Вельмира» сел на мель у острова Тарсун. На борту парома 240 пассажиров."),
    ("chess", "Школьница Аглая Вересова выиграла шахматный турнир, обыграв двух гроссмейстеров."),
    ("ferry", "Пассажиров парома «Вельмира», севшего на мель у Тарсуна, эвакуировали спасатели."),
    ("bank", "Центробанк отозвал лицензию у Корвейбанка за сомнительные операции."),
    ("library", "Губернатор Олег Дранецкий открыл детскую библиотеку с читальным залом."),
    ("bees", "Биологи выяснили, что шмели запоминают запах цветов на всю жизнь."),
    ("ferry", "Капитана парома «Вельмира» задержали после посадки на мель у острова Тарсун."),
    ("bank", "Вкладчики Корвейбанка получат выплаты после отзыва лицензии, сообщил Центробанк."),
    ("hunt", "Охоту на лосей запретили до осени: указ подписал губернатор Олег Дранецкий."),
    ("opera", "Оперный театр покажет премьеру балета о полярниках в новом сезоне."),
    ("ferry", "Буксиры сняли паром «Вельмира» с мели у Тарсуна и отвели его в порт."),
    ("match", "Губернатор Олег Дранецкий поздравил хоккеистов с победой в финале кубка."),
    ("roads", "Губернатор Олег Дранецкий раскритиковал подрядчиков за срыв ремонта дорог."),
]
ENGLISH = [
    ("dam", "The Orvane dam burst overnight and flooded the town of Kelmsby."),
    ("chess", "A schoolgirl won the national chess title after beating two grandmasters."),
    ("dam", "Rescuers evacuate flooded Kelmsby after the Orvane dam burst."),
    ("bees", "Bumblebees remember the smell of flowers for life, biologists say."),
    ("dam", "Engineers face an inquiry over the Orvane dam burst that flooded Kelmsby."),
    ("library", "Governor Andrew Dranetsky opened a library for children with a reading room."),
    ("hunt", "Elk hunting is banned until autumn under an order by Governor Andrew Dranetsky."),
    ("roads", "Governor Andrew Dranetsky criticised contractors over delays in road repairs."),
]


def corpus_of(news, hours=5):
    times = [START + timedelta(hours=hours * at, minutes=1) if hours else None for at in range(99)]
    return analyse(
        [Article(str(at), text=text, published=times[at]) for at, (_, text) in enumerate(news)]
    )


def profiles_of(news, hours=5):
    return profile_stories(corpus_of(news, hours), np.arange(len(news)))


def earliest(news):
    matters = [matter for matter, _ in news]
    return [matters.index(matter) for matter in matters]


@pytest.mark.parametrize("hours", [5, 0], ids=["dated", "undated"])
@pytest.mark.parametrize("news", [RUSSIAN, ENGLISH, RUSSIAN[:3]], ids=["ru", "en", "three"])
def test_a_matter_is_one_storyline_and_a_person_is_none(news, hours):
    found = find_storylines(corpus_of(news, hours), np.arange(len(news)))
    assert found.labels.tolist() == earliest(news)
    assert ((found.confidence > 0.5) & (found.confidence <= 1)).all()


@pytest.mark.parametrize("texts", [[], [""], ["", "и"], ["Паром сел на мель."]])
def test_inputs_with_nothing_to_link(texts):
    corpus, stories = corpus_of([("", text) for text in texts]), np.arange(len(texts))
    found = find_storylines(corpus, stories)
    assert found.labels.tolist() == found.partners.tolist() == stories.tolist()
    assert explain_links(found, corpus, stories) == [[] for _ in texts]


def test_each_link_is_explained_by_words_of_both_stories():
    corpus, stories = corpus_of(RUSSIAN), np.arange(len(RUSSIAN))
    found = find_storylines(corpus, stories)
    words = explain_links(found, corpus, stories)
    assert found.partners[7] == 3
    assert "лицензия" in words[7]
    assert "паром" in words[6]
    assert (found.labels[found.partners] == found.labels).all()
    assert (words[1], found.partners[1]) == ([], 1)
    # The earlier stories' texts need not be at hand.
    assert explain_links(found, corpus.take(stories[7:]), stories[7:])[7] == words[7]


def explained(*texts):
    """The words that link the last of the texts, which are put among other news."""
    corpus = corpus_of([*RUSSIAN[:6], *(("", text) for text in texts)])
    stories = np.arange(len(corpus))
    return explain_links(find_storylines(corpus, stories), corpus, stories)[-1]


def test_a_name_with_a_dot_after_each_letter_is_one_word():
    words = explained(
        "Студия перенесла выход игры VELMOR 2 на осень из-за ошибок в программе.",
        "Выход игры V.E.L.M.O.R. 2 возмутил тех покупателей, кто нашёл в ней новые ошибки.",
    )
    assert "VELMOR" in words


def test_a_name_that_the_dictionary_lacks_is_shown_whole():
    words = explained(
        "В Кирзеппо рухнул мост через реку, и Кирзеппо отрезан от материка.",
        "Рухнувший мост в Кирзеппо восстановят к зиме.",
    )
    assert "Кирзеппо" in words


def test_articles_get_the_storyline_of_their_story():
    stories = np.array([70, 5, 70, 30, 41, 42, 9, 31, 43, 44, 8, 45, 46])
    found = find_storylines(corpus_of(RUSSIAN), stories)
    assert found.labels[found.rows(stories)].tolist() == stories[earliest(RUSSIAN)].tolist()


def test_the_result_depends_on_neither_order_nor_jobs():
    profiles = profiles_of(RUSSIAN + ENGLISH)
    expected = link_stories(profiles)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(profiles))
        found = link_stories(profiles[order], workers=Workers(jobs=2))
        for field in ("labels", "partners", "confidence"):
            assert getattr(found, field).tolist() == getattr(expected, field)[order].tolist()


def test_profiles_of_shards_join_to_those_of_the_whole_and_survive_as_bytes():
    corpus, stories = corpus_of(RUSSIAN), np.array([0, 1, 0, 3, 4, 5, 0, 3, 8, 9, 10, 11, 12])
    whole = profile_stories(corpus, stories)
    shards = [profile_stories(corpus.take(at), stories[at]) for at in np.split(np.arange(13), [4])]
    joined = join_profiles([np.frombuffer(shard.tobytes(), PROFILE) for shard in shards])
    for field in ("story", "size", "first", "last"):
        assert joined[field].tolist() == whole[field].tolist()
    for one, other in zip(joined, whole, strict=True):
        weights = [dict(zip(p["keys"], p["weights"].tolist(), strict=True)) for p in (one, other)]
        assert weights[0] == pytest.approx(weights[1], abs=0.01)


def test_new_stories_join_known_storylines_which_stay_as_they_are():
    # An editor has split the ferry's stories, and joined the chess to the bank.
    known = np.array([100, 200, 101, 200, *[UNKNOWN] * 9])
    found = link_stories(profiles_of(RUSSIAN), known)
    assert found.labels[:4].tolist() == [100, 200, 101, 200]
    assert set(found.labels[[6, 10]]) <= {100, 101}
    assert found.labels[[4, 5, 8, 9]].tolist() == [4, 5, 8, 9]


@pytest.mark.parametrize(("days", "label"), [(2, 0), (6, 0), (40, 2)])
def test_a_storyline_may_pause_for_days_but_not_for_months(days, label):
    profiles = profiles_of(RUSSIAN[:3])
    profiles["first"][2] = profiles["last"][2] = profiles["first"][0] + days * DAY
    assert link_stories(profiles).labels[2] == label


def test_a_placeholder_date_counts_as_no_date():
    corpus = corpus_of(RUSSIAN[:3])
    corpus.times[2] = 0
    assert find_storylines(corpus, np.arange(3)).labels.tolist() == [0, 1, 0]


def random_matters(matters, stories_each):
    """A matter begins each hour, with stories four hours apart that share 8 words of 12."""
    random, size = np.random.default_rng(0), matters * stories_each
    profiles = np.zeros(size, PROFILE)
    labels, steps = np.divmod(np.arange(size), stories_each)
    profiles["story"], profiles["size"], profiles["length"] = np.arange(size), 1, 12
    profiles["first"] = profiles["last"] = START.timestamp() + (labels + steps * 4) * 3600
    profiles["keys"][:, :12] = random.integers(1 << 20, 1 << 32, (size, 12))
    profiles["keys"][:, :8] = labels[:, None] * 8 + np.arange(8)
    profiles["weights"][:, :12] = np.linspace(1, 0.5, 12)
    profiles["roles"][:, :12] = Role.HEAD
    profiles["roles"][:, 0:4:2] |= Role.NAME
    return profiles, labels * stories_each


def test_storylines_run_on_across_windows():
    profiles, labels = random_matters(1500, 5)
    assert (link_stories(profiles).labels == labels).all()


def test_a_model_adapts_to_labels_and_is_saved(tmp_path):
    # This user wants each step of a matter apart.
    profiles, labels = random_matters(200, 3)
    assert (link_stories(profiles).labels == labels).all()
    adapt_model([LabelledStories(profiles, profiles["story"])]).save(tmp_path / "model.npz")
    found = link_stories(profiles, model=StorylineModel.load(tmp_path / "model.npz"))
    assert (found.labels == profiles["story"]).all()


def test_a_few_labels_do_no_harm():
    profiles = profiles_of(RUSSIAN)
    labels = np.array([0, 1, 0, *[UNKNOWN] * 10])
    model = adapt_model([LabelledStories(profiles, labels)])
    assert link_stories(profiles, model=model).labels.tolist() == earliest(RUSSIAN)


def test_a_model_is_fitted_anew():
    pytest.importorskip("sklearn")
    profiles, labels = random_matters(200, 3)
    # Neighbouring matters share a word, and a tenth of the stories are labelled as alone.
    profiles["keys"][:, 8] = 1_000_000 + labels // 6
    noisy = np.where(profiles["story"] % 10 == 0, 1000 + profiles["story"], labels)
    model = fit_model([LabelledStories(profiles, np.where(labels < 300, noisy, UNKNOWN))])
    assert (link_stories(profiles, model=model).labels == labels).all()


@pytest.mark.parametrize("fit", [adapt_model, fit_model])
def test_labels_that_teach_nothing_are_refused(fit):
    with pytest.raises(InputError, match="nothing to learn"):
        fit([LabelledStories(profiles_of(RUSSIAN[:2]), np.arange(2))])


def test_labels_with_one_answer_are_too_few_to_fit_anew():
    profiles, labels = random_matters(20, 3)
    with pytest.raises(InputError, match="too few"):
        fit_model([LabelledStories(profiles, labels)])


def test_a_story_takes_the_commonest_label_that_its_articles_have():
    stories = np.array([4, 4, 4, 2, 2, 2, 9])
    labels = np.array([1, 7, 7, UNKNOWN, UNKNOWN, 3, UNKNOWN])
    assert label_stories(stories, labels).tolist() == [3, 7, UNKNOWN]


def series(*templates):
    """The rest of a day's news, then two stories of two articles for each template."""
    texts = [
        template.format(100 * at + step)
        for at, template in enumerate(templates, 1)
        for step in (1, 1, 2, 2)
    ]
    others = [text for _, text in RUSSIAN]
    stories = np.append(np.arange(len(others)), len(others) + np.arange(len(texts)) // 2)
    return corpus_of([("", text) for text in others + texts], hours=1), stories


def never_linking():
    model = shipped_model()
    biases = (*model.stories.biases[:-1], model.stories.biases[-1] - 100)
    return replace(model, stories=replace(model.stories, biases=biases))


def test_groups_that_say_the_same_are_joined_without_a_link_unless_their_names_differ():
    record = "Цена меди на бирже обновила рекорд и превысила {} долларов за тонну."
    forecast = "В {} синоптики обещают дождь, порывистый ветер и {{}} градусов."
    corpus, stories = series(record, forecast.format("Озерянске"), forecast.format("Тарсуне"))
    found = find_storylines(corpus, stories, never_linking())
    first = len(RUSSIAN)
    assert (found.labels[first:] - first).tolist() == [0, 0, 2, 2, 4, 4]
    assert (found.partners[first:] - first).tolist() == [1, 0, 3, 2, 5, 4]
    assert (found.confidence[first:] == 0.5).all()


def test_known_storylines_stay_apart_however_alike():
    corpus, stories = series("Цена меди на бирже обновила рекорд и превысила {} долларов.")
    known = np.append(np.full(len(RUSSIAN), UNKNOWN), [70, 80])
    assert link_stories(profile_stories(corpus, stories), known).labels[-2:].tolist() == [70, 80]
