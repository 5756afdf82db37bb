"""The morning edition, by a clock that the tests set, and to a loopback SMTP server."""

from contextlib import suppress
from datetime import datetime, timedelta
from threading import Event
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

import svodka
from svodka.collect import World
from svodka.workspace import morning
from svodka.workspace.settings_editing import save_settings

EVERY_DAY = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
TITLES = [
    "Мост через Тишму закрыли на ремонт до весны",
    "Хоккеисты Озёрска выиграли матч в овертайме",
    "Завод «Вольтарис» увеличил выручку на треть",
    "В Заречье открыли новую поликлинику",
]


class Desk:
    """A workspace that is opened anew for each look at the clock, as after a restart."""

    def __init__(self, folder, mailbox):
        self.folder, self.world = folder, World(clock=lambda: self.now)
        # A Monday.
        self.now = datetime(2026, 10, 5, 7, tzinfo=ZoneInfo("Europe/Moscow"))
        svodka.Workspace.init(folder, timezone="Europe/Moscow")
        self._titles = iter(TITLES)
        self.set(**mailbox.settings, mail__from="press@firm.test", mail__to=["director@firm.test"])

    def open(self):
        return svodka.Workspace(self.folder, world=self.world)

    def add_news(self):
        self.open().add({"title": next(self._titles)}, jobs=1)

    def set(self, **changes):
        changes = {key.replace("__", "."): value for key, value in changes.items()}
        save_settings(context := self.open().context, changes, {}, None)
        morning.note_schedule(context, try_again=True)

    def at(self, moment):
        """The number of editions after a look at this time, which is in Moscow unless it says."""
        given = datetime.fromisoformat(f"2026-{moment}")
        self.now = given if given.tzinfo else given.replace(tzinfo=ZoneInfo("Europe/Moscow"))
        workspace = self.open()
        if morning.is_due(workspace.context):
            with suppress(svodka.SvodkaError):
                morning.publish_if_due(workspace)
        return len(workspace.editions())

    @property
    def shown(self):
        return morning.morning_of(self.open().context)


@pytest.fixture
def desk(tmp_path, mailbox):
    (made := Desk(tmp_path / "desk", mailbox)).add_news()
    return made


def test_once_a_day_through_sleep_and_changes_of_the_clock(desk, mailbox):
    desk.set(schedule__time="07:45")
    assert [desk.at(f"10-05 {time}") for time in ("07:44", "07:45", "07:46", "23:00")] == [
        0,
        1,
        1,
        1,
    ]
    desk.add_news()
    # The clock is set back, and the time is moved on.
    assert [desk.at(f"10-05 {time}") for time in ("07:00", "07:50")] == [1, 1]
    desk.set(schedule__time="21:00")
    assert desk.at("10-05 21:01") == 1
    desk.set(schedule__time="07:45")
    # Asleep from Monday until noon on Thursday, and again from then until Saturday.
    assert [desk.at(time) for time in ("10-08 12:00", "10-08 12:01", "10-10 09:00")] == [2, 2, 2]
    assert f"{desk.shown.next:%a %H:%M}" == "Mon 07:45"
    desk.add_news()
    # A clock that was weeks ahead holds up no later day.
    assert desk.at("11-30 08:00") == 3
    desk.add_news()
    assert desk.at("10-12 07:45") == 4
    assert mailbox.recipients == ["director"] * 4


def test_a_time_that_has_passed_when_it_is_set_waits_for_tomorrow(desk):
    desk.set(schedule__time="06:30")
    assert [desk.at(time) for time in ("10-05 07:01", "10-06 06:30")] == [0, 1]


def test_an_hour_that_is_skipped_or_repeated_gives_one_edition(desk):
    desk.at("03-28 12:00")
    desk.set(timezone="Europe/Berlin", schedule__time="02:30", schedule__days=EVERY_DAY)
    assert [desk.at(f"03-29 {t}") for t in ("01:59+01:00", "03:30+02:00", "04:30+02:00")] == [
        0,
        1,
        1,
    ]
    desk.add_news()
    assert [desk.at(f"10-25 {t}") for t in ("02:29+02:00", "02:30+02:00", "02:30+01:00")] == [
        1,
        2,
        2,
    ]


def test_an_edition_that_the_analyst_has_just_published_is_the_one_sent(desk, mailbox):
    desk.set(schedule__time="07:45")
    desk.open().publish()
    desk.add_news()
    assert (desk.at("10-05 07:45"), desk.shown.edition, mailbox.recipients) == (1, 1, ["director"])


