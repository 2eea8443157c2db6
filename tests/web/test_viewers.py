"""A viewer is offered no step that they may not take, and cannot change the clinic's references."""

import pytest
from dash import html

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.model.actor import ACTOR, Actor
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import references
from plantar_dash.web.app import PAGES, render_page
from tests.builders import recording


@pytest.fixture
def become_viewer():
    before = ACTOR.set(ACTOR.get())
    yield lambda: ACTOR.set(Actor("student", "viewer"))
    ACTOR.reset(before)


def offered_paths(part):
    if isinstance(part, list | tuple):
        return {path for child in part for path in offered_paths(child)}
    if getattr(part, "hidden", False):
        return set()
    own = {part.href.partition("?")[0]} if getattr(part, "href", None) else set()
    return own | (offered_paths(part.children) if hasattr(part, "children") else set())


@pytest.mark.parametrize("state", ["empty", "untidy", "demo"])
def test_no_page_leads_a_viewer_to_a_closed_one(state, study, add, request, become_viewer):
    if state == "untidy":
        add(
            {
                "nobody.csv": recording(1),
                "P2_1_L.csv": recording(2),
                "empty.csv": "",
                "s.csv": "participant,sex\nP2,1\n",
            }
        )
    if state == "demo":
        study = request.getfixturevalue("demo")
    closed = {path for path, page in PAGES.items() if hasattr(page, "ROLE")}
    search = f"person={roster(study)[0].handle}" if roster(study) else ""
    assert offered_paths(html.Div(render_page(study, "/preprocessing", search))) & closed
    become_viewer()
    for path in PAGES:
        assert not offered_paths(render_page(study, path, search)) & closed, path


def test_a_viewer_adds_a_reference_but_changes_none(study, add, become_viewer):
    add({f"P{n}_1_L.csv": recording(n) for n in range(5)})
    clinic, other = (running.run(study, PROFILES, ProfileRequest(method=Method(k=k)), review=False) for k in (2, 3))
    references.save(study, clinic, "Clinic")
    become_viewer()
    for result, name in ((clinic, ""), (clinic, "Renamed"), (other, "Clinic")):
        with pytest.raises(Refused, match=r"[Oo]nly staff"):
            references.rename(study, result, name)
    references.save(study, other, "Coursework")
    saved = [(one.name, one.version, one.result) for one in references.latest_versions(study, KIND)]
    assert saved == [("Clinic", 1, clinic), ("Coursework", 1, other)]
