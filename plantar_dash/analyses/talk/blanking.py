"""Takes IDs and dates out of a slide. They can only get there in what staff typed, such as a group's name."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from plantar_dash.model.mentions import Mentions
from plantar_dash.pipeline.roster import roster
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.study.store import Study

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?<![a-z])(?:Jan|Feb|M[aä]r|Apr|Ma[yi]|Jun|Jul|Aug|Sep|O[ck]t|Nov|De[cz])[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATES = (
    rf"{_YEAR}[-/._]\d\d?[-/._]\d\d?",
    rf"{_YEAR}-[01]\d",
    rf"{_YEAR}[01]\d[0-3]\d",
    rf"\d\d?[-/._]\d\d?[-/._](?:{_YEAR}|\d\d)",
    rf"(?:{_DAY}[ -]?)?{_MONTH}[ -]?{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_DATE = re.compile(rf"(?<!\d)(?:{'|'.join(_DATES)})(?!\d)", re.IGNORECASE)
# Where a figure has words. Its other strings are Plotly's own, such as a colour or a trace's type.
_WORDED = {"name", "text", "hovertext", "hovertemplate", "customdata", "ticktext", "labels", "categoryarray", "x", "y"}


class SlideBlanker:
    """Each date gets a number, so that two sessions that are named after their days can still be told apart."""

    def __init__(self, study: Study) -> None:
        self._ids = study.until_changed("everybody's ID", lambda: Mentions(one.person.id for one in roster(study)))
        self._dates: dict[str, int] = {}
        self._text = cache(self._blanked)  # A figure repeats its words for every shape.

    def _numbered(self, found: re.Match[str]) -> str:
        return f"date {self._dates.setdefault(found[0], len(self._dates) + 1)}"

    def _blanked(self, words: str) -> str:
        return _DATE.sub(self._numbered, self._ids.replace(words, "[ID]"))

    def _within(self, part: Any, *, is_worded: bool = True) -> Any:
        if isinstance(part, dict):
            return {name: self._within(own, is_worded=name in _WORDED) for name, own in part.items()}
        if isinstance(part, list | tuple):
            return [self._within(own, is_worded=is_worded) for own in part]
        return self._text(part) if is_worded and isinstance(part, str) else part

    def slide(self, slide: Slide) -> Slide:
        text = self._text
        table = slide.table
        return replace(
            slide,
            title=text(slide.title),
            lines=self._within(slide.lines),
            facts=[replace(fact, value=text(fact.value), meaning=text(fact.meaning)) for fact in slide.facts],
            pictures=[
                replace(one, figure=self._within(one.figure), title=text(one.title), caption=text(one.caption))
                for one in slide.pictures
            ],
            table=Table(self._within(table.columns), self._within(table.rows)) if table else None,
            points=self._within(slide.points),
            notes=self._within(slide.notes),
        )
