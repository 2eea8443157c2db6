"""One measure of one set of feet on screen, and the whole study's table to download."""

from collections import Counter, defaultdict
from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import ALL, Dash, Input, html

from plantar_dash.analyses.measures import columns, measuring
from plantar_dash.analyses.measures.choosing import StudyFeet, chosen_feet, study_feet
from plantar_dash.analyses.measures.columns import Variable
from plantar_dash.analyses.measures.figures import regional_spread
from plantar_dash.analyses.measures.means import FootMeans
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.clinic import plain_place
from plantar_dash.model.criteria import Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline.cohort import Selection, reason_left_out
from plantar_dash.pipeline.feet import Foot
from plantar_dash.present.drawn_regions import with_measured_regions
from plantar_dash.present.foot import scaled_map
from plantar_dash.present.methods import MethodsText, analysed_sentence
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.table import Cell, Table
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, basis, grid, jobs, manuscript, results, roles, sections, tabs, ui
from plantar_dash.ui.cohort_filter import FilterPanel, in_address, where_in_address
from plantar_dash.ui.navigation import Query

PATH = "/measures"
_PERSON_PATH = "/participants/person"
_FILTER = FilterPanel("measures")
_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
_NARROW = {
    "minWidth": 60,
    "suppressHeaderFilterButton": True,
    "wrapHeaderText": True,
    "autoHeaderHeight": True,
    "cellClass": "tight",
    "headerClass": "tight",
}
_WRAPPED = {"minWidth": 90, "wrapText": True, "autoHeight": True}
# More than this is worth a job.
_QUICK_TRIALS = 40
_QUICK_SAMPLES = 200_000


def _set_key(recording_set: RecordingSet) -> str:
    """Unlike its place in a list, this stays the same as the study grows."""
    return fingerprint(recording_set)[:8]


def _sets_by_key(feet: list[Foot]) -> dict[str, tuple[RecordingSet, int]]:
    """With their numbers of feet, the largest first."""
    return {_set_key(one): (one, feet) for one, feet in Counter(foot.set for foot in feet).most_common()}


def _measured(study: Study, found: StudyFeet, feet: list[Foot]) -> list[FootMeans] | None:
    """None if measuring what is missing is worth a job."""
    recording_set = feet[0].set
    of_set = found.of_set(recording_set)  # Every filter finds its feet among these.
    cached = {one.foot.entries[0].id: one for one in measuring.cached_means(study, of_set, recording_set) if one}
    missing = [foot for foot in feet if foot.entries[0].id not in cached]
    trials = measuring.unmeasured(study, missing)
    if len(trials) > _QUICK_TRIALS or sum(entry.samples for entry in trials) > _QUICK_SAMPLES:
        return None
    fresh = iter(measuring.read_means(study, missing))
    return [cached.get(foot.entries[0].id) or next(fresh) for foot in feet]


def _values_by_region(measured: list[FootMeans], measure: Variable) -> dict[str, list[float]]:
    values = defaultdict(list)
    for one in measured:
        for region, mean in one.means.get(measure.name, {}).items():
            values[region].append(mean)
    return values


def _titled(measure: Variable) -> str:
    return f"{measure.title} ({measure.unit})" if measure.unit else measure.title


def _headline(medians: dict[str, float], measure: Variable) -> str:
    """Regions that read the same once rounded share the lead."""
    top = max(medians.values())
    decimals = 0 if top >= 10 else 1 if top >= 1 else 2
    highest = [region for region, value in medians.items() if round(value, decimals) == round(top, decimals)]
    amount = " ".join(filter(None, (f"{top:,.{decimals}f}", measure.unit))).replace(" %", "%")
    title = measure.title.removesuffix(", highest sensor").replace(", uncalibrated", " (uncalibrated)")
    if len(highest) == len(medians):
        return f"{title} is {amount} in the typical foot{', in every region' if len(medians) > 1 else ''}."
    places = listing(f"the {plain_place(None, region)}" for region in highest)
    return f"{title} is highest at {places}: {amount} in the typical foot."


