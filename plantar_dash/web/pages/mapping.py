"""Map a table that no reader knows: what each column is, and where each sensor lies."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Region
from plantar_dash.model.mapping import PLACES, MappedSensor, TableMapping
from plantar_dash.model.regions import clinical_name
from plantar_dash.model.wording import count
from plantar_dash.pipeline.mapping import HeldTable, held_table, try_mapping
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.present.foot import from_plane, placing_map
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, forms, jobs, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/upload/map"
ROLE = "staff"
_MOST_COLUMNS = 250
_LABELS = {"time": "Time", "side": "Side (left or right)", "participant": "Participant", "session": "Session"}
_SENSORS: dict[str, Any] = {"sensor": None, "left sensor": "left", "right sensor": "right"}
_ROLES = {
    "ignore": "Ignore",
    "sensor": "Sensor",
    "left sensor": "Sensor, left foot",
    "right sensor": "Sensor, right foot",
} | _LABELS
_UNITS = {"kpa": "kPa", "n/cm2": "N/cm²", "mmhg": "mmHg", "psi": "psi", "n": "N (force)", "raw": "None: uncalibrated"}
_UNPLACED = "unplaced"
_UNCHOSEN = "unchosen"


def _columns(held: HeldTable) -> html.Div:
    places = {_UNPLACED: "Not placed"} | {place.name: clinical_name(place.name) for place in PLACES}
    rows = []
    for number, (name, guess) in enumerate(zip(held.names, held.guesses, strict=True), 1):
        role = "sensor" if isinstance(guess, Region) else guess if guess in _LABELS else "ignore"
        place = guess.name if isinstance(guess, Region) else _UNPLACED
        choices = [
            (f"What {name} is", ui.choice({"role": number}, _ROLES, str(role))),
            (f"Where {name} lies", ui.choice({"place": number}, places, place)),
        ]
        values = " · ".join(row[number - 1][:20] for row in held.preview[:4])[:60]
        labelled = [
            html.Label([html.Span(words, className="visually-hidden"), control], className="w-100")
            for words, control in choices
        ]
        rows.append([[html.B(name), ui.caption(values)], *labelled])
    return ui.table(["Column and first values", "What it is", "Where it lies"], rows, text_columns=3)


def _about(held: HeldTable) -> html.Section:
    unit = next((unit for unit in held.units if unit in _UNITS), _UNCHOSEN)
    time_unit = next(
        (u for u, guess in zip(held.units, held.guesses, strict=True) if guess == "time" and u in ("ms", "min")), "auto"
    )
    fields = [
        ui.field(
            "Insole's name",
            dbc.Input(id="map-device", value="own insole", maxlength=60),
            "Only recordings of one insole are clustered together.",
        ),
        ui.field("Sensors' unit", ui.choice("map-unit", {_UNCHOSEN: "Choose…"} | _UNITS, unit)),
        ui.field(
            "Time is in",
            ui.choice(
                "map-time-unit", {"auto": "Seconds or clock time", "ms": "Milliseconds", "min": "Minutes"}, time_unit
            ),
        ),
        ui.field(
            "Or samples a second",
            forms.number_input("map-rate"),
            "Needed only without a time column.",
        ),
    ]
    return ui.card(None, html.Div(fields, className="toolbar"))


def layout(study: Study, query: Query) -> list[Any]:
    held = held_table(study, controls.whole_number(query, "file") or 0)
    if len(held.names) > _MOST_COLUMNS:
        raise Refused(
            f"This table has over {_MOST_COLUMNS} columns. Give its mapping as a file, with import --mapping."
        )
    others = f" and {count(len(held.files) - 1, 'more file')} like it" if len(held.files) > 1 else ""
    first = next((number for number, guess in enumerate(held.guesses, 1) if guess not in _LABELS), 1)
    to_place = ui.choice("map-active", {str(number): name for number, name in enumerate(held.names, 1)}, str(first))
    foot = ui.card(
        "Or click on the foot",
        ui.field("Column to place", to_place),
        ui.graph(placing_map({}), "A right foot, on which to place sensors", "map-foot"),
        ui.caption("A right foot seen from above; a left foot is its mirror image. A sensor joins the nearest region."),
    )
    return ui.page(
        "Upload",
        ui.finding(
            f"What are the columns of {held.files[0].file}{others}?",
            "You say this once. Later tables with the same columns are read the same way.",
            "Values that could identify somebody are shown only by their shape, with # for a digit and x for a letter.",
        ),
        _about(held),
        html.Div(
            [
                ui.card(
                    "Columns", _columns(held), beside=ui.small_button("Make the ignored ones sensors", "all-sensors")
                ),
                foot,
            ],
            className="columns narrow-right",
        ),
        dcc.Store("map-file", data=held.files[0].id),
        dcc.Store("map-clicks", data={}),
        beside=html.Div(
            [dcc.Link("Back to the upload", href="/upload"), dbc.Button("Save and import", id="save-mapping")],
            className="tools",
        ),
    )


def _sensors(roles: list[str], places: list[str], clicks: dict[str, list[float]]) -> list[MappedSensor]:
    """The placed ones. A click's exact spot holds for as long as its region stays chosen."""
    sensors = []
    for number, (role, name) in enumerate(zip(roles, places, strict=True), 1):
        if role in _SENSORS and (place := next((place for place in PLACES if place.name == name), None)):
            across, along = clicks.get(str(number), (place.across, place.along))
            clicked = MappedSensor(number, across, along, _SENSORS[role])
            sensors.append(
                clicked if clicked.place == place else MappedSensor(number, place.across, place.along, _SENSORS[role])
            )
    return sensors


