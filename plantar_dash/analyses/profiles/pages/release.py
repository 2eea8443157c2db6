"""Pressure release: how much of their standing time people take the load off a foot."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import comparisons, sentences
from plantar_dash.analyses.profiles.features import PreprocessingRequest, is_measured
from plantar_dash.analyses.profiles.figures.release import release_bars
from plantar_dash.analyses.profiles.finding import load_profiles
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW, RELEASE_THRESHOLDS
from plantar_dash.analyses.profiles.release import cohort_of_analysis, pressure_release, standing_sets
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, p_value
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, results, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/profiles/release"
_JOB = "preprocessing"
_THRESHOLDS = {f"{share:g}": f"{share:.0%} of the usual standing load" for share in RELEASE_THRESHOLDS}
_MOST_EPISODES = 12


def _cohort(study: Study, analysis: int | None, set_number: int) -> tuple[Cohort, str]:
    """The feet of the analysis in the address or else of a whole set, and words that say which."""
    if analysis is None:
        cohort = select(study, Selection(standing_sets(study)[set_number][0]))
        source = "everyone in the study with such recordings"
    else:
        result = load_profiles(study, analysis)
        cohort = cohort_of_analysis(study, result)
        source = f"the cohort of this analysis ({sentences.cohort_words(result.request.selection)})"
    return cohort, f"In {count(len(cohort.entries), 'foot')} of {count(len(cohort.people), 'person')}: {source}."


def _content(study: Study, analysis: int | None, set_number: int, below: str) -> list[Any]:
    cohort, whose = _cohort(study, analysis, set_number)
    if not is_measured(study, cohort, Preprocessing()):
        start = dbc.Button("Measure pressure release", id={"measure-release": 0})
        return [
            ui.empty("hourglass", "Not measured yet", "The standing episodes of each foot must be found first.", start)
        ]
    release = pressure_release(study, cohort, float(below))
    headline, tested = comparisons.release_finding(release)
    figures = [
        ui.card(
            f"Episodes {release.compared[0]} and {release.compared[1]}" if release.compared else "All standing",
            ui.graph(
                release_bars(release, release.compared or [None], with_tests=True), "Release in the compared episodes"
            ),
            ui.caption("Bars are means with 95% intervals. A dot is a person, averaged over their feet and sessions."),
        )
    ]
    if release.compared:
        every = release_bars(release, range(1, min(release.episodes, _MOST_EPISODES) + 1), with_tests=False)
        off = f"Left out here: {count(release.feet_off_protocol, 'foot')} without {release.episodes} episodes."
        figures.append(
            ui.card(
                "Every episode",
                ui.graph(every, "Release in every episode"),
                ui.caption(off * bool(release.feet_off_protocol)),
            )
        )
    rows = [
        [
            name,
            kind_of_test,
            people,
            f"{mean:+.1f}",
            f"{low:+.1f} to {high:+.1f}",
            f"{t} ({df:g})",
            p_value(float(str(p))),
        ]
        for name, kind_of_test, people, mean, low, high, t, df, p in comparisons.release_tests_table(release).rows
    ]
    query = {"analysis": analysis, "set": set_number, "below": below}
    return [
        ui.finding([headline, " ", ui.synthetic_badge(cohort.set)], f"{whose} {tested}"),
        html.Div(figures, className="columns" if release.compared else ""),
        ui.card(
            "Tests",
            ui.table(["Comparison", "t-test", "People", "Difference (points)", "95% interval", "t (df)", ""], rows, 2)
            if rows
            else html.P("A test needs at least two people in a group, with values that differ."),
            ui.caption("Two-sided, on one value per person, and not adjusted for the number of tests."),
            beside=[
                ui.download("Means as CSV", ui.address("/download/release/means.csv", **query)),
                ui.download("Tests as CSV", ui.address("/download/release/tests.csv", **query)),
            ],
        ),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    analysis = controls.whole_number(query, "analysis")
    try:
        sets = standing_sets(study)
    except Refused as refusal:
        nothing = ui.empty("person-standing", "Nothing to measure", str(refusal), ui.go("Upload recordings", "/upload"))
        return tabs.page(PATH, nothing, analysis=analysis)
    number = min(controls.whole_number(query, "set") or 0, len(sets) - 1)
    usual_below = RELEASE_BELOW
    out_of_date = None
    if analysis is not None:
        opened = PROFILES.open(study, analysis)
        result = opened.result
        try:
            cohort_of_analysis(study, result)
        except Refused as refusal:
            instead = ui.go("Measure all standing recordings", PATH)
            nothing = ui.empty("person-standing", "Nothing to measure", str(refusal), instead)
            return tabs.page(PATH, nothing, analysis=analysis)
        number = [kind for kind, _ in sets].index(result.set)
        usual_below = result.request.release_below
        out_of_date = results.out_of_date(PROFILES, opened)
    below = query["below"] if query.get("below") in _THRESHOLDS else f"{usual_below:g}"
    meaning = (
        "A standing sample counts as released when the foot's total load, uncleaned, is below this share of its median."
    )
    kinds = ui.choice("release-set", {str(i): str(kind) for i, (kind, _) in enumerate(sets)}, str(number))
    fields = [
        ui.field("Released means below", ui.choice("release-below", _THRESHOLDS, below), meaning, "inline"),
        ui.field("Recordings", kinds, className="inline" if len(sets) > 1 and analysis is None else "d-none"),
    ]
    return tabs.page(
        PATH,
        out_of_date,
        html.Div(fields, className="toolbar mb-2"),
        jobs.panel(study, _JOB),
        html.Div(_content(study, analysis, number, below), id="release"),
        dcc.Store("release-analysis", data=analysis),
        analysis=analysis,
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Input({"measure-release": ALL}, "n_clicks"),
        State("release-set", "value", allow_optional=True),
        prevent_initial_call=True,
    )
    @roles.viewer
    def run(_clicks: list[int | None], number: str) -> None:
        if ui.clicked():
            jobs.start(
                study, _JOB, PreprocessingRequest(Selection(standing_sets(study)[int(number)][0]), Preprocessing())
            )

    @app.callback(
        Output("release", "children"),
        Input("release-set", "value"),
        Input("release-below", "value"),
        jobs.finished(_JOB),
        State("release-analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def show(number: str, below: str, _ended: Any, analysis: int | None) -> list[Any]:
        addresses.show(PATH, analysis=analysis, set=number, below=below)
        return _content(study, analysis, int(number), below)
