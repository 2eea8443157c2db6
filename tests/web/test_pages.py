"""Every page, rendered without a browser."""

import plotly.graph_objects as go
import pytest
from dash import dcc, html

from plantar_dash.analysis.profiles.settings import Method
from plantar_dash.web.app import PAGES, render_page
from plantar_dash.workflows.profiles import ProfileRequest, find_profiles
from tests.builders import recording


def check(study, path, query=None):
    """Render a page, and hold its figures to Plotly's schema."""
    page = html.Div(html.Div(PAGES[path].layout(study, query or {})))
    for graph in (part for part in page._traverse() if isinstance(part, dcc.Graph)):
        go.Figure(graph.figure)
        assert graph.config["showSendToCloud"] is False
    assert any(isinstance(part, html.H1) for part in page._traverse())


@pytest.mark.parametrize("path", PAGES)
def test_a_page_renders_when_empty_tiny_and_full(study, add, demo, path):
    check(study, path)
    add({f"P{n}.csv": recording(n) for n in range(3)})
    check(study, path)
    find_profiles(study, ProfileRequest())
    check(study, path)
    check(demo, path)


@pytest.mark.parametrize("algorithm", ["dbscan", "single"])
@pytest.mark.parametrize("distance", ["pairs", "centers"])
def test_every_page_renders_for_other_methods(demo, distance, algorithm):
    find_profiles(demo, ProfileRequest(method=Method(distance, algorithm)))
    for path in PAGES:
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
