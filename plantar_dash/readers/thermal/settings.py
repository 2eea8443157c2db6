"""What the operator tells a thermal camera about its subject, and which values fit skin in a room."""

import re
from dataclasses import dataclass, replace

from plantar_dash.model.wording import listing
from plantar_dash.readers.source import Source

KELVIN = 273.15


@dataclass(frozen=True)
class Settings:
    """The defaults are those for skin in a room, with no window before the lens."""

    emissivity: float = 0.98
    reflected_c: float = 20.0
    air_c: float = 20.0
    distance_m: float = 1.0
    humidity: float = 0.5
    window_c: float = 20.0
    window_transmission: float = 1.0


@dataclass(frozen=True)
class _Setting:
    """`heading` is a pattern for its name in the header of an exported matrix."""

    words: str
    least: float
    most: float
    heading: str


_SETTINGS = {
    "emissivity": _Setting("emissivity {:.2f}", 0.935, 1, r"emissivit\w+|emissionsgrad"),
    "reflected_c": _Setting("reflected temperature {:.0f} °C", 5, 35, r"refl\w*\.? (?:apparent )?temp\w*"),
    "air_c": _Setting("air temperature {:.0f} °C", 5, 40, r"atmosph\w*\.? ?temp\w*"),
    "distance_m": _Setting("distance {:.0f} m", 0, 5, r"distance|abstand|entfernung"),
    "humidity": _Setting("humidity {:.0%}", 0, 1, r"humidity|luftfeucht\w+"),
    "window_c": _Setting("window temperature {:.0f} °C", 5, 40, r"optics temp\w*"),
    "window_transmission": _Setting("window transmission {:.2f}", 0.99, 1, r"optics trans\w*"),
}
_VALUE = r"[\s.:=]*(-?\d+(?:[.,]\d+)?) ?(°F|K\b|ft\b|%)?"


def unfit(settings: Settings) -> list[str]:
    """The names of those that cannot be right for skin in a room."""
    names = [name for name, one in _SETTINGS.items() if not one.least <= getattr(settings, name) <= one.most]
    # Where there is no window, its temperature has no effect.
    return [name for name in names if name != "window_c" or settings.window_transmission != 1]


def described(settings: Settings, names: list[str]) -> str:
    return listing(_SETTINGS[name].words.format(getattr(settings, name)) for name in names)


def _has_window(settings: Settings, source: Source) -> bool:
    transmission = f"{settings.window_transmission:.2f}"
    answer = source.ask(
        f"The camera was set for an infrared window before its lens (transmission {transmission}), which changes "
        "every temperature. Say whether there was one.",
        f"infrared-window-{transmission}",
        {"no-window": "No: nothing was between camera and feet", "window": "Yes: the feet were imaged through it"},
    )
    return answer == "window"


def wrong(settings: Settings, source: Source) -> list[str]:
    """As `unfit`, but a window may be real if all else is in order, and only the user knows."""
    names = unfit(settings)
    may_be_real = names == ["window_transmission"] and 0 < settings.window_transmission < 1
    return [] if may_be_real and _has_window(settings, source) else names


def for_skin(settings: Settings, names: list[str]) -> Settings:
    return replace(settings, **{name: getattr(Settings(), name) for name in names})


def _in_our_unit(number: float, unit: str, name: str) -> float:
    if name == "humidity" and (unit == "%" or number > 1):
        return number / 100
    conversions = {"°f": (number - 32) / 1.8, "k": number - KELVIN, "ft": number * 0.3048, "%": number / 100}
    return conversions.get(unit.casefold(), number)


def stated_in(heading: str) -> Settings:
    """Those in a matrix's header lines, with the defaults for all others."""
    stated = {}
    for name, setting in _SETTINGS.items():
        if match := re.search(f"(?:{setting.heading}){_VALUE}", heading, re.IGNORECASE):
            stated[name] = _in_our_unit(float(match[1].replace(",", ".")), match[2] or "", name)
    return Settings(**stated)