def _typical_foot(
    study: Study, measured: list[FootMeans], medians: dict[str, float], measure: Variable
) -> html.Section | None:
    """Only where whole numbers tell the regions apart, and the drawing has a place for the highest."""
    drawn = with_measured_regions(recordings.layout(study, measured[0].foot.entries[0].layout_key), medians)
    top = max(medians.values())
    values = np.array([medians.get(name, np.nan) for name in drawn.clinical_names])
    if len(values) < 2 or top < 10 or values.max() != top:
        return None
    figure = scaled_map(drawn, values, "right", top, measure.unit or "", height=330)
    return ui.card(
        "The typical foot",
        ui.graph(figure, f"{measure.title}: each region's median"),
        sections.scale_legend("Median", top, measure.unit or ""),
    )


def _finding(measured: list[FootMeans], medians: dict[str, float], measure: Variable) -> html.Div:
    people = {numbers.foot.key for numbers in measured}
    method = f"The median over feet. A foot counts once for each session and condition. {measure.meaning}"
    headline = sections.explained(_headline(medians, measure), method)
    whose = f"{count(len(measured), 'foot')} of {count(len(people), 'person')}: {measured[0].foot.set}."
    return ui.finding(headline, whose)


def _methods(measured: list[FootMeans], measure: Variable) -> MethodsText:
    people = {numbers.foot.key for numbers in measured}
    sentences = [
        analysed_sentence(count(len(measured), "foot"), len(people), measured[0].foot.set),
        "The trials of a foot in one session and condition were pooled.",
        "Values were taken from the device's own sensors, unsmoothed and without electrical spikes.",
        f"{_titled(measure)} was computed in each region, as follows. {measure.meaning}",
    ]
    return MethodsText(sentences)


def _notes(one: FootMeans) -> str | None:
    notes = [f"{region}: {note}" for region, note in one.notes.items()]
    if one.steps and not one.are_mid_gait:
        notes.insert(0, "no mid-gait step")
    return "; ".join(notes) or None


def _feet_grid(
    study: Study, found: StudyFeet, measured: list[FootMeans], regions: list[str], measure: Variable
) -> html.Div:
    def row(one: FootMeans) -> list[Cell]:
        foot = one.foot
        whose = [found.members[foot.key].person.id, foot.label.session, foot.condition, foot.side, one.steps or None]
        means = one.means.get(measure.name, {})
        return [*whose, *(round(means[name], 1) if name in means else None for name in regions), _notes(one)]

    inputs = {one: (found.members[one.foot.key], measure.name, regions) for one in measured}
    rows = list(study.kept.each("rows of measures", inputs, row).values())
    addresses_by_key = {key: ui.address(_PERSON_PATH, person=member.handle) for key, member in found.members.items()}
    links = [addresses_by_key[one.foot.key] for one in measured]
    table = Table(["Participant", "Session", "Condition", "Side", "Steps", *regions, "Notes"], rows)
    widths: dict[str, dict[str, Any]] = dict.fromkeys(["Session", "Side", "Steps", *regions], _NARROW)
    widths["Participant"] = _NARROW | {"minWidth": 110, "width": 110, "flex": 0}
    widths["Condition"] = _NARROW | _WRAPPED
    widths["Notes"] = _NARROW | _WRAPPED | {"flex": 4}
    return grid.grid(table.without_empty_columns(), "measures", links, widths)


def _filtered_feet(study: Study, found: StudyFeet, where: Where) -> list[Foot]:
    feet, _ = chosen_feet(study, found, where)
    if not feet:
        raise Refused("No foot meets this filter. Widen it.")
    return feet


def _taken(study: Study, where: Where) -> list[Entry]:
    """Of every set, as the downloads are."""
    feet = _filtered_feet(study, study_feet(study), where)
    return [entry for foot in feet for entry in foot.entries if not reason_left_out(entry)]