def test_every_edition_of_that_morning_is_sent(desk, mailbox):
    desk.set(schedule__time="07:45")
    desk.open().publish()
    desk.add_news()
    desk.open().publish()
    assert (desk.at("10-05 07:45"), desk.shown.edition, len(mailbox.messages)) == (2, 2, 2)


def test_nothing_goes_out_on_a_morning_without_news(desk, mailbox):
    desk.open().publish()
    desk.set(schedule__time="07:45", schedule__days=["tue"])
    assert (desk.at("10-06 07:45"), mailbox.messages) == (1, [])
    desk.add_news()
    desk.open().publish()
    assert (desk.at("10-06 09:00"), desk.shown.edition, desk.shown.error) == (2, None, None)
    assert not mailbox.messages


def test_a_failed_sending_is_tried_again_a_few_times_without_a_second_edition(desk, mailbox):
    desk.set(schedule__time="07:45")
    mailbox.replies["director@firm.test"] = "450 Try later"
    times = (f"10-05 0{hour}:{minute:02}" for hour in (8, 9) for minute in range(0, 60, 5))
    assert {desk.at(time) for time in times} == {1}
    assert len(mailbox.greetings) == morning.MOST_TRIES
    assert "450" in desk.shown.error and not desk.shown.retries

    mailbox.replies.clear()
    desk.set(title="Saving the settings gives it its tries back")
    assert (desk.at("10-05 10:00"), desk.shown.error, mailbox.recipients) == (1, None, ["director"])


def test_a_later_time_makes_no_second_edition_after_a_failed_sending(desk, mailbox):
    desk.set(schedule__time="07:45")
    mailbox.replies["director@firm.test"] = "450 Try later"
    assert desk.at("10-05 07:45") == 1
    desk.add_news()
    desk.set(schedule__time="15:00")
    assert desk.at("10-05 15:00") == 1


def test_a_try_that_is_cut_short_is_finished_after_a_restart(desk, mailbox, monkeypatch):
    desk.set(schedule__time="07:45")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(svodka.Workspace, "send", interrupt)
        desk.at("10-05 07:45")
    assert desk.shown.error and desk.shown.retries
    assert (desk.at("10-05 07:55"), mailbox.recipients) == (1, ["director"])


def interrupt(*_):
    raise KeyboardInterrupt


def test_nothing_empty_goes_out_while_every_source_is_down(desk, mailbox, serve):
    desk.open().publish()
    desk.open().add_sources([serve().url("/rss")], poll=False)
    desk.set(schedule__time="07:45")
    assert [desk.at(time) for time in ("10-06 07:45", "10-06 07:55")] == [1, 1]
    assert desk.shown.error and not mailbox.messages


def test_updates_at_the_set_interval_send_the_alerts(desk, start, mailbox):
    editor = start(world=desk.world)
    bank = {"name": "Тишмабанк", "query": "Тишмабанк", "alert": ["any"]}
    editor.http.put("/api/objects", json={"objects": [bank]}).raise_for_status()
    editor.set(mail__alerts_to=["duty@firm.test"], schedule__every=30).raise_for_status()
    editor.post("update")
    editor.workspace.add({"title": "Тишмабанк открыл офис в Заречье", "published": desk.now})
    mailbox.on_message = (arrived := Event()).set
    desk.now += timedelta(minutes=30)
    assert arrived.wait(60) and mailbox.recipients == ["duty"]


def test_the_editor_publishes_on_time_and_shows_how_it_went(desk, start, visit, mailbox):
    editor = start(world=desk.world)
    page = visit(editor, "settings")
    page.get_by_label("Выпускать и рассылать").check()
    page.get_by_label("Время").fill("07:30")
    page.get_by_role("button", name="Сохранить", exact=True).click()
    expect(page.locator("#toolbar")).to_contain_text("07:30")
    assert editor.workspace.config.schedule.every == 60

    mailbox.replies["director@firm.test"] = "450 Try later"
    desk.now += timedelta(minutes=30)
    expect(page.locator("#failure")).to_contain_text("дошёл не до всех. Следующая попытка")
    page.get_by_role("link", name="Подробности").click()
    expect(page.locator(".notice.bad")).to_contain_text("не отправлен на director@firm.test: 450")

    mailbox.replies.clear()
    desk.now += timedelta(minutes=10)
    expect(page.locator(".notice.calm")).to_contain_text("вышел выпуск")
    expect(page.locator("#failure")).to_be_hidden()
    (message,) = mailbox.messages
    assert "Мост через Тишму" in message.get_body("plain").get_content()
