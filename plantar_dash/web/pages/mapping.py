"""Map a table that no reader knows: what each column is, and where each sensor lies."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Region
from plantar_dash.model.mapping import PLACES, MappedSensor, TableMapping, kind_question_for
from plantar_dash.model.regions import clinical_name
from plantar_dash.model.wording import count
from plantar_dash.pipeline.mapping import HeldTable, held_table
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.present.foot import from_plane, placing_map
from plantar_dash.readers.table_kind import PEOPLE
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, forms, jobs, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import preview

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
_TIME_UNITS = {"auto": "Clock time, or not known", "s": "Seconds", "ms": "Milliseconds", "min": "Minutes"}
_UNPLACED = "unplaced"
_UNCHOSEN = "unchosen"


def _guessed(guess: str | Region | None) -> tuple[str, str]:
    if isinstance(guess, Region):
        return "sensor", guess.name
    return str(guess) if guess in _LABELS else "ignore", _UNPLACED


def _first_choices(held: HeldTable) -> list[tuple[str, str]]:
    """Each column's role and place: as the present mapping has them, or else as its heading suggests."""
    if held.present is None:
        return [_guessed(guess) for guess in held.guesses]
    role_of_side = {side: role for role, side in _SENSORS.items()}
    chosen: dict[int, tuple[str, str]] = {number: (role, _UNPLACED) for role, number in held.present.columns.items()}
    chosen |= {sensor.column: (role_of_side[sensor.side], sensor.place.name) for sensor in held.present.sensors}
    return [chosen.get(number, ("ignore", _UNPLACED)) for number in range(1, len(held.names) + 1)]


def _columns(held: HeldTable) -> html.Div:
    places = {_UNPLACED: "Not placed"} | {place.name: clinical_name(place.name) for place in PLACES}
    rows = []
    for number, (name, (role, place)) in enumerate(zip(held.names, _first_choices(held), strict=True), 1):
        choices = [
            (f"What {name} is", ui.choice({"role": number}, _ROLES, role)),
            (f"Where {name} lies", ui.choice({"place": number}, places, place)),
        ]
        values = " · ".join(row[number - 1][:20] for row in held.preview[:4])[:60]
        labelled = [
            html.Label([html.Span(words, className="visually-hidden"), control], className="w-100")
            for words, control in choices
        ]
        rows.append([[html.B(name), ui.caption(values)], *labelled])
    table = ui.table(["Column and first values", "What it is", "Where it lies"], rows, text_columns=3)
    return html.Div(table, className="column-choices")


def _first_units(held: HeldTable) -> tuple[str, str]:
    """Of the sensors and of time."""
    if held.present:
        return held.present.unit.casefold() or "raw", held.present.time_unit or "auto"
    of_time = [unit for unit, guess in zip(held.units, held.guesses, strict=True) if guess == "time"]
    return (
        next((unit for unit in held.units if unit in _UNITS), _UNCHOSEN),
        next((unit for unit in of_time if unit in _TIME_UNITS), "auto"),
    )


def _choice_with(component_id: str, choices: dict[str, str], value: str) -> dbc.Select:
    """A mapping that came as a file may have a unit that the form does not offer."""
    return ui.choice(component_id, choices | {value: choices.get(value, value)}, value)


def _about(held: HeldTable) -> html.Section:
    unit, time_unit = _first_units(held)
    device = held.present.device if held.present else "own insole"
    rate_hz = held.present.rate_hz if held.present else None
    fields = [
        ui.field(
            "Insole's name",
            dbc.Input(id="map-device", value=device, maxlength=60),
            "Only recordings of one insole are clustered together.",
        ),
        ui.field("Sensors' unit", _choice_with("map-unit", {_UNCHOSEN: "Choose…"} | _UNITS, unit)),
        ui.field("Time is in", _choice_with("map-time-unit", _TIME_UNITS, time_unit)),
        ui.field(
            "Or samples a second",
            forms.number_input("map-rate", rate_hz),
            "Needed only without a time column.",
        ),
    ]
    return ui.card(None, html.Div(fields, className="columns"))


def _as_people(held: HeldTable) -> dcc.ConfirmDialogProvider:
    question = "Read this table, and later ones with the same columns, as a list of people?"
    if held.files[0].status == "imported":
        question += f" The recordings from {count(len(held.files), 'stored file')} will be removed."
    return ui.confirmed_button("This is a list of people", "map-is-people", question)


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
    columns = ui.card("Columns", _columns(held), beside=ui.small_button("Make the ignored ones sensors", "all-sensors"))
    sensors = held.present.sensors if held.present else ()
    return ui.page(
        "Upload",
        ui.finding(
            f"What are the columns of {held.files[0].file}{others}?",
            "You say this once, and see the result below before you save. Later tables with the same columns are read "
            "the same way.",
            *preview.cautions(held),
        ),
        html.Div([html.Div([columns, _about(held)]), foot], className="columns narrow-right"),
        preview.card("map", held.files[0], "save-mapping"),
        dcc.Store("map-file", data=held.files[0].id),
        dcc.Store("map-in-shoe", data=held.present.in_shoe if held.present else True),
        dcc.Store("map-clicks", data={str(sensor.column): [sensor.across, sensor.along] for sensor in sensors}),
        dcc.Store("map-kind-question", data=kind_question_for(held.mapping_key)),
        beside=html.Div([dcc.Link("Back to the upload", href="/upload"), _as_people(held)], className="tools"),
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


def _answer(
    roles: list[Any],
    places: list[str],
    clicks: dict[str, list[float]],
    unit: str,
    time_unit: str,
    rate: str | None,
    device: str | None,
    in_shoe: bool,
) -> str:
    sensors = _sensors(roles, places, clicks)
    if not any(role in _SENSORS for role in roles):
        raise Refused("Say which columns are sensors, and where they lie.")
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
    time_unit = time_unit.replace("auto", "")
    return to_json(TableMapping(device or "", tuple(sensors), columns, unit, rate_hz, time_unit, in_shoe))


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

    shaping = [*every, *((f"map-{name}", "value") for name in ("unit", "time-unit", "rate"))]
    naming = [State("map-device", "value"), State("map-in-shoe", "data")]

    @app.callback(
        Output("map-preview", "children"),
        State("map-file", "data"),
        Input("map-show", "n_clicks"),
        *(Input(*one) for one in shaping),
        *naming,
    )
    @roles.staff
    def show(outcome_id: int, _clicks: int, *form: Any) -> Any:
        return preview.content(study, outcome_id, lambda: _answer(*form))

    @app.callback(
        Input("save-mapping", "n_clicks"),
        State("map-file", "data"),
        *(State(*one) for one in shaping),
        *naming,
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, outcome_id: int, *form: Any) -> None:
        preview.save(study, outcome_id, _answer(*form))

    @app.callback(
        Input("map-is-people", "submit_n_clicks"),
        State("map-file", "data"),
        State("map-kind-question", "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def read_as_people(clicks: int | None, outcome_id: int, question: str) -> None:
        if clicks:
            jobs.launch(study, "import", ImportRequest(None, outcome_id, PEOPLE, question))
            addresses.navigate("/upload")
