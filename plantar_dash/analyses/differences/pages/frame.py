"""The form of a comparison. What it offers follows from the recordings that are chosen."""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.differences import catalogue, finding, wording
from plantar_dash.analyses.differences.analysis import DIFFERENCES, OpenedDifferences
from plantar_dash.analyses.differences.results import DifferenceRequest, Differences
from plantar_dash.analyses.differences.splitting import Grouping, splits_of
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.facts import study_facts
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.selection import GONE, seed_field, set_field, typed_seed

_SET, _MEASURE, _BY, _REFERENCE, _ADJUST, _SEED = (
    f"differences-{name}" for name in ("set", "measure", "by", "reference", "adjust", "seed")
)
_REFERENCE_HELP = "The reference. It is subtracted, so a positive difference means more than here."
_ADJUST_HELP = "Compares people as if they were alike in this. Heavier people, for one, press harder everywhere."

Choices = dict[str, str]


def _measure_choices(study: Study, chosen_set: RecordingSet) -> Choices:
    measures = catalogue.measures_of(study, catalogue.entries_by_set(study).get(chosen_set, []))
    return {one.name: wording.with_unit(sentence_case(one.words), one.unit) for one in measures}


def _splits(study: Study, chosen_set: RecordingSet) -> dict[str, Grouping]:
    if chosen_set not in catalogue.entries_by_set(study):
        return {}
    ((_, measure),) = catalogue.sets_giving(study, chosen_set, None)
    cohort = finding.cohort_for(study, Selection(chosen_set), measure)
    splits = study.until_changed(("splits", chosen_set), lambda: splits_of(study, cohort))
    return {name: split for name, split in splits.items() if split.can_compare}


def _by_choices(splits: dict[str, Grouping]) -> Choices:
    return {name: split.title for name, split in splits.items()}


def _reference_choices(split: Grouping | None) -> Choices:
    return {level: sentence_case(split.phrase(level)) for level in split.levels} if split else {}


def _adjust_choices(study: Study) -> Choices:
    facts = study_facts(study)
    return {
        name: column.title
        for name, column in facts.columns.items()
        if finding.can_adjust_for(column) and any(own[name] is not None for own in facts.details.values())
    }


def _kept_or_first(choices: Choices, chosen: str | None) -> str:
    return chosen if chosen in choices else next(iter(choices), "")


def _select(control_id: str, choices: Choices, chosen: str | None) -> Any:
    """It shows what was asked for, even if that is no longer offered."""
    if chosen and chosen not in choices:
        choices = choices | {chosen: sentence_case(chosen)}
    return ui.choice(control_id, choices, _kept_or_first(choices, chosen))


class DifferencesFrame(Frame[DifferenceRequest, Differences]):
    analysis = DIFFERENCES
    action = "Compare"
    control_ids = (_SET, _MEASURE, _BY, _REFERENCE, _ADJUST, _SEED)

    def fields(self, study: Study, request: DifferenceRequest) -> list[Any]:
        sets = catalogue.comparable_sets(study)
        chosen_set = request.selection.set or sets[0][0]
        splits = _splits(study, chosen_set)
        by = _select(_BY, _by_choices(splits), request.by)
        reference = _select(_REFERENCE, _reference_choices(splits.get(by.value)), request.reference)
        covariates = {name: f"{name} ({GONE})" for name in request.adjust} | _adjust_choices(study)
        adjust = dcc.Dropdown(
            ui.options(covariates), list(request.adjust), multi=True, placeholder="Nothing", id=_ADJUST
        )
        seed = html.Div(seed_field(_SEED, request.seed), className="toolbar")
        return [
            set_field(_SET, sets, chosen_set),
            ui.field("Measure", _select(_MEASURE, _measure_choices(study, chosen_set), request.measure)),
            ui.field("Compare by", by),
            ui.field("Against", reference, _REFERENCE_HELP),
            ui.field("Adjust for", adjust, _ADJUST_HELP, className="chooser"),
            html.Details([html.Summary("More settings"), seed], open=bool(request.seed), className="mb-2"),
        ]

    def request_from(self, values: Sequence[Any]) -> DifferenceRequest:
        chosen_set, measure, by, reference, adjust, seed = values
        return DifferenceRequest(
            selection=Selection(controls.set_from(chosen_set)),
            measure=measure or None,
            by=by or None,
            reference=reference or None,
            adjust=tuple(adjust or ()),
            seed=typed_seed(seed) or 0,
        )

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        return None if catalogue.comparable_sets(study) else ui.no_recordings()

    def invitation(self) -> html.Div:
        words = (
            "Choose a measure and what to compare: patients with volunteers, one kind of footwear with another, "
            "left with right. The answer says where on the foot they differ, by how much, and how certain that is."
        )
        return ui.empty(DIFFERENCES.icon, "Do they differ, and where?", words)

    def settings_words(self, opened: OpenedDifferences) -> str:
        return wording.settings_words(opened.result)

    def register(self, app: Dash, study: Study) -> None:
        super().register(app, study)

        @app.callback(
            *(Output(control, part) for control in (_MEASURE, _BY) for part in ("options", "value")),
            Input(_SET, "value"),
            State(_MEASURE, "value"),
            State(_BY, "value"),
            prevent_initial_call=True,
        )
        @roles.viewer
        def follow_set(chosen: str, measure: str, by: str) -> tuple[list[Any], str, list[Any], str]:
            measures = _measure_choices(study, controls.set_from(chosen))
            columns = _by_choices(_splits(study, controls.set_from(chosen)))
            return (
                ui.options(measures),
                _kept_or_first(measures, measure),
                ui.options(columns),
                _kept_or_first(columns, by),
            )

        @app.callback(
            Output(_REFERENCE, "options"),
            Output(_REFERENCE, "value"),
            Input(_BY, "value"),
            Input(_SET, "value"),
            prevent_initial_call=True,
        )
        @roles.viewer
        def follow_column(by: str, chosen: str) -> tuple[list[Any], str]:
            levels = _reference_choices(_splits(study, controls.set_from(chosen)).get(by))
            return ui.options(levels), _kept_or_first(levels, None)


FRAME = DifferencesFrame()
