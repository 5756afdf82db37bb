"""How documents and data formats give storylines, ads and routine news. All text is fictional."""

import io
import json
import shutil
import subprocess
from dataclasses import replace
from datetime import datetime, timedelta

import openpyxl
import pypdfium2
import pytest
from lxml import etree, html

from svodka.model import Article, Coverage, Digest, Overview, Passage, Recap, Section, Story
from svodka.render import render_digest
from svodka.render.mail import mail_body

from .test_formats import ATOM, DOCUMENTS, as_seen

START = datetime.fromisoformat("2026-10-05T01:00Z")


def event(hour, title=None, line="flood", notices=(), text=None, fact=None, **fields):
    """A story that came out so many hours after one o'clock."""
    name, title = f"{line}{hour}", title or f"Событие {hour}"
    time = START + timedelta(hours=hour)
    article = Article(name, title, "", f"https://v.example/{name}", f"Газета {hour}", time)
    passages = (Passage(text or f"Подробности {hour}.", article),)
    coverage = (Coverage(article, title, notices=notices),)
    fields |= {"storyline": line, "outlet_names": (article.source,)}
    facts = (Passage(fact, article),) if fact else ()
    return Story(name, title, coverage, passages, passages, fact=facts, **fields)


def digest_with(*stories, **fields):
    return Digest("Сводка", "ru", (Section("Город", stories),), period=(START, START), **fields)


def seen(digest, suffix):
    if suffix == "mail":
        return " ".join(mail_body(digest, attached=False).text.split())
    return as_seen(digest, suffix)[0]


def chronology(digest):
    page = html.fromstring(render_digest(digest, ".html"))
    return [" ".join(li.text_content().split()) for li in page.xpath("//*[@class='chronology']/li")]


@pytest.fixture
def flood():
    return (
        event(1, "Дамбу прорвало", importance=9, recap=Recap(3, "Река поднялась", ("* Знак.",), 2)),
        event(0, "Объявлена тревога", notices=("** Иноагент.",)),
        event(2, "Дамба не выдержала", repeats=True),
        event(3, "Вода уходит", fact="Уровень упал на метр."),
    )


@pytest.mark.parametrize("suffix", [*DOCUMENTS, ".atom", "mail"])
def test_a_storyline_is_one_block(flood, suffix):
    text = seen(digest_with(*flood), suffix)
    for expected in (
        "Продолжение · Газета 1 · 5 октября, 02:00 · 4 источника",
        "Ранее (выпуск 3): Река поднялась * Знак.",
        "Подробности 1.",
        "5 октября, 01:00",
        "Объявлена тревога (Газета 0) ** Иноагент.",
        "Последнее: Вода уходит (Газета 3)",
        "Уровень упал на метр.",
        "Повторы: 1 сюжет. Поздние пересказы: 2 публикации.",
        "Источники темы: Газета 1, Газета 0, Газета 2, Газета 3",
    ):
        before, found, text = text.partition(expected)
        assert found, expected
        assert "не выдержала" not in before


def test_a_long_storyline_shows_turning_points_and_every_correction():
    stories = [event(n, importance=n % 7, outlets=5) for n in range(1, 21)]
    stories[13] = replace(stories[13], corrects="article", repeats=True)
    lead = event(6, importance=50, outlets=5)
    digest = digest_with(lead, event(0), *stories[:5], *stories[6:], event(21))
    lines = chronology(digest)
    hours = [int(line.split("Событие ")[1].split()[0]) for line in lines]
    assert hours == [4, 5, 12, 13, 14, 19, 20]
    assert "Уточнение · Событие 14" in lines[4]
    assert lines[4].endswith("Подробности 14.")
    text = seen(replace(digest, top=(lead,)), ".md")
    assert "Последнее: Событие 20" in lines[-1] and text.count("Событие 20") == 1
    assert "Ещё 14 сюжетов темы не показаны." in text
    assert "есть уточнение" in text


def test_a_block_gives_its_headline_and_its_time_once():
    lead = event(5, "Дамбу прорвало", importance=9)
    lead = replace(lead, coverage=(*lead.coverage, *event(1).coverage))
    text = seen(digest_with(lead, event(3, "Вода пришла в город")), ".md")
    assert text.count("Дамбу прорвало") == 1
    assert "Газета 5 · 5 октября, 02:00" in text and "06:00" not in text


