"""A talk's content. The screen, the PDF and the PowerPoint file are all drawn from one `Deck`, which names nobody."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from plantar_dash.model.layouts import Quantity
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.table import Table

SlideKind = Literal["opening", "finding", "conclusion"]
MOST_PICTURES = 6
MOST_ROWS = 8
_MOST_LINES = 2
_MOST_FACTS = 4
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


@dataclass(frozen=True)
class Slide:
    """`title` is the finding, and `topic` the few words above it. `key` stands for the slide in an address.

    The body is one of `pictures` (one large one, or a row on one scale), a small `table`, or `points` (a few
    sentences). `facts` stand alone or beside pictures. Up to two `lines` go under the title, and `notes` are for the
    speaker. `scale` adds the relative colour scale; any other scale is in the figures themselves.
    """

    key: str
    topic: str
    title: str
    lines: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    scale: Quantity | None = None
    table: Table | None = None
    text_columns: int = 1
    points: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    kind: SlideKind = "finding"
    appendix: bool = False
    synthetic: bool = False


@dataclass(frozen=True)
class Deck:
    """`query` is an address's query that gives this deck again.

    It rests on the stored results in `analyses` and on the cases in `people`, which are handles.
    """

    title: str
    slides: list[Slide]
    query: Mapping[str, str] = field(default_factory=dict)
    analyses: tuple[int, ...] = ()
    people: tuple[str, ...] = ()

    @property
    def synthetic(self) -> bool:
        return any(slide.synthetic for slide in self.slides)


def section_slide(key: str, topic: str, said: Sequence[str], section: Section) -> Slide:
    """The first sentence of `said` is the title, and the next two go under it. The speaker has all the rest."""
    title, *others = _BETWEEN_SENTENCES.split(" ".join(filter(None, said)))
    pictures = [picture for row in section.pictures for picture in row]
    notes = [*others[_MOST_LINES:], *section.notes]
    if len(pictures) > MOST_PICTURES:
        notes.append(f"The first {MOST_PICTURES} of {len(pictures)} pictures are shown.")
    is_small = section.table is not None and len(section.table.rows) <= MOST_ROWS
    return Slide(
        key,
        topic,
        title.removesuffix(".").replace(" °C", "\N{NO-BREAK SPACE}°C"),
        lines=others[:_MOST_LINES],
        facts=section.facts[:_MOST_FACTS],
        pictures=pictures[:MOST_PICTURES],
        scale=section.scale,
        table=section.table if is_small and not pictures else None,
        text_columns=section.text_columns,
        notes=notes,
    )