def _shown(study: Study, found: StudyFeet, feet: list[Foot], query: Query, set_choice: Any, where: Where) -> list[Any]:
    filtering = _FILTER.panel(study, where, lambda: _taken(study, where))
    every = _measured(study, found, feet)
    if every is None:
        start = dbc.Button("Measure these feet", id={"measure-set": _set_key(feet[0].set)})
        words = "Each recording is measured once, and again only after a correction."
        return [filtering, set_choice, ui.empty("hourglass", "Not measured yet", words, start), _downloads(where)]
    measured = [one for one in every if one.entries]
    left_out = [trial for one in every for trial in one.left_out]
    offered = {one.name: one for one in columns.OF_REGION if any(one.name in foot.means for foot in measured)}
    if not offered:
        nothing = ui.empty("table", "Nothing could be measured", "No recording of this kind has steps or standing.")
        return [filtering, set_choice, results.left_out_notice(left_out), nothing, _downloads(where)]
    measure = offered.get(query.get("measure", ""), next(iter(offered.values())))
    titles = {name: _titled(one) for name, one in offered.items()}
    choices = [set_choice, ui.view_choice("measure", "Measure", titles, measure.name)]
    values = _values_by_region(measured, measure)
    medians = {region: float(np.median(own)) for region, own in values.items()}
    figure = regional_spread(values, _titled(measure))
    spread = ui.card(
        "By region",
        ui.graph(figure, f"{measure.title} in each region"),
        ui.caption(f"A dot is a foot; with five or more, a box holds the middle half of them. {measure.meaning}"),
    )
    typical = _typical_foot(study, measured, medians, measure)
    call = PythonCall("measures", {}, Selection(where=where), shown=())
    return [
        _finding(measured, medians, measure),
        filtering,
        html.Div(choices, className="tools mb-3"),
        html.Div([typical, spread], className="columns narrow-left align-items-stretch") if typical else spread,
        results.left_out_notice(left_out),
        _downloads(where),
        ui.card("Each foot", _feet_grid(study, found, measured, list(values), measure)),
        manuscript.unstored_card(study, _methods(measured, measure), call),
    ]


def _downloads(where: Where) -> html.Section:
    rows = []
    for words, name in (("Each foot and region", "measures"), ("Each step and region", "measures-per-step")):
        buttons = [
            ui.download(title, ui.address(f"/download/{name}.{ending}", where=in_address(where)))
            for ending, title in _FORMATS.items()
        ]
        rows.append(html.Div([html.B(words, className="me-2"), *buttons], className="tools me-4"))
    return ui.card(
        "Download every measure of the filtered feet" if where else "Download every measure of the study",
        html.Div(rows, className="tools mb-2"),
        ui.caption(
            "All devices and activities, with timing and the participants' details. Means come with 95% intervals. "
            "People who have withdrawn, and columns that are held back, are left out."
        ),
        beside=ui.download("Data dictionary", "/download/measures-dictionary.csv"),
    )


def layout(study: Study, query: Query) -> list[Any]:
    found = study_feet(study)
    if not found.feet:
        return tabs.page(PATH, ui.no_recordings())
    where = where_in_address(study, query.get("where"))
    filtered = _filtered_feet(study, found, where)
    sets = _sets_by_key(filtered)
    key = query["set"] if query.get("set") in sets else next(iter(sets))
    recording_set, _ = sets[key]
    feet = [foot for foot in filtered if foot.set == recording_set]
    titles = {own_key: f"{count(size, 'foot')}: {one}" for own_key, (one, size) in sets.items()}
    set_choice = ui.view_choice("set", "Recordings", titles, key) if len(sets) > 1 else None
    shown_keys = dict.fromkeys(foot.key for foot in feet)
    return tabs.page(
        PATH,
        jobs.panel(study, measuring.JOB),
        *_shown(study, found, feet, query, set_choice, where),
        basis.people(found.members[person] for person in shown_keys),
        addresses.pinned(PATH, set=key),
        synthetic=recording_set.synthetic,
    )


def register(app: Dash, study: Study) -> None:
    _FILTER.register(app, study, lambda where, _: _taken(study, where))

    @app.callback(Input({"measure-set": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def start(_clicks: list[int | None]) -> None:
        button = ui.clicked()
        if button and (chosen := _sets_by_key(study_feet(study).feet).get(button["measure-set"])):
            jobs.start(study, measuring.JOB, chosen[0])

    @app.callback(jobs.finished(measuring.JOB), prevent_initial_call=True)
    @roles.viewer
    def show(_ended: object) -> None:
        ui.refresh()