def test_a_denial_stands_above_the_rumour_and_in_the_top():
    rumour = event(1, "Сообщают о прорыве дамбы", importance=9, fact="Вода идёт к городу.")
    denial = event(2, "Мэрия опровергла прорыв дамбы", denies=True)
    digest = digest_with(rumour, denial, event(3, marginal=True), top=(rumour,))
    top, block, rest = seen(digest, ".md").split(
        "Опровержение (5 октября, 03:00): Мэрия опровергла"
    )
    assert "Вода идёт" not in top + block and "Подробности 1." in rest
    assert not chronology(digest) and "Ещё 1 сюжет темы не показан." in rest


def test_what_was_corrected_is_not_recalled():
    story = event(1, corrects="edition", recap=Recap(3, "Воду можно пить"))
    text = seen(digest_with(story), ".md")
    assert "Ранее (выпуск 3)" in text
    assert "можно пить" not in text


def test_a_storyline_of_one_story_looks_as_a_story_does(word_lines):
    story = event(1)
    old = word_lines(digest_with(replace(story, storyline="")))
    assert word_lines(digest_with(story)) == [*old[:2], old[2] + " · 1 тема", *old[3:]]


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_full_detail_gives_turning_points_and_discrepancies(flood, suffix):
    first, second = (story.coverage[0].article for story in flood[:2])
    figures = ((Passage("Затоплено 12 домов.", second), Passage("Затоплено 20 домов.", first)),)
    digest = digest_with(replace(flood[0], discrepancies=figures), *flood[1:])
    text = seen(replace(digest, detail="full"), suffix)
    assert "Затоплено 12 домов. (Газета 0)" in text.partition("Расхождения")[2]
    assert [f"Подробности {n}." in text for n in range(4)] == [True, True, False, True]
    assert "Расхождения" not in seen(digest, suffix)


@pytest.mark.parametrize("suffix", [*DOCUMENTS, "mail"])
def test_a_top_item_has_its_fact_and_the_outlets_of_its_storyline(flood, suffix):
    lead = event(1, "Дамбу прорвало", fact="Затоплены три улицы.", importance=9)
    text = seen(digest_with(lead, *flood[1:], top=(lead,)), suffix).replace(" —", "")
    assert "Дамбу прорвало 4 источника Затоплены три улицы." in text


def test_ads_are_counted_apart_and_make_no_section():
    ad = event(3, "Казино", "ad", shown=False, kind="ad", kind_reason="erid")
    cut = [event(n, line="cut", shown=False) for n in (1, 2)]
    junk = event(4, line="junk", shown=False, kind="junk")
    sections = (Section("Город", (event(0), *cut, junk)), Section("Досуг", (ad,)))
    digest = replace(digest_with(), sections=sections)
    text = seen(digest, ".md")
    for expected in (
        "5 сюжетов · 4 темы, в документ вошла 1",
        "Ещё 1 тема раздела не вошла",
        "не вошли в документ: 1 тема (2 сюжета, 2 публикации)",
        "Не показана реклама: 1 сюжет (1 публикация).",
        "без новостей: 1 сюжет",
    ):
        assert expected in text
    assert (text.count("Досуг"), text.count("Казино")) == (1, 0)
    (story,) = json.loads(render_digest(digest, ".json"))["sections"][1]["stories"]
    assert (story["kind"], story["kind_reason"], story["shown"]) == ("ad", "erid", False)
    assert sheets(digest)["Публикации"][-1]["Признаки вида"] == "erid"


def test_routine_weather_is_one_line_and_one_entry(word_lines):
    weather = [event(n, f"Дождь {n}", f"w{n}", routine=True, importance=-n) for n in range(1, 6)]
    digest = digest_with(event(0), *weather)
    assert [line for line in word_lines(digest) if "Дождь" in line] == [
        "Погода: Дождь 1 (Газета 1); Дождь 2 (Газета 2); Дождь 3 (Газета 3) и ещё 2 сюжета"
    ]
    feed = etree.fromstring(render_digest(digest, ".atom"))
    assert feed.xpath("a:entry/a:title/text()", namespaces=ATOM) == ["Событие 0", "Погода"]


def test_html_contents_reach_every_block(flood):
    page = html.fromstring(render_digest(digest_with(*flood, event(5, line="fair")), ".html"))
    links = page.xpath("//nav//details/a")
    assert [link.text for link in links] == ["Дамбу прорвало", "Событие 5"]
    for link in links:
        assert page.get_element_by_id(link.get("href")[1:]).text_content() == link.text
    assert page.xpath("//a[@class='up']/@href") == ["#contents"]


@pytest.fixture
def cut_to_ten():
    words = "администрация области сообщила о новых подробностях этого большого дела"
    sections = []
    for n in range(10):
        fact = f"Факт номер {n}: {words}."
        texts = {"line": f"s{n}_", "text": f"{fact} {words} {words}.", "fact": fact}
        stories = [event(hour, f"{hour} {words}", importance=-hour, **texts) for hour in range(30)]
        sections.append(Section(f"Раздел {n}", (*stories, event(0, line=f"cut{n}", shown=False))))
    top = tuple(section.stories[0] for section in sections[:7])
    return replace(digest_with(), sections=tuple(sections), top=top)