def register(app: Dash, study: Study) -> None:
    every: list[tuple[Any, str]] = [({"role": ALL}, "value"), ({"place": ALL}, "value"), ("map-clicks", "data")]

    @app.callback(
        *(Output(*one) for one in every),
        Output("map-active", "value"),
        Input("map-foot", "clickData"),
        Input("all-sensors", "n_clicks"),
        *(State(*one) for one in every),
        State("map-active", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def place(
        click: Any, _clicks: int, roles: list[str], places: list[str], clicks: dict[str, Any], active: str
    ) -> Any:
        if ctx.triggered_id == "all-sensors":
            roles = ["sensor" if role == "ignore" else role for role in roles]
            return (
                roles,
                places,
                no_update,
                str(next((i for i, role in enumerate(roles, 1) if role in _SENSORS), active)),
            )
        index = int(active) - 1
        (across, along) = from_plane(click["points"][0]["x"], click["points"][0]["y"])
        roles[index] = roles[index] if roles[index] in _SENSORS else "sensor"
        places[index] = MappedSensor(index + 1, across, along).place.name
        following = next((i for i in range(index + 1, len(roles)) if roles[i] not in _LABELS), index)
        return roles, places, clicks | {active: [across, along]}, str(following + 1)

    @app.callback(Output("map-foot", "figure"), *(Input(*one) for one in every), State("map-active", "options"))
    @roles.staff
    def draw(roles: list[str], places: list[str], clicks: dict[str, Any], names: list[dict[str, str]]) -> Any:
        return placing_map({names[s.column - 1]["label"]: (s.across, s.along) for s in _sensors(roles, places, clicks)})

    @app.callback(
        Input("save-mapping", "n_clicks"),
        *(State(*one) for one in every),
        *(State(f"map-{name}", "value") for name in ("device", "unit", "time-unit", "rate")),
        State("map-file", "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(
        _clicks: int,
        roles: list[Any],
        places: list[str],
        clicks: Any,
        device: str,
        unit: str,
        time_unit: str,
        rate: str | None,
        outcome_id: int,
    ) -> None:
        sensors = _sensors(roles, places, clicks)
        if len(sensors) < sum(role in _SENSORS for role in roles):
            raise Refused("A sensor is not placed yet. Choose where it lies, or click on the foot.")
        if twice := next((role for role in _LABELS if roles.count(role) > 1), None):
            raise Refused(f"Two columns are marked as {twice}. Keep one.")
        if unit == _UNCHOSEN:
            raise Refused("Choose the sensors' unit, or say that they are uncalibrated.")
        rate_hz = forms.typed_number(rate, "Samples a second")
        if rate_hz is not None and rate_hz <= 0:
            raise Refused("Samples a second must be more than 0.")
        columns = {role: number for number, role in enumerate(roles, 1) if role in _LABELS}
        mapping = to_json(
            TableMapping(device or "", tuple(sensors), columns, unit, rate_hz, time_unit.replace("auto", ""))
        )
        try_mapping(study, outcome_id, mapping)
        jobs.launch(study, "import", ImportRequest(None, outcome_id, mapping))
        addresses.navigate("/upload")
