"""The user's account of a table that no reader knows."""

from dataclasses import dataclass, replace
from typing import Literal

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, WHOLE_SOLE, WIDTH, Layout, Region, one_sensor_each
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.units import SECONDS_PER, SENSOR_UNITS

MAPPING_QUESTION = "mapping-"
KIND_QUESTION = "table-kind-"
SHEET_QUESTION = "sheet-columns-"
# Before a question's key: its last answer, which outlives forgetting, so that erasure can still read stored sheets.
LAST_ANSWER = "last-"
SHEET_ROLES = {
    "id": "Participant ID",
    "group": "Group",
    "sex": "Sex",
    "age_years": "Age (years)",
    "height_cm": "Height (cm)",
    "weight_kg": "Weight (kg)",
    "risk_category": "Risk category",
    "ulcer_history": "Ulcer history",
    "amputation": "Amputation",
    "visit": "Visit",
}
# A sensor belongs to the nearest of these.
PLACES = (*STANDARD.regions, Region("Medial midfoot", "midfoot", 0.34, 0.38), Region("Lesser toes", "toe", 0.55, 0.85))


def kind_question_for(mapping_key: str) -> str:
    """The key under which a table that waits for a recording's mapping can be called a list of people."""
    return KIND_QUESTION + mapping_key.removeprefix(MAPPING_QUESTION)


def parse_sheet_mapping(answer: str, width: int) -> dict[str, int]:
    """`id:1,weight_kg:4,sex:0` gives each role's column, from 1. A role with 0 has none, whatever the headings say."""
    columns: dict[str, int] = {}
    for pair in filter(None, answer.replace(" ", "").split(",")):
        role, _, number = pair.partition(":")
        is_free = number.isdecimal() and (int(number) == 0 or int(number) not in columns.values())
        if role not in SHEET_ROLES or role in columns or not is_free or int(number) > width:
            raise Refused(
                f"The sheet's mapping cannot be used at “{pair}”. Give each of {', '.join(SHEET_ROLES)} at most "
                f"once, with a column of its own from 1 to {width}, as in id:1,weight_kg:4."
            )
        columns[role] = int(number)
    return columns


@dataclass(frozen=True)
class MappedSensor:
    """Columns count from 1. With no `side`, the sensor belongs to whichever foot the row or the file is of."""

    column: int
    across: float
    along: float
    side: Side | None = None

    @property
    def place(self) -> Region:
        return min(PLACES, key=lambda p: (WIDTH * (p.across - self.across)) ** 2 + (p.along - self.along) ** 2)


@dataclass(frozen=True)
class TableMapping:
    """`columns` says which column has what. `rate_hz` stands in for a time column, and `unit` "" is uncalibrated."""

    device: str
    sensors: tuple[MappedSensor, ...]
    columns: dict[Literal["time", "side", "participant", "session"], int]
    unit: str
    rate_hz: float | None = None
    time_unit: str = ""
    in_shoe: bool = True

    def __post_init__(self) -> None:
        if not self.device.strip():
            raise Refused("Give the insole a name, so that its recordings can be told from others.")
        if "time" not in self.columns and not 0 < (self.rate_hz or 0) < 1e6:
            raise Refused("Mark the time column, or give the sampling rate.")
        if self.unit.casefold() not in SENSOR_UNITS or self.time_unit not in ("", *SECONDS_PER):
            raise Refused("The mapping has a unit that is not known. Use kPa, N/cm2, mmHg, psi, N or none.")
        if not all(-0.1 <= value <= 1.1 for sensor in self.sensors for value in (sensor.across, sensor.along)):
            raise Refused("A sensor lies outside the foot. Positions run from 0 to 1.")
        if len(self.feet) > 1 and None in self.feet:
            raise Refused("Give every sensor a foot, or none of them.")
        has_regions = all(len({sensor.place for sensor in own}) > 1 for own in self.feet.values())
        if not self.sensors or not (has_regions or self.is_one_force):
            raise Refused(
                "Place sensors in at least two regions of each foot. If one column has the force under the whole "
                "foot, place it alone in the midfoot, with the unit N."
            )

    @property
    def is_one_force(self) -> bool:
        in_midfoot = all(sensor.place.zone == "midfoot" for sensor in self.sensors)
        return self.unit.casefold() == "n" and in_midfoot and len(self.sensors) == len(self.feet)

    @property
    def feet(self) -> dict[Side | None, list[MappedSensor]]:
        by_side = {side: [sensor for sensor in self.sensors if sensor.side == side] for side in (None, *SIDES)}
        return {side: own for side, own in by_side.items() if own}

    def layout(self, sensors: list[MappedSensor]) -> Layout:
        if self.is_one_force:
            return replace(one_sensor_each(self.device.strip(), WHOLE_SOLE), in_shoe=self.in_shoe)
        regions = []
        for place in PLACES:
            own = tuple(i for i, sensor in enumerate(sensors) if sensor.place == place)
            if own:
                across = sum(sensors[i].across for i in own) / len(own)
                along = sum(sensors[i].along for i in own) / len(own)
                regions.append(Region(place.name, place.zone, across, along, own))
        positions = tuple((sensor.across, sensor.along) for sensor in sensors)
        return Layout(self.device.strip(), tuple(regions), positions, in_shoe=self.in_shoe)
