"""The copied Python gives the page's numbers, and every report and workbook ends with Table 1 and the methods."""

import ast
import contextvars
import io
import json
import re

import openpyxl
import pytest
from plotly.io.json import to_json_plotly

from plantar_dash import __version__
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.finding import GaitRequest
from plantar_dash.analyses.gait.method.settings import GaitMethod
from plantar_dash.analyses.measures.pages import overview
from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS, PROFILES
from plantar_dash.analyses.profiles.documents.manuscript import RELEASE_PAGE
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.pages import release
from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import BEST, ReductionView
from plantar_dash.analyses.sensors.finding import SensorRequest, pools
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.finding import SwayRequest, measure_set
from plantar_dash.analyses.sway.method.settings import SwayMethod
from plantar_dash.analyses.sway.pages import conditions
from plantar_dash.analyses.thermal.analysis import THERMAL, WARMING
from plantar_dash.analyses.thermal.finding import ThermalRequest
from plantar_dash.analyses.thermal.insoles import WarmingRequest
from plantar_dash.model.actor import ACTOR, Actor
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.present.python_call import PythonCall, script
from plantar_dash.web.app import create_app
from tests.builders import recording


def repeated(study, analysis, request, **view):
    """What the page has, and the `result` of the code that it offers."""
    opened = analysis.open(study, running.run(study, analysis, request, review=False), view)
    names = {}
    exec(analysis.script(opened), names)
    paragraph = analysis.methods_paragraph(opened)
    assert f"Plantar Dash {__version__}" in paragraph
    assert not any(person.id in paragraph for person in analysis.people(opened).values())
    return opened, names["result"]


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def chosen(study, *where, **more):
    return Selection(where=checked(study, where), **more)


def test_profiles_and_their_release(demo):
    selection = chosen(demo, "side=left", "age>=40", balanced_seed=4)
    request = ProfileRequest(selection, Preprocessing.of("raw"), Method("centers", "average", 3, seed=2))
    opened, result = repeated(demo, PROFILES, request)
    assert result.members.cluster.tolist() == [foot.cluster for foot in opened.result.feet]
    assert result.silhouette == opened.result.chosen.silhouette
    paragraph = PROFILES.methods_paragraph(opened)
    for words in ("Side is left", "Age is at least 40 years", "each group (seed 4)", "average linkage", "with seed 2"):
        assert words in paragraph

    opened, result = repeated(demo, PROFILES, request, page=release.PATH, below="0.35")
    assert release.PATH == RELEASE_PAGE
    cohort = release.cohort_of_analysis(demo, opened.result)
    shown = release.comparisons.release_table(release.pressure_release(demo, cohort, 0.35))
    assert rows(result.release) == shown.rows
    assert "below 35%" in PROFILES.methods_paragraph(opened)


def test_the_companions(demo):
    request = GaitRequest(chosen(demo, "session=first", balanced_seed=1), GaitMethod("left", 3, "linear", 5))
    opened, result = repeated(demo, GAIT, request)
    assert (result.objective, result.agreement) == (opened.result.models.objective, opened.result.agreement)
    opened, result = repeated(demo, GAIT, GaitRequest(example="right"))
    assert result.objective == opened.result.models.objective

    request = SwayRequest(chosen(demo, "group=patient"), SwayMethod((10.0,), (2, 3), rate_hz=10, seed=3))
    for k in (2, 3):
        opened, result = repeated(demo, SWAY, request, run=f"pam-10s-k{k}")
        assert (result.slots.cluster - 1).tolist() == opened.result.runs[k - 2].labels

    opened, result = repeated(demo, THERMAL, ThermalRequest(Selection(groups=("volunteer",)), features_only=True))
    assert result.feet.median_c.tolist() == pytest.approx(
        [foot.features.median_c[0] for foot in opened.result.feet], abs=0.01
    )
    opened, result = repeated(demo, WARMING, WarmingRequest(chosen(demo, "side=right", groups=("volunteer",))))
    assert rows(result) == WARMING.tables(opened)["Feet"].rows

    key, pool = next(iter(pools(demo).items()))
    request = SensorRequest(key, tuple(entry.id for entry in pool.entries[1:3]))
    opened, result = repeated(demo, SENSORS, request, sensors="5", threshold="0.1")
    view = ReductionView(opened.result.insoles[0], opened.view)
    assert (result.r2, len(result.best), len(result.groups)) == (view.sets[BEST].r2, 5, len(view.kept))
    assert len(SENSORS.people(opened)) == opened.result.insoles[0].people


