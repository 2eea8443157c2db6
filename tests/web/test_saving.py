"""What leaves the dashboard: it obeys withdrawal at the click, is audited, and stays out of the browser's history."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import pytest
from dash import html
from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import correcting, erasure, exporting, running
from plantar_dash.pipeline.roster import member_called, roster
from plantar_dash.study import audit, references, results
from plantar_dash.web.app import PAGES, create_app, render_page
from tests.browser import QUIET_CHROMIUM, chromium_path
from tests.builders import recording

ANALYSIS_PAGES = {
    "profiles": "/profiles",
    "sensors": "/sensors",
    "gait": "/gait",
    "thermal": "/temperature",
    "warming": "/temperature/insoles",
    "sway": "/sway",
}


def withdraw(study, key):
    correcting.correct_participant(study, key, {"withdrawn": True})


def erase(study, key):
    withdraw(study, key)
    erasure.erase(study, key)


def a_member(study, kind):
    return exporting.people_of_analysis(study, results.own_latest(study, kind).id)[0]


def parts(study, path, search=""):
    return list(html.Div(render_page(study, path, search))._traverse())


def words(study, path, search=""):
    found = parts(study, path, search)
    texts = [*found, *(getattr(part, "children", None) for part in found)]
    return " ".join(text for text in texts if isinstance(text, str))


@pytest.fixture
def small(study, add):
    add({f"ZQ{n}_1_L.csv": recording(n) for n in range(71, 75)})
    return study


@pytest.fixture
def save_table(small):
    client = create_app(small, "secret").server.test_client()
    client.get("/?token=secret")

    def post(marks=(), rows=(), links=(), stamp=None):
        marks = [{"stamp": stamp or exporting.consent_stamp(small)}, *marks]
        body = {"marks": marks, "columns": ["=A"], "rows": rows, "links": links}
        return client.post("/saved/table", json=body, headers={"Origin": "http://localhost"})

    return post


def test_a_table_loses_the_rows_of_the_withdrawn_and_runs_no_formula(small, save_table):
    first, second, third, _ = roster(small)
    withdraw(small, first.key)
    withdraw(small, second.key)
    links = [f"/p?person={first.handle}", f"/p?recording={second.recordings[0].id}", f"/p?person={third.handle}", ""]
    reply = save_table(rows=[["ZQ71"], ["ZQ72"], ["@SUM(1)"], [-1.5]], links=links)
    assert reply.data.decode("utf-8-sig").split() == ["'=A", "'@SUM(1)", "-1.5"]
    line = audit.lines(small)[0]
    assert (line.action, line.participants) == ("export", ["zq73"])


def test_nothing_is_saved_of_an_analysis_or_a_person_that_is_withdrawn(small, save_table):
    marks = (
        [{"analysis": running.run(small, PROFILES, ProfileRequest(), review=False)}],
        [{"person": roster(small)[0].handle}],
    )
    assert [save_table(one).status_code for one in marks] == [200, 200]
    assert sorted(audit.lines(small)[1].participants) == ["zq71", "zq72", "zq73", "zq74"]
    withdraw(small, "zq71")
    assert [save_table(one).status_code for one in marks] == [400, 400]
    assert audit.lines(small)[0].action == "correction"


@pytest.mark.parametrize("leave", [withdraw, erase])
def test_a_page_drawn_before_somebody_left_saves_nothing(small, save_table, leave):
    stamp = exporting.consent_stamp(small)
    leave(small, "zq71")
    assert "Reload" in save_table(rows=[["ZQ71"]], links=[""], stamp=stamp).text


def test_a_malformed_table_is_refused(save_table):
    assert save_table(rows=[["a"]], links=[]).status_code == 400


def test_no_page_has_a_data_link(demo):
    search = f"person={roster(demo)[0].handle}"
    links = [getattr(part, "href", "") for path in PAGES for part in parts(demo, path, search)]
    assert {link[0] for link in links if link} <= {"/", "#"}


@pytest.mark.parametrize(("kind", "path"), ANALYSIS_PAGES.items())
def test_a_withdrawn_analysis_offers_no_download(demo, kind, path):
    def downloads():
        return [part for part in parts(demo, path) if getattr(part, "href", "").startswith(("/download/", "/present"))]

    assert len(downloads()) >= 2
    withdraw(demo, a_member(demo, kind))
    assert downloads() == []
    assert "Somebody in this analysis has withdrawn" in words(demo, path)
    assert "basis-withdrawn" in [getattr(part, "className", None) for part in parts(demo, path)]


@pytest.mark.parametrize(("leave", "why"), [(withdraw, "has withdrawn"), (erase, "was erased")])
def test_saved_models_and_profiles_say_that_they_are_withdrawn(demo, leave, why):
    for kind in ("gait", "thermal"):
        references.save(demo, results.own_latest(demo, kind).id, f"Our {kind}")
    *_, stays = exporting.people_of_analysis(demo, results.own_latest(demo, "profiles").id)
    for key in {a_member(demo, kind) for kind in ("gait", "thermal", "profiles")}:
        leave(demo, key)
    for path in ("/gait", "/gait/identification", "/gait/steps", "/temperature", "/temperature/person"):
        assert f"is withdrawn, because a member {why}" in words(demo, path)
        assert "Rebuild as version 2" in words(demo, path)
    said = words(demo, "/participants/person", f"person={member_called(demo, stays).handle}")
    assert f"The reference “Demo profiles” is withdrawn, because a member {why}" in said
    assert "no profiles" not in said.lower()
    assert all("No profiles yet" not in words(demo, path) for path in ("/", "/profiles"))


@pytest.mark.parametrize(("kind", "path"), [("gait", "/gait/steps"), ("thermal", "/temperature")])
def test_a_model_is_rebuilt_after_an_erasure(dashboard, demo, kind, path):
    name = results.own_latest(demo, kind).name
    erase(demo, a_member(demo, kind))
    page = dashboard(demo)
    page.goto(path)
    page.get_by_role("button", name="Rebuild as version 2").click()
    expect(page.get_by_text("The reference has a new version.")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("is withdrawn")).to_have_count(0)
    assert results.own_latest(demo, kind).title == f"{name} (version 2)"


def test_leaving_the_slides_shows_no_id(dashboard, demo):
    page = dashboard(demo)
    page.goto("/present")
    expect(page.locator(".slide.current")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("The presentation has ended")).to_be_visible()
    page.keyboard.press("Escape")
    shown = page.locator("body").inner_text()
    assert [member.person.id for member in roster(demo) if member.person.id in shown] == []


def test_downloads_leave_nothing_in_the_history_and_obey_a_withdrawal_made_elsewhere(small, served, chromium, tmp_path):
    running.run(small, PROFILES, ProfileRequest(), review=False)
    link = served(small)
    origin = "/".join(link.split("/")[:3])
    options = {"executable_path": chromium_path(chromium.browser_type), "args": QUIET_CHROMIUM, "base_url": origin}
    profile = tmp_path / "profile"

    def saved(control):
        with page.expect_download() as download:
            control.dispatch_event("click")
        addresses.append(download.value.url)
        return Path(download.value.path()).read_bytes()

    addresses = []
    with chromium.browser_type.launch_persistent_context(profile, **options) as browser:
        page = browser.new_page()
        page.goto(link)
        page.goto("/participants")
        assert b"ZQ71" in saved(page.get_by_title("Save this table as CSV"))
        page.goto("/profiles")
        expect(page.locator(".graph").first.locator(".main-svg").first).to_be_visible()
        controls = [
            page.get_by_title(f"Save this {what}").first for what in ("figure as SVG", "figure as PNG", "table")
        ]
        controls += [page.get_by_role("link", name=name).last for name in ("Download CSV", "Excel")]
        starts = [saved(control)[:4] for control in controls]
        assert starts == [b"<svg", b"\x89PNG", b"\xef\xbb\xbfC", b"\xef\xbb\xbfP", b"PK\x03\x04"]

        withdraw(small, "zq71")
        for control in controls:
            control.dispatch_event("click")
            expect(page.locator("#problem")).to_be_visible()
            page.locator("#problem").get_by_role("button").click()
            expect(page.locator("#problem")).to_be_hidden()
        page.goto("/participants")
        rows = csv.reader(saved(page.get_by_title("Save this table as CSV")).decode().splitlines())
        assert [row[0] for row in rows][1:] == ["ZQ72", "ZQ73", "ZQ74"]

    assert sum(line.action == "export" for line in audit.lines(small)) == len(addresses) == 7
    with closing(sqlite3.connect(profile / "Default" / "History")) as history:
        kept = [url for (url,) in history.execute("SELECT url FROM downloads_url_chains")]
        everything = unquote(json.dumps(list(history.iterdump()))).casefold()
    assert sorted(kept) == sorted(addresses)
    assert all(url.startswith(f"blob:{origin}/") for url in kept)
    assert "zq7" not in everything
    assert "data:" not in everything
