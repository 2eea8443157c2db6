"""Every page, rendered without a browser."""

import plotly.graph_objects as go
import pytest
from dash import dcc, html

from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.profiles.analysis import GROUPS, PROFILES
from plantar_dash.analyses.profiles.documents import sections
from plantar_dash.analyses.profiles.finding import ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.pipeline import columns, running
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import references
from plantar_dash.web.app import PAGES, render_page
from tests.builders import recording

NEED_A_SUBJECT = (
    "/upload/map",
    "/upload/markers",
    "/upload/sheet",
    "/upload/file",
    "/upload/delete",
    "/participants/person",
    "/participants/fitting",
    "/participants/history",
)
OF_ONE_FILE = {path for path in NEED_A_SUBJECT if path.startswith("/upload/")}


def check(study, path, query=None):
    """Render a page, and hold its figures to Plotly's schema."""
    page = html.Div(
        html.Div(PAGES[path].layout(study, query or {"person": next((m.handle for m in roster(study)), "")}))
    )
    for graph in (part for part in page._traverse() if isinstance(part, dcc.Graph)):
        go.Figure(graph.figure)
        assert graph.config["showSendToCloud"] is False
    assert any(isinstance(part, html.H1) for part in page._traverse())


@pytest.mark.parametrize("path", [path for path in PAGES if not path.startswith(NEED_A_SUBJECT)])
def test_a_page_renders_when_empty_tiny_and_full(study, add, demo, path):
    check(study, path)
    add({f"P{n}.csv": recording(n) for n in range(3)})
    check(study, path)
    running.run(study, PROFILES, ProfileRequest(), review=False)
    check(demo, path)


@pytest.mark.parametrize("algorithm", ["dbscan", "single"])
@pytest.mark.parametrize("distance", ["pairs", "centers"])
def test_every_page_renders_for_other_methods(demo, distance, algorithm):
    request = ProfileRequest(method=Method(distance, algorithm))
    running.run(demo, PROFILES, request)
    running.run(demo, GROUPS, request)
    for path in PAGES.keys() - OF_ONE_FILE:
        check(demo, path)


@pytest.mark.parametrize(
    "address",
    [
        "/nowhere?",
        "/profiles?analysis=99",
        "/preprocessing?recording=999",
        "/preprocessing?fence=x",
        "/preprocessing?span=nan",
    ],
)
def test_a_wrong_address_gets_an_explanation(demo, address):
    shown = str(render_page(demo, *address.split("?")))
    assert "This cannot be shown" in shown
    assert "fault" not in shown


def test_what_users_wrote_stays_text_in_figures(study, add):
    rows = "".join(f"<b>P{n},<a href='x'>g{n % 2},<i>{n % 3}\n" for n in range(8))
    add({f"<b>P{n}_1_L.csv": recording(n) for n in range(8)} | {"s.csv": "participant,group,<u>ward\n" + rows})
    columns.admit(study, "<u>ward")
    running.run(study, PROFILES, ProfileRequest())
    running.run(study, GROUPS, ProfileRequest())
    drawn = ""
    for page in (PAGES[path] for path in PAGES.keys() - OF_ONE_FILE):
        parts = html.Div(
            html.Div(page.layout(study, {"colour": "<u>ward", "distance": "pairs", "person": roster(study)[0].handle}))
        )._traverse()
        drawn += "".join(str(part.figure) for part in parts if isinstance(part, dcc.Graph))
    assert all(text in drawn for text in ("&lt;b&gt;P", "&lt;a href", "&lt;i&gt;"))
    assert not any(text in drawn for text in ("<b>P", "<a href", "<i>", "<u>"))


def test_unreliable_profiles_are_not_given_as_findings(study, add):
    groups = "participant,group\nP0,patient\nP1,patient\nP2,volunteer\nP3,volunteer\n"
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)} | {"s.csv": groups})
    result_id = running.run(study, PROFILES, ProfileRequest())
    references.use(study, result_id)
    result = load_profiles(study, result_id)
    overview, by_group = sections.overview_section(result), sections.groups_section(result)
    profiles = [sections.profile_section(result, cluster) for cluster in result.shown]
    assert overview.lead[0].startswith("These groups should not be read as real profiles.")
    assert all("Not a reliable profile." in section.lead[0] for section in profiles)
    assert "too few people" in by_group.lead[0]
    opening = " ".join(participant_report(study, roster(study)[0]).sections[0].lead)
    assert opening.startswith("Standing, the highest pressure is at the left")
    assert "found no reliable profiles" in opening


def test_one_reason_for_both_feet_is_given_once(gaitpdb_study):
    report = participant_report(gaitpdb_study, roster(gaitpdb_study)[0])
    assert report.sections[0].lead[1].count("The recording is not calibrated in kPa.") == 1
