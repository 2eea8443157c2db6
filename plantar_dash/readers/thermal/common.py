"""What the thermogram readers share: whose image it is, and the recording that holds it."""

import contextlib
import datetime
import re
from dataclasses import replace

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Angiosome, Label, Recording, ThermalPicture, Thermogram
from plantar_dash.model.thermal import ANGIOSOMES, CELSIUS, PICTURE, THERMOGRAM
from plantar_dash.readers.names import DATABASE_GROUPS, SIDE_NAMES, label_from_path, stem
from plantar_dash.readers.source import Contents

MAX_PIXELS = 2048 * 1536
_DATABASE_NAME = re.compile(rf"(CG|DM)(\d{{3}})_[MF]_([LR])(?:_({'|'.join(ANGIOSOMES)}))?", re.IGNORECASE)
_DATE = re.compile(
    r"[ _-]*(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?:T\d{4,6})?(?!\d)"
)
_IMAGE_ENDING = re.compile(r"\.(jpe?g|png)(?=(\.\w+)?$)", re.IGNORECASE)
_CAMERA_NAME = re.compile(r"(flir|ir|img)[ _-]?\d*", re.IGNORECASE)


def _without_date(path: str) -> tuple[str, str | None]:
    """A date counts in the file's name or its own folder's; further up it may be that of a copy."""
    parts = _IMAGE_ENDING.sub("", path).split("/")
    for index in range(len(parts))[:-3:-1]:
        if match := _DATE.search(parts[index]):
            rest = (parts[index][: match.start()] + parts[index][match.end() :]).lstrip(" _-")
            with contextlib.suppress(ValueError):
                date = datetime.date(*(int(match[name]) for name in ("year", "month", "day")))
                if index == len(parts) - 1:
                    parts[index] = rest
                elif not rest:
                    del parts[index]
                return "/".join(parts), date.isoformat()
    return "/".join(parts), None


def label_of(path: str, taken_on: str | None = None) -> Label:
    """The date is also the session, unless the name gives one. An angiosome's name becomes the trial."""
    undated, date = _without_date(path)
    name = stem(undated)
    if match := _DATABASE_NAME.fullmatch(name):
        prefix = match[1].upper()
        side = SIDE_NAMES[match[3].lower()]
        part = (match[4] or "").upper()
        # The database's folders are dated, if at all, by whoever copied them.
        date = _without_date(stem(path))[1]
        label = Label(prefix + match[2], side=side, trial=part, group=DATABASE_GROUPS[prefix], identity="published")
    elif _CAMERA_NAME.fullmatch(name):
        # A camera's own number names nobody, but the folder may.
        label = label_from_path(undated.rpartition("/")[0] + "/")
        label = replace(label, trial=name) if label.identity == "stated" else Label(name, identity="guessed")
    else:
        label = label_from_path(undated)
    date = date or taken_on
    return replace(label, date=date, session=date if date and label.session == "1" else label.session)


def is_database_name(path: str) -> bool:
    return bool(_DATABASE_NAME.fullmatch(stem(_without_date(path)[0])))


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_PIXELS:
        raise Refused(
            f"An image of {columns:,} by {rows:,} pixels is larger than any thermogram that can be read (2,048 by "
            "1,536). Upload the thermal camera's own file."
        )


def contents(label: Label, temperature_c: Floats, *notes: str) -> Contents:
    samples = Angiosome(temperature_c) if label.trial in ANGIOSOMES else Thermogram(temperature_c)
    return Contents((Recording(label, THERMOGRAM, CELSIUS, samples),), notes=notes)


def picture_contents(label: Label, rgb: Floats) -> Contents:
    label = replace(label, trial=PICTURE)
    return Contents((Recording(label, THERMOGRAM, CELSIUS, ThermalPicture(rgb)),))
