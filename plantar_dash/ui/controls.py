"""Controls for the cohort and the preprocessing, and their way to and from the address bar."""

from collections.abc import Iterable
from typing import Any, get_args

from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.numerics.presets import Preprocessing, Preset
from plantar_dash.ui import roles, ui
from plantar_dash.ui.navigation import Query

PREPROCESSING_IDS = ("preset", "fence", "span", "samples", "quantity")
PREPROCESSING_STATE = [State(name, "value") for name in PREPROCESSING_IDS]

_PRESET_HELP = (
    "Standard cleans each sensor within each episode, so a true hot spot stays. Published puts one fence over all "
    "sensors, which can take a hot spot for an error. Raw changes nothing and uses every sample."
)


def whole_number(query: Query, name: str) -> int | None:
    return int(query[name]) if query.get(name, "").isdecimal() and len(query[name]) < 12 else None


def preprocessing_from(
    preset: str, fence: Any, span_percent: Any, samples: str | None, quantity: str | None
) -> Preprocessing:
    """From the controls or the address, in the order of `PREPROCESSING_IDS`."""
    try:
        if (
            preset not in get_args(Preset)
            or samples not in ("loaded", "all", None)
            or quantity not in (*get_args(Quantity), None)
        ):
            raise ValueError
        fence, span = (None if value is None else float(value) for value in (fence, span_percent))
    except ValueError:
        raise Refused("The address has preprocessing settings that do not exist.") from None
    span = span and round(span / 100, 6)
    return Preprocessing.of(preset, fence_iqr=fence, span=span, samples=samples, quantity=quantity)  # type: ignore[arg-type]


def preprocessing_in(query: Query) -> Preprocessing:
    return preprocessing_from(query.get("preset", "standard"), *map(query.get, PREPROCESSING_IDS[1:]))


def as_query(settings: Preprocessing) -> dict[str, str]:
    values = (
        settings.preset,
        f"{settings.fence_iqr:g}",
        f"{100 * settings.span:g}",
        settings.samples,
        settings.quantity,
    )
    return dict(zip(PREPROCESSING_IDS, values, strict=True))


def _slider(component_id: str, most: float, step: float, value: float) -> dcc.Slider:
    return dcc.Slider(0, max(most, value), step, marks=None, value=value, id=component_id)


def quantity_field(settings: Preprocessing, entries: Iterable[Entry]) -> html.Div:
    """Hidden where no insole measures temperature."""
    offered = settings.quantity != "pressure" or any(entry.has_temperature for entry in entries)
    choices = ui.switch("quantity", {name: name.title() for name in get_args(Quantity)}, settings.quantity)
    return ui.field("Signal", choices, className="" if offered else "d-none")


def preprocessing_fields(settings: Preprocessing) -> list[html.Div]:
    return [
        ui.field(
            "Preset",
            ui.switch("preset", {p: p.title() for p in get_args(Preset)}, settings.preset),
            _PRESET_HELP,
        ),
        ui.field(
            "Outlier fence (IQR)",
            _slider("fence", 5, 0.1, settings.fence_iqr),
            "A value this many interquartile ranges beyond the middle half is replaced by the median (Tukey's fence). "
            "0 switches cleaning off. In walking, Standard replaces only single-sample spikes.",
        ),
        ui.field(
            "Smoothing span (%)",
            _slider("span", 20, 0.5, round(100 * settings.span, 4)),
            "The share of the recording in each LOWESS window. 0 is off. Standard never smooths walking.",
        ),
        ui.field(
            "Samples used",
            ui.switch("samples", {"loaded": "Loaded", "all": "All"}, settings.samples),
            "Loaded means the standing episodes or, in walking, the foot contacts.",
        ),
    ]


def set_field(sets: list[tuple[RecordingSet, int]], chosen: RecordingSet | None) -> html.Div:
    """Hidden where there is nothing to choose."""
    options = {to_json(kind): f"{count(feet, 'foot')}: {kind}" for kind, feet in sets}
    value = to_json(chosen) if to_json(chosen) in options else next(iter(options))
    help_words = "Feet are compared only within one device and activity, in shoe or barefoot, and real or synthetic."
    return ui.field("Recordings", ui.choice("set", options, value), help_words, "" if len(sets) > 1 else "d-none")


def set_from(value: str) -> RecordingSet:
    return from_json(value, RecordingSet)


def register(app: Dash) -> None:
    @app.callback(
        *(Output(name, "value") for name in ("fence", "span", "samples")),
        Input("preset", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def apply_preset(preset: Preset) -> tuple[float, float, str]:
        settings = Preprocessing.of(preset)
        return settings.fence_iqr, 100 * settings.span, settings.samples