@pytest.fixture
def small(study, add):
    """Two groups of six, one of them with a name that is code."""
    groups = ["a", "b');\\ print(x) #"]
    sheet = "participant,group,age\n" + "".join(f"P{n},{groups[n % 2]},{40 + n}\n" for n in range(12))
    add({"sheet.csv": sheet} | {f"P{n}_1_L.csv": recording(n) for n in range(12)})
    return study


def test_the_comparisons(small):
    for analysis, table in ((METHODS, "methods_compared"), (GROUPS, "groups_compared")):
        opened, result = repeated(small, analysis, ProfileRequest(method=Method(k=2, seed=1)))
        assert rows(getattr(result, table)) == analysis.document(opened).sections[0].table.rows

    opened, result = repeated(small, DIFFERENCES, DifferenceRequest(measure="mean_kpa", by="group", adjust=("age",)))
    assert result.rows.difference.tolist() == pytest.approx([row.difference for row in opened.result.rows], abs=0.01)
    assert DIFFERENCES.table_one(opened).section().table.rows[0] == ["People, n", 12, 6, 6, ""]


def test_the_report_and_the_workbook_follow_the_view(small):
    result_id = running.run(small, PROFILES, ProfileRequest(method=Method(k=2)), review=False)
    opened = PROFILES.open(small, result_id, {"table_by": "group"})
    book = openpyxl.load_workbook(io.BytesIO(PROFILES.export(opened, as_workbook=True)))
    # Ages 40, 42, ... against 41, 43, ...: a difference of 1, and an SD of sqrt(14).
    ages = ("Age (years), mean ± SD", "45.5 ± 3.6", "45.0 ± 3.7", "46.0 ± 3.7", "0.27")
    assert ages in list(book["Table 1"].values)
    assert book["Methods paragraph"]["A2"].value.startswith("We analysed 12 recordings of single feet from 12 people")
    *_, table, methods = PROFILES.report(opened).sections
    assert (table.title, methods.title) == ("Table 1: the participants, by group", "Methods")
    by_profile = PROFILES.table_one(PROFILES.open(small, result_id)).section().table
    assert (by_profile.columns[2][-2:], sum(by_profile.rows[0][2:4])) == (" 1", 12)


def test_a_changed_study_is_said_in_the_code_and_text_stays_text(small, add):
    opened = PROFILES.open(small, running.run(small, PROFILES, ProfileRequest(), review=False))
    assert PROFILES.script(opened).startswith("import")
    add({"P99_1_L.csv": recording(99)})
    assert PROFILES.script(opened).startswith("# The study or the method has changed")

    awkward = "a'\"\\\n)\nimport os # é"
    call = ast.parse(script(small, PythonCall("gait", {"groups": (awkward,)}))).body[2].value
    assert ast.literal_eval(call.keywords[0].value) == [awkward]


def test_only_an_admin_learns_where_the_study_is_kept(study):
    as_staff = contextvars.copy_context()
    as_staff.run(ACTOR.set, Actor("nurse", "staff"))
    call = PythonCall("gait", {})
    assert repr(str(study.folder)) in script(study, call)
    assert str(study.folder) not in as_staff.run(script, study, call)


def result_of_the_copied_code(page):
    *_, code = re.findall(r'"data-copy": ?("(?:[^"\\]|\\.)*")', to_json_plotly(page))
    names = {}
    exec(json.loads(code), names)
    return names["result"]


def test_pages_that_store_no_result_give_code_too(small, demo):
    create_app(small, "token")  # It registers the pages.
    measures = result_of_the_copied_code(overview.layout(small, {}))
    assert measures.participant.nunique() == 12
    sway = result_of_the_copied_code(conditions.layout(demo, {}))
    assert len(sway.trials) == len(measure_set(demo, Selection()).trials)