def test_ten_long_storylines_fit_two_pages_and_repeat_no_sentence(cut_to_ten):
    assert len(pypdfium2.PdfDocument(render_digest(cut_to_ten, ".pdf"))) == 2
    for suffix in (".docx", ".pdf"):
        text = seen(cut_to_ten, suffix)
        assert [text.count(f"Факт номер {n}") for n in range(7)] == [1] * 7
    assert len(chronology(cut_to_ten)) == 60


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_ten_long_storylines_fit_two_pages_in_libreoffice(cut_to_ten, tmp_path):
    (tmp_path / "short.docx").write_bytes(render_digest(cut_to_ten, ".docx"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "short.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert len(pypdfium2.PdfDocument((tmp_path / "short.pdf").read_bytes())) == 2


def test_json_links_stories_and_storylines(flood):
    data = json.loads(render_digest(digest_with(*flood), ".json"))
    (storyline,) = data["storylines"]
    assert storyline["stories"] == ["flood0", "flood1", "flood2", "flood3"]
    assert (storyline["id"], storyline["lead"], storyline["outlets"]) == ("flood", "flood1", 4)
    lead, *_, last = data["sections"][0]["stories"]
    assert (lead["storyline"], lead["recap"]["edition"]) == ("flood", 3)
    assert last["fact"] == "Уровень упал на метр."


def sheets(digest):
    book = openpyxl.load_workbook(io.BytesIO(render_digest(digest, ".xlsx")))
    tables = {sheet.title: list(sheet.values) for sheet in book}
    return {
        name: [dict(zip(header, row, strict=True)) for row in rows]
        for name, (header, *rows) in tables.items()
    }


def test_xlsx_has_storylines_outlets_and_plain_posts(flood):
    post = Article("p", "", "**Мост открыт**\n\nСм. [схему](https://v.example/1).", source="Канал")
    book = sheets(digest_with(*flood, Story("p", "Мост открыт", (Coverage(post, "Мост открыт"),))))
    assert list(book) == ["Публикации", "Темы", "Источники"]
    row = book["Публикации"][-1]
    assert (row["Заголовок"], row["Текст"]) == ("Мост открыт", "Мост открыт\nСм. схему.")
    assert [(row["Тема"], row["Сюжетов"]) for row in book["Темы"]] == [
        ("Дамбу прорвало", 4),
        ("Мост открыт", 1),
    ]
    assert [(row["Источник"], row["Первым в теме"]) for row in book["Источники"]] == [
        ("Газета 0", 1),
        *((name, 0) for name in ("Газета 1", "Газета 2", "Газета 3", "Канал")),
    ]


@pytest.mark.parametrize("suffix", [*DOCUMENTS, ".atom"])
def test_an_international_domain_prints_in_its_own_letters(story, digest_of, suffix):
    site = "озерянск.example".encode("idna").decode()
    digest = digest_of(
        story("a", "Мост", article=Article("a", url=f"https://{site}/1")),
        story("b", "Порт", article=Article("b", source=site)),
        overview=Overview(outlets=((site, 3),) * 3),
        failed_sources=((site, "timed out"),),
    )
    text, links = as_seen(digest, suffix)
    assert "озерянск.example" in text
    assert "xn--" not in text
    assert f"https://{site}/1" in links


def test_a_short_document_keeps_a_correction_without_repeating_its_fact():
    lead = event(
        1, text="Воду пить нельзя. Её кипятят.", fact="Воду пить нельзя.", corrects="edition"
    )
    text = seen(digest_with(lead, event(2, line="cut", shown=False), top=(lead,)), ".docx")
    assert (text.count("Воду пить нельзя."), text.count("Её кипятят.")) == (1, 1)


def test_lone_reports_do_not_fill_up_a_chronology_of_confirmed_stories():
    stories = [event(n, outlets=1 if n in (2, 3) else 4) for n in range(1, 6)]
    digest = digest_with(event(0, importance=9, outlets=4), *stories)
    assert [line.split("Событие ")[1][0] for line in chronology(digest)] == ["1", "4", "5"]
    assert "Ещё 2 сюжета темы не показаны." in seen(digest, ".md")


def test_a_claim_in_a_chronology_keeps_its_speaker():
    claim = event(0, "Дамба выдержит", fact="Об этом заявил мэр Иван Петров.")
    assert "Иван Петров" in chronology(digest_with(event(1, importance=9), claim))[0]
