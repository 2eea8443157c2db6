"""Content that a page, a printed report and a slide all show, each in its own way."""

from dataclasses import dataclass, field
from typing import Literal

from plantar_dash.model.layouts import Quantity
from plantar_dash.present.table import Table
from plantar_dash.present.theme import Figure

Tone = Literal["neutral", "success", "warning", "danger"]


@dataclass(frozen=True)
class Picture:
    figure: Figure
    title: str = ""
    caption: str = ""
    colour: str | None = None


@dataclass(frozen=True)
class Fact:
    """A short value, such as a count or a verdict, with what it is."""

    value: str
    meaning: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Section:
    """Shown in the order of its fields. `pictures` are rows of pictures; `scale` adds the relative colour scale."""

    title: str
    lead: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    pictures: list[list[Picture]] = field(default_factory=list)
    scale: Quantity | None = None
    table: Table | None = None
    text_columns: int = 1
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    synthetic: bool
    sections: list[Section]
