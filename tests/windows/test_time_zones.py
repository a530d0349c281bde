"""Windows has no database of time zones, and its C library refuses times before 1970."""

import zoneinfo
from datetime import datetime, timedelta, timezone
from pathlib import Path

import tzlocal

from support.notes import RISE


def test_runs_are_listed_in_local_time(cli, step):
    run = step("core.value", value=1)
    local = datetime.fromisoformat(run.created).astimezone(timezone(timedelta(hours=8)))

    assert f"{local:%Y-%m-%d %H:%M}" in cli("runs", env={"TZ": "CST-8", "COLUMNS": "200"}).stdout


def test_the_zones_that_the_readers_of_dates_need_are_installed_with_gatework():
    assert not any(Path(folder).exists() for folder in zoneinfo.TZPATH)

    assert datetime(2030, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/London")).tzname() == "BST"
    assert isinstance(tzlocal.get_localzone(), zoneinfo.ZoneInfo)


def test_a_page_keeps_the_day_of_its_own_zone(opened, save):
    head = '<meta property="article:published_time" content="2024-03-01T00:30:00+08:00">'
    page = save("a.html", f"<html><head>{head}</head><body><p>{RISE * 5}</p></body></html>")

    assert opened().extract(page).document.date == "2024-03-01"


def test_a_feed_may_have_a_date_before_1970(opened, save):
    item = "<link>https://example.com/moon</link><pubDate>Sun, 20 Jul 1969 20:17:00 GMT</pubDate>"
    feed = save("a.xml", f'<rss version="2.0"><channel><item>{item}</item></channel></rss>')

    assert [one.saved for one in opened().sources(feed).sources] == ["1969-07-20"]
