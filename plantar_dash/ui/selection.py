"""The controls of a `Selection` and of a seed. They show whatever was asked for, even if it is no longer offered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dash import dcc, html

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.volunteers import groups_of_study
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, ui

GONE = "no longer in the study"
_MOST_SEED = 2**32 - 1


def set_choices(sets: Iterable[tuple[RecordingSet, int]], chosen: RecordingSet | None) -> dict[str, str]:
    choices = {to_json(kind): sentence_case(str(kind)) for kind, _ in sets}
    if chosen:
        choices.setdefault(to_json(chosen), f"{sentence_case(str(chosen))} ({GONE})")
    return choices


def set_field(control_id: str, sets: Iterable[tuple[RecordingSet, int]], chosen: RecordingSet | None) -> html.Div:
    choices = set_choices(sets, chosen)
    value = to_json(chosen) if chosen else next(iter(choices))
    return ui.field("Recordings", ui.choice(control_id, choices, value))


def group_choices(study: Study, chosen: Iterable[str | None]) -> dict[str, str]:
    groups = groups_of_study(study)
    choices = {name: sentence_case(name) for name in groups.names}
    for name in chosen:
        if name and name not in choices:
            choices[name] = name if groups.called(name) else f"{name} ({GONE})"
    return choices


def seed_field(control_id: str, seed: int) -> html.Div:
    help_words = "The same seed and recordings always give the same result."
    return ui.field("Seed", forms.number_input(control_id, seed), help_words)


def typed_seed(typed: str | None, title: str = "Seed") -> int | None:
    """None only for an empty field."""
    seed = forms.typed_number(typed, title)
    if seed is None:
        return None
    if not seed.is_integer() or not 0 <= seed <= _MOST_SEED:
        raise Refused(f"{title}: it must be a whole number from 0 to {_MOST_SEED}.")
    return int(seed)


@dataclass(frozen=True)
class RareFields:
    """Whom an analysis takes, folded away with any other rare settings. `name` starts the controls' ids."""

    name: str

    @property
    def control_ids(self) -> tuple[str, str]:
        return f"{self.name}-groups", f"{self.name}-balanced-seed"

    def folded(self, study: Study, selection: Selection, *others: html.Div, others_changed: bool = False) -> html.Div:
        """Unfolded where anything in it differs from the default."""
        groups_id, balanced_id = self.control_ids
        options = ui.options(group_choices(study, selection.groups))
        groups = dcc.Dropdown(options, list(selection.groups), multi=True, placeholder="Everyone", id=groups_id)
        balanced = forms.number_input(balanced_id, selection.balanced_seed, placeholder="No sample")
        balanced_help = "With a seed here, equally many people are drawn from each group."
        fields = [
            ui.field("Only these groups", groups, className="wide"),
            ui.field("Seed of a balanced sample", balanced, balanced_help),
            *others,
        ]
        changed = others_changed or selection != Selection(selection.set, where=selection.where)
        fold = html.Details([html.Summary("More settings"), html.Div(fields, className="toolbar")], open=changed)
        return html.Div(fold, className="w-100 my-2")

    def selection(self, kind: RecordingSet, groups: Sequence[str] | None, balanced_seed: str | None) -> Selection:
        seed = typed_seed(balanced_seed, "Seed of a balanced sample")
        return Selection(set=kind, groups=tuple(groups or ()), balanced_seed=seed)
