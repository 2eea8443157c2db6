"""An insole's pressures in the same table as a body's markers."""

from collections.abc import Callable
from dataclasses import replace

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import mapped, plain
from plantar_dash.readers.feet import LABEL_ROLES
from plantar_dash.readers.numbers import digits_and_unit
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway.columns import FRAMES, TIMES, Columns
from plantar_dash.readers.sway.common import question_key

_NO_SENSORS = {*TIMES, *FRAMES, *LABEL_ROLES, "subframe"}
_ABOUT_A_MARKER = ("visibility", "presence", "confidence", "score", "likelihood", "residual")
_OPTIONS = {"no": "No: read the markers alone", "yes": "Yes: map them as an insole's sensors"}


def further_numbers(columns: Columns, of_markers: set[int]) -> list[int]:
    """The columns of numbers that could be sensors."""
    rows = columns.grid.head[columns.first_row :]
    named = [i for i, name in enumerate(columns.names) if name and name not in _NO_SENSORS and i not in of_markers]
    named = [i for i in named if not columns.names[i].endswith(_ABOUT_A_MARKER)]
    return [i for i in named if any(digits_and_unit(row[i])[0] for row in rows if i < len(row))]


def _pressures(source: Source, columns: Columns, further: list[int]) -> Contents | None:
    if plain.recognises(source):
        return plain.read(source)
    if not mapped.recognises(source):
        return None
    mapping = mapped.given_mapping(source)
    if mapping and {sensor.column - 1 for sensor in mapping.sensors} <= set(further):
        return mapped.read(source)
    if source.as_filed or len(further) < 2:
        return None
    message = f"Beside its markers, this table has {len(further)} columns of numbers. Say whether they are pressures."
    if source.ask(message, question_key("sway-pressures-", columns.names), _OPTIONS) == "no":
        return None
    return mapped.read(source)


def with_pressures(
    source: Source, columns: Columns, further: list[int], read_markers: Callable[[], Contents]
) -> Contents:
    """Markers that cannot be used, as those of a walk, must not cost the pressures."""
    pressures = _pressures(source, columns, further) if further else None
    if pressures is None:
        body = read_markers()
        left_out = f"Further columns of numbers were left out: {len(further)}."
        return replace(body, notes=(*body.notes, left_out)) if further else body
    try:
        body = read_markers()
    except NeedsInput:
        raise
    except Refused as refusal:
        return replace(pressures, notes=(*pressures.notes, f"The markers were left out. {refusal}"))
    recordings = (*body.recordings, *pressures.recordings)
    return replace(pressures, recordings=recordings, notes=(*body.notes, *pressures.notes))
