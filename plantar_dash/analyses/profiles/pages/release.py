"""Pressure release: how much of their standing time people take the load off a foot."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.profiles.documents import comparisons, sentences
from plantar_dash.analyses.profiles.features import PreprocessingRequest, is_measured
from plantar_dash.analyses.profiles.figures.release import release_bars
from plantar_dash.analyses.profiles.finding import load_profiles
from plantar_dash.analyses.profiles.method.release import Release
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW, RELEASE_THRESHOLDS
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS, OpenedProfiles
from plantar_dash.analyses.profiles.release import cohort_of_analysis, pressure_release, standing_sets
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, p_value
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, roles, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/profiles/release"
_JOB = "preprocessing"
_THRESHOLDS = {f"{share:g}": f"{share:.0%} of the usual standing load" for share in RELEASE_THRESHOLDS}
_MOST_EPISODES = 12


def _cohort(study: Study, analysis: int | None, set_number: int) -> tuple[Cohort, str]:
    """The feet of the analysis in the address or else of a whole set, and words that say which."""
    if analysis is None:
        recording_set, _ = standing_sets(study)[set_number]
        cohort = select(study, Selection(recording_set))
        source = "everyone in the study with such recordings"
    else:
        result = load_profiles(study, analysis)
        cohort = cohort_of_analysis(study, result)
        source = f"the cohort of this analysis ({sentences.cohort_words(result.request.selection)})"
    return cohort, f"In {count(len(cohort.entries), 'foot')} of {count(len(cohort.people), 'person')}: {source}."


def _figures(release: Release) -> html.Div:
    title = f"Episodes {release.compared[0]} and {release.compared[1]}" if release.compared else "All standing"
    compared = release_bars(release, release.compared or [None], with_tests=True)
    tested = ui.card(
        title,
        ui.graph(compared, "Release in the compared episodes"),
        ui.caption("Bars are means with 95% intervals. A dot is a person, averaged over their feet and sessions."),
    )
    if not release.compared:
        return html.Div([tested])
    episodes = range(1, min(release.episodes, _MOST_EPISODES) + 1)
    left_out = ""
    if release.feet_off_protocol:
        left_out = f"Left out here: {count(release.feet_off_protocol, 'foot')} without {release.episodes} episodes."
    every = ui.card(
        "Every episode",
        ui.graph(release_bars(release, episodes, with_tests=False), "Release in every episode"),
        ui.caption(left_out),
    )
    return html.Div([tested, every], className="columns")


def _tests(release: Release) -> html.Div | html.P:
    rows = []
    for name, test, people, mean, low, high, t, df, p in comparisons.release_tests_table(release).rows:
        interval = f"{low:+.1f} to {high:+.1f}"
        rows.append([name, test, people, f"{mean:+.1f}", interval, f"{t} ({df:g})", p_value(float(str(p)))])
    if not rows:
        return html.P("A test needs at least two people in a group, with values that differ.")
    columns = ["Comparison", "t-test", "People", "Difference (points)", "95% interval", "t (df)", ""]
    return ui.table(columns, rows, text_columns=2)


def _content(study: Study, analysis: int | None, set_number: int, below: str) -> list[Any]:
    cohort, whose = _cohort(study, analysis, set_number)
    if not is_measured(study, cohort, Preprocessing()):
        words = "The standing episodes of each foot must be found first."
        start = dbc.Button("Measure pressure release", id={"measure-release": 0})
        return [ui.empty("hourglass", "Not measured yet", words, start)]
    release = pressure_release(study, cohort, float(below))
    headline, tested = comparisons.release_finding(release)
    downloads = []
    for name in ("means", "tests"):
        address = ui.address(f"/download/release/{name}.csv", analysis=analysis, set=set_number, below=below)
        downloads.append(ui.download(f"{name.capitalize()} as CSV", address))
    return [
        ui.finding(
            [headline, " ", None if analysis else ui.synthetic_badge(cohort.set)],
            sections.explained(tested, comparisons.release_evidence(release)),
            whose,
        ),
        _figures(release),
        ui.card(
            "Tests",
            _tests(release),
            ui.caption("Two-sided, on one value per person, and not adjusted for the number of tests."),
            beside=downloads,
        ),
    ]


def _view(study: Study, query: Query, *, analysis: int | None, set_number: int, usual_below: float) -> list[Any]:
    below = query["below"] if query.get("below") in _THRESHOLDS else f"{usual_below:g}"
    meaning = (
        "A standing sample counts as released when the foot's total load, uncleaned, is below this share of its median."
    )
    sets = {str(number): str(recording_set) for number, (recording_set, _) in enumerate(standing_sets(study))}
    set_look = "inline" if len(sets) > 1 and analysis is None else "d-none"
    fields = [
        ui.field("Released means below", ui.choice("release-below", _THRESHOLDS, below), meaning, className="inline"),
        ui.field("Recordings", ui.choice("release-set", sets, str(set_number)), className=set_look),
        _all_recordings(set_number, primary=False) if analysis else None,
    ]
    return [
        html.Div(fields, className="toolbar mb-2"),
        jobs.panel(study, _JOB),
        html.Div(_content(study, analysis, set_number, below), id="release"),
        dcc.Store("release-analysis", data=analysis),
    ]


def _all_recordings(set_number: int, *, primary: bool) -> dcc.Link | html.Span | None:
    return ui.go("Measure all standing recordings", ui.address(PATH, set=set_number), primary=primary)


def _of_analysis(opened: OpenedProfiles) -> list[Any]:
    study = opened.study
    result = opened.result
    try:
        cohort_of_analysis(study, result)
    except Refused as refusal:
        return [ui.empty("person-standing", "Nothing to measure", str(refusal), _all_recordings(0, primary=True))]
    sets = [recording_set for recording_set, _ in standing_sets(study)]
    return _view(
        study,
        opened.view,
        analysis=opened.stored.id,
        set_number=sets.index(result.set),
        usual_below=result.request.release_below,
    )


def layout(study: Study, query: Query) -> list[Any]:
    """An address that names a set and no analysis means the whole study. Any other is completed as on every tab."""
    if "set" not in query:
        query = RESULT_VIEWS.completed(study, query)
    if "analysis" in query or "job" in query:
        return RESULT_VIEWS.page(study, query, PATH, _of_analysis)
    try:
        sets = standing_sets(study)
    except Refused as refusal:
        upload = ui.go("Upload recordings", "/upload")
        return tabs.page(PATH, ui.empty("person-standing", "Nothing to measure", str(refusal), upload))
    set_number = min(controls.whole_number(query, "set") or 0, len(sets) - 1)
    view = _view(study, query, analysis=None, set_number=set_number, usual_below=RELEASE_BELOW)
    return tabs.page(PATH, *view, addresses.pinned(PATH, set=set_number))


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Input({"measure-release": ALL}, "n_clicks"),
        State("release-set", "value", allow_optional=True),
        prevent_initial_call=True,
    )
    @roles.viewer
    def run(_clicks: list[int | None], number: str) -> None:
        if ui.clicked():
            recording_set, _ = standing_sets(study)[int(number)]
            jobs.start(study, _JOB, PreprocessingRequest(Selection(recording_set), Preprocessing()))

    @app.callback(
        Output("release", "children"),
        Input("release-set", "value"),
        Input("release-below", "value"),
        jobs.finished(_JOB),
        State("release-analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def show(number: str, below: str, _ended: object, analysis: int | None) -> list[Any]:
        addresses.show(PATH, analysis=analysis, set=number, below=below)
        return _content(study, analysis, int(number), below)
