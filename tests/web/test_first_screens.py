"""What Overview, Sessions and Upload lead with, and where their tabs and next steps go."""

import base64
import io
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from dash import dcc, html
from PIL import Image
from playwright.sync_api import expect

from plantar_dash.model.layouts import STANDARD
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.pipeline.importing import SKIP, answer_question, waiting_files
from plantar_dash.pipeline.roster import roster
from plantar_dash.present import sketch
from plantar_dash.present.pressure import PicturedFoot
from plantar_dash.present.pressure_scale import scale_for
from plantar_dash.web import demo_study
from plantar_dash.web.app import render_page
from tests.analyses.findings.people import thermograms
from tests.builders import recording


def parts(study, path, kind, search=""):
    return [part for part in html.Div(render_page(study, path, search))._traverse() if isinstance(part, kind)]


def next_steps(study, path):
    return [link.href for link in parts(study, path, dcc.Link) if "btn-primary" in getattr(link, "className", "")]


def test_the_next_step_grows_with_the_study(study, add):
    add({"P0_1_L.csv": recording(0), "P0_1_R.csv": recording(10)})
    own_page = f"/participants/person?person={roster(study)[0].handle}"
    assert next_steps(study, "/") == next_steps(study, "/upload") == [own_page]
    assert [image.alt for image in parts(study, "/", html.Img)] == ["Peak pressure under the feet"]
    assert "Find profiles" not in str([render_page(study, path, "") for path in ("/", "/participants", "/upload")])
    add({f"P{n}_1_L.csv": recording(n) for n in (1, 2)})
    assert next_steps(study, "/") == next_steps(study, "/upload") == ["/participants"]
    add({f"P{n}_1_L.csv": recording(n) for n in (3, 4)})
    assert next_steps(study, "/") == next_steps(study, "/upload") == ["/clustering"]
    add({"P0_2_L.csv": recording(20)})
    assert next_steps(study, "/upload") == [own_page]


def test_a_short_recording_is_not_rounded_to_nothing(study, add):
    add({"P0_1_L.csv": recording(0)})
    assert re.search(r"'[1-9]\d* s'", str(render_page(study, "/", "")))


def test_the_outcome_of_an_answer_leads_until_the_next_upload(study, add):
    add({"P1_1_L.csv": recording(1), "P2_1_L.csv": recording(2)})
    add({"P1_1_L.csv": recording(3), "P2_1_L.csv": recording(4)})
    add({"P9_1_L.csv": recording(9)})

    def titles():
        return [title.children for title in parts(study, "/upload", html.H2)][1:-1]

    last_upload = "Last upload, 1 file: 1 imported"
    answer_question(study, waiting_files(study)[0][0].id, "keep-both")
    assert titles() == ["You answered for 1 file of another upload: 1 imported", "Waiting for your answer", last_upload]
    assert next_steps(study, "/upload") == [f"/participants/person?person={roster(study)[0].handle}"]
    answer_question(study, waiting_files(study)[0][0].id, SKIP)
    assert titles() == ["You answered for 2 files of another upload: 1 imported and 1 skipped", last_upload]
    add({"P8_1_L.csv": recording(8)})
    assert titles() == [last_upload]


@pytest.mark.parametrize("path", ["/participants/history", "/temperature", "/temperature/insoles", "/gait", "/sway"])
def test_every_tab_keeps_the_person_and_the_visit(study, add, path):
    add({"P1_1_L.csv": recording(1)})
    who = {"person": roster(study)[0].handle, "visit": "1-standing"}
    (tabs,) = parts(study, path, html.Nav, "person={person}&visit={visit}".format(**who))
    assert [dict(parse_qsl(urlsplit(tab.href).query)) for tab in tabs.children] == [who] * len(tabs.children)


def test_outlines_open_on_the_person_and_lead_back_to_them(study, add):
    add(thermograms("P1", "2025-03-01", 0) | thermograms("P2", "2025-03-01", 4))
    handle = roster(study)[1].handle
    (tabs,) = parts(study, "/temperature/outlines", html.Nav, f"person={handle}")
    assert {urlsplit(tab.href).query for tab in tabs.children} == {f"person={handle}"}


def test_sessions_say_who_lacks_a_foot(study, add):
    add({"P1_1_L.csv": recording(1), "P1_1_R.csv": recording(2)})
    assert "No foot is missing from any session." in str(render_page(study, "/participants/sessions", ""))
    add({"P2_1_L.csv": recording(3)})
    page = str(render_page(study, "/participants/sessions", ""))
    assert "missing for 1 of 2 recorded people." in page
    assert "1 session with one foot only." in page


def decoded(address):
    return base64.b64decode(address.partition(",")[2])


def test_a_sketch_turns_warm_at_the_limit_and_is_clear_off_the_foot():
    values = np.array([[199.0, np.nan], [200.0, 0.0]])
    axis_mm = np.array([0.0, 10.0])
    picture = PeakPicture(values, np.zeros((2, 2)), ("Heel",), 10, 10, axis_mm, axis_mm)
    svg = decoded(sketch.measured_feet([PicturedFoot(picture, "left")], scale_for("kPa", [], 200))).decode()
    (under, off), (over, _) = np.array(Image.open(io.BytesIO(decoded(re.search('href="(.*?)"', svg)[1]))))
    assert under[2] > under[0]
    assert over.tolist() == [0xFF, 0xA6, 0x30, 255]
    assert off[3] == 0
    assert decoded(sketch.relative_foot(STANDARD, np.linspace(0, 1, 8))).count(b"<circle") == 8


def test_the_demo_s_hints_stay_dismissed_and_the_sidebar_fits(study, add, dashboard):
    add({"DEMO-P04_1_L.csv": recording(1)})
    assert "New here?" not in str(render_page(study, "/", ""))
    (study.folder / demo_study._READY).touch()
    page = dashboard(study)
    expect(page.locator(".tour a")).to_have_count(3)
    expect(page.locator(".disclaimer")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="People").get_by_role("link")).to_have_text(["Overview", "Participants"])
    page.get_by_role("button", name="Dismiss these hints").press("Enter")
    expect(page.locator(".tour")).to_be_hidden()
    page.reload()
    expect(page.locator("h1")).to_have_text("Overview")
    expect(page.locator(".tour")).to_have_count(0)
