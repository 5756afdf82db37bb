"""The map of fictional news, as a file and in a browser."""

import shutil
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import svodka
from svodka.model import Coverage

NEWS = Path(__file__).parents[2] / "examples" / "news_ru.jsonl"
SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</title><script>document.title = "run"</script> & "\x00'


@pytest.fixture(scope="module")
def digest():
    return svodka.digest(NEWS)


def story(number, title, url=None):
    article = svodka.Article(str(number), title, url=url)
    return svodka.Story(article.id, title, (Coverage(article, title),))


def digest_of(*stories, title="News"):
    return svodka.Digest(title, "en", (svodka.Section(title, stories),))


def circles(path):
    """The place and the radius of each story, by its headline."""
    return {
        link[0].text.partition("\n")[0]: (
            complex(float(link[1].get("cx")), float(link[1].get("cy"))),
            float(link[1].get("r")),
        )
        for link in ElementTree.parse(path).iter(f"{SVG}a")
    }


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no Chromium")
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


def opened(browser, path, **device):
    page = browser.new_page(**device)
    errors = []
    page.on("console", errors.append)
    page.on("pageerror", errors.append)
    page.goto(path.as_uri())
    page.wait_for_selector("#map .fits")
    assert not errors
    return page


def test_each_story_is_a_circle_sized_by_its_articles(digest, tmp_path):
    svodka.map(digest, tmp_path / "map.svg")
    drawn = circles(tmp_path / "map.svg")
    sizes = {story.title: len(list(story.articles)) for story in digest.stories}
    assert drawn.keys() == sizes.keys()
    areas = [radius**2 / sizes[title] for title, (_, radius) in drawn.items()]
    assert max(areas) == pytest.approx(min(areas), 0.01)
    assert len(ElementTree.parse(tmp_path / "map.svg").findall(f".//{SVG}image")) == 2


def test_alike_stories_stand_close_and_none_overlap(tmp_path):
    themes = ["wind turbine energy", "football goal league", "opera singer stage"]
    stories = [story(n, f"{themes[n % 3]} {n}") for n in range(150)]
    svodka.map(digest_of(*stories), tmp_path / "map.svg")
    drawn = circles(tmp_path / "map.svg")
    for (a, a_radius), (b, b_radius) in combinations(drawn.values(), 2):
        assert abs(a - b) > 0.95 * (a_radius + b_radius)
    alike = 0
    for title, (place, _) in drawn.items():
        nearest = sorted(drawn, key=lambda other: abs(drawn[other][0] - place))[1]
        alike += nearest[:4] == title[:4]
    assert alike > 135


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_tiny_maps(count, tmp_path):
    stories = [story(n, "!" * (n + 1)) for n in range(count)]
    svodka.map(digest_of(*stories), [tmp_path / "map.svg", tmp_path / "map.html"])
    assert len(circles(tmp_path / "map.svg")) == count


def test_text_stays_text_and_links_stay_on_the_web(browser, tmp_path):
    stories = (
        story(0, MARKUP, "javascript:alert(1)"),
        story(1, "Ferry", "https://news.example/?a&b"),
    )
    svodka.map(digest_of(*stories, title=MARKUP), [tmp_path / "map.html", tmp_path / "map.svg"])
    picture = ElementTree.parse(tmp_path / "map.svg")
    assert [link.get("href") for link in picture.iter(f"{SVG}a")] == [
        None,
        stories[1].coverage[0].article.url,
    ]
    assert picture.find(f".//{SVG}script") is None

    page = opened(browser, tmp_path / "map.html")
    assert page.locator("script").count() == 1
    page.locator(".island a").first.hover()
    assert page.inner_text("#card b") == MARKUP[:-1]
    page.locator(".island a").first.click()
    assert page.inner_text("#details h2") == MARKUP[:-1]
    assert page.locator("#details [href]").count() == 0


def test_pointer_search_and_zoom(browser, digest, tmp_path):
    svodka.map(digest, tmp_path / "map.html")
    page = opened(browser, tmp_path / "map.html")
    first = next(digest.stories)
    page.locator(".island a").first.hover()
    assert page.inner_text("#card b") == first.title

    page.fill("input", first.title.upper())
    assert page.locator(".island a:not(.missed)").count() == 1

    width = page.locator(".shore").first.bounding_box()["width"]
    page.locator(".legend button").first.click()
    assert page.locator(".shore").first.bounding_box()["width"] > 2 * width


def test_a_circle_opens_its_story(browser, digest, tmp_path):
    svodka.map(digest, tmp_path / "map.html")
    page = opened(browser, tmp_path / "map.html")
    largest = max(digest.stories, key=lambda story: len(story.coverage))
    circle = page.locator(f'[data-story="{largest.id}"]')
    circle.click()
    assert page.inner_text("#details h2") == largest.title
    assert largest.annotation[0].text[-30:] in page.inner_text("#details")
    links = {link.get_attribute("href") for link in page.locator("#details a").all()}
    assert links >= {entry.article.url for entry in largest.coverage}
    assert len(page.context.pages) == 1

    page.keyboard.press("Escape")
    assert page.is_hidden("#details")
    page.keyboard.press("Enter")
    assert page.inner_text("#details h2") == largest.title


def test_a_tap_on_a_phone_opens_the_story(browser, digest, tmp_path):
    svodka.map(digest, tmp_path / "map.html")
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = opened(browser, tmp_path / "map.html", **phone)
    page.locator(".island a").first.tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    link = page.get_attribute("#details h2 a", "href")
    assert link == next(digest.stories).coverage[0].article.url
    page.tap("#close")
    assert page.is_hidden("#details")


def test_search_knows_word_forms_and_counts(browser, tmp_path):
    headlines = [
        "Мосты через Светлую закрыли на ремонт",
        "На мосту зажгли ёлку для детей",
        "Стоимость мостовой выросла",
        "Завод «Кварцелит» купил Ивантеевку",
        "Ferries stopped as the city closes the port",
    ]
    stories = [story(number, headline) for number, headline in enumerate(headlines)]
    svodka.map(digest_of(*stories), tmp_path / "map.html")
    page = opened(browser, tmp_path / "map.html")
    for typed, expected in {
        "мостами": "01",
        "мост": "01",
        "закрыл МОСТ": "0",
        "ребёнок елки": "1",
        "стоим": "2",
        "кварцелитом": "3",
        "ferry stopping": "4",
        "cities closed": "4",
        "паром": "",
    }.items():
        page.fill("input", typed)
        found = page.locator(".island a:not(.missed)").all()
        assert "".join(link.get_attribute("data-story") for link in found) == expected, typed
        assert page.inner_text("output") == f"Stories found: {len(expected)}"

    page.fill("input", "мостов")
    for headline in headlines[0], headlines[1], headlines[0]:
        page.keyboard.press("Enter")
        assert page.inner_text("#details h2") == headline
    page.fill("input", "")
    assert page.inner_text("output") == ""


def test_command_line(cli, tmp_path):
    cli("map", NEWS, "-o", "map.html", "--title", "Утро")
    assert "Утро: карта сюжетов" in (tmp_path / "map.html").read_text(encoding="utf-8")
    assert ".html or .svg" in cli("map", NEWS, "-o", "map.png", status=2).stderr
