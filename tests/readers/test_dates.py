"""The date reader."""

from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svodka
from svodka import UsageError
from svodka.dates import find_date, parse_date, resolve_zone

OMSK = ZoneInfo("Asia/Omsk")
FETCHED = datetime(2026, 10, 6, 10, tzinfo=OMSK)
FULL = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
SHORT = "янв. февр. мар. апр. май июн. июл. авг. сент. окт. нояб. дек."
ENGLISH = "Jan Feb March Apr May June Jul Aug Sept Oct Nov December"


@pytest.mark.parametrize("names", [FULL, SHORT, ENGLISH, FULL.upper()])
def test_every_month(names):
    for month, name in enumerate(names.split(), 1):
        expected = datetime(2005, month, 13, 19, 13, tzinfo=UTC)
        assert parse_date(f"13 {name} 2005 19:13", UTC) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("05.10.2026", "2026-10-05T00:00:00+06:00"),
        ("2026-10-05", "2026-10-05T00:00:00+06:00"),
        ("2026-10-05+03:00", "2026-10-05T00:00:00+03:00"),
        ("5.10.26 7:30", "2026-10-05T07:30:00+06:00"),
        ("05.10.2026 07:30 MSK", "2026-10-05T07:30:00+03:00"),
        ("2026-10-05 07:30 GMT+3", "2026-10-05T07:30:00+03:00"),
        ("05.10.2026г. 07.30 (мск)", "2026-10-05T07:30:00+03:00"),
        ("05.10.2026 07:30 МСК+2", "2026-10-05T07:30:00+05:00"),
        ("07:30, 5\xa0октября 2026", "2026-10-05T07:30:00+06:00"),
        ("«5» октября 2026 г. в 7:30", "2026-10-05T07:30:00+06:00"),
        ("Thu, 03 Sep 15 00:01:01 +0200", "2015-09-03T00:01:01+02:00"),
        ("Пн, 05 Окт 2026 07:30:00 +0300", "2026-10-05T07:30:00+03:00"),
        ("Mon, 5 Oct 2026 07:30:00 -0400 (EDT)", "2026-10-05T07:30:00-04:00"),
        ("Mon Oct 05 07:30:00 +0000 2026", "2026-10-05T07:30:00+00:00"),
        ("Oct. 5th, 2026 at 12:05 a.m. EDT", "2026-10-05T00:05:00-04:00"),
        ("25/09/2026 1:05 PM", "2026-09-25T13:05:00+06:00"),
        ("09/25/2026", "2026-09-25T00:00:00+06:00"),
        ("05-Oct-26", "2026-10-05T00:00:00+06:00"),
        ("20261005", "2026-10-05T00:00:00+06:00"),
        ("20261005T073000Z", "2026-10-05T07:30:00+00:00"),
        ("1701011200", "2023-11-26T15:06:40+00:00"),
        ("1701011200000", "2023-11-26T15:06:40+00:00"),
        ("46300,5", "2026-10-05T12:00:00+06:00"),
    ],
)
def test_spellings(text, expected):
    assert parse_date(text, OMSK).isoformat() == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "скоро",
        "05/10/2026",
        "31.02.2026",
        "2026",
        "0001-01-01",
        "05.10.2026 07:30 IST",
        "5 мая",
    ],
)
def test_what_is_unclear_is_not_guessed(text):
    assert parse_date(text, OMSK) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Вчера, 15:33", datetime(2026, 10, 5, 15, 33, tzinfo=OMSK)),
        ("2 часа назад", FETCHED - timedelta(hours=2)),
        ("an hour ago", FETCHED - timedelta(hours=1)),
        ("23:10", datetime(2026, 10, 5, 23, 10, tzinfo=OMSK)),
        ("31 декабря, 12:00", datetime(2025, 12, 31, 12, tzinfo=OMSK)),
    ],
)
def test_relative_dates_need_the_time_of_fetching(text, expected):
    assert parse_date(text, OMSK, now=FETCHED) == expected
    assert parse_date(text, OMSK) is None


def test_a_byline_gives_its_first_date_that_is_not_in_the_future():
    byline = "Выборы 01.01.2030 | Редакция, 5 октября 2026, 12:30 | 1234 просмотра"
    assert find_date(byline, OMSK, now=FETCHED) == datetime(2026, 10, 5, 12, 30, tzinfo=OMSK)
    assert find_date("Сегодня вышла версия 1.2.10.3", OMSK, now=FETCHED) is None


def test_zones():
    assert resolve_zone("asia/omsk") == OMSK
    assert resolve_zone("UTC+3") == resolve_zone("+03:00") == timezone(timedelta(hours=3))
    with pytest.raises(UsageError, match="Mars/Base"):
        resolve_zone("Mars/Base")


@given(
    st.datetimes(datetime.fromisoformat("1970-01-01"), datetime.fromisoformat("2068-01-01")),
    st.sampled_from(["%d.%m.%Y %H:%M", "%H:%M %d.%m.%y", "%B %d, %Y %I:%M %p", "%Y/%m/%d %H:%M"]),
)
def test_written_dates_read_back(moment, form):
    expected = moment.replace(second=0, microsecond=0, tzinfo=UTC)
    assert parse_date(moment.strftime(form), UTC) == expected


@given(st.lists(st.sampled_from([*"0123456789.:/-+ T", "2026", "окт", "вчера", "msk", "²", "e9"])))
def test_any_text_gives_an_aware_date_or_none(pieces):
    for read in (parse_date, find_date):
        moment = read("".join(pieces), OMSK, now=FETCHED)
        assert moment is None or moment.utcoffset() is not None


def test_msk_is_three_hours_ahead_even_in_a_summer_of_the_past():
    (article,) = svodka.read({"title": "Мост", "published": "13 авг. 2005 07:30 MSK"})
    assert article.published.isoformat() == "2005-08-13T07:30:00+03:00"
