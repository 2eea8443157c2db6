"""What an analysis is. Each folder in `analyses` has one or more, and docs/architecture.md says how to add one."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias

from plantar_dash.model.criteria import Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow
from plantar_dash.model.participant import Participant
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, where_of
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.pipeline.roster import Member
from plantar_dash.pipeline.running import Computation, Request, Result
from plantar_dash.pipeline.ulcer_history import with_recorded_history
from plantar_dash.present import html
from plantar_dash.present.document import Document, Section
from plantar_dash.present.flow import FLOW_TITLE, flow_section, flow_table
from plantar_dash.present.methods import MethodsText, paragraph
from plantar_dash.present.python_call import PythonCall, script
from plantar_dash.present.slides import Slide, section_slide
from plantar_dash.present.table import Table
from plantar_dash.present.table_one import Breakdown, TableOne
from plantar_dash.present.workbook import workbook
from plantar_dash.study import results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study

# Choices that change only how a result is shown, as they stand in a page's address.
View: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Opened(Generic[Request, Result]):
    """A stored result. Pages, reports, workbooks and commands are all rendered from one of these."""

    study: Study
    stored: Stored
    request: Request
    result: Result
    view: View = field(default_factory=dict)

    @property
    def where(self) -> Where:
        return where_of(self.request) or ()

    @property
    def flow(self) -> Flow:
        return results.flow(self.study, self.stored.id)


@dataclass(frozen=True)
class PersonSection:
    """What an analysis adds to a participant's page. `path` leads to the view that has more."""

    section: Section
    path: str


class Analysis(Computation[Request, Result]):
    """`title` and `icon` (a Bootstrap icon's name) are for the sidebar, and `purpose` for the command's help."""

    title: str
    icon: str
    purpose: str

    @abstractmethod
    def document(self, opened: Opened[Request, Result]) -> Document:
        """The report. It may be shown in a room, so it names nobody."""

    def tables(self, opened: Opened[Request, Result]) -> dict[str, Table]:
        """The workbook's sheets."""
        return {section.title: section.table for section in self.document(opened).sections if section.table}

    def table(self, opened: Opened[Request, Result], name: str) -> Table:
        """One table as a download of its own, by its sheet's name in lower case."""
        for title, table in self.tables(opened).items():
            if title.casefold() == name:
                return table
        raise Refused("This analysis has no such table.")

    def slides(self, opened: Opened[Request, Result]) -> list[Slide]:
        """For a talk, each with a key of its own. Unless this is overridden, the report's first section is the one."""
        first = self.document(opened).sections[0]
        return [section_slide("finding", self.title, first.lead or [opened.stored.summary], first)]

    def is_synthetic(self, opened: Opened[Request, Result]) -> bool:
        return self.document(opened).synthetic

    def methods(self, opened: Opened[Request, Result]) -> MethodsText:
        """For the methods paragraph, which adds the cohort filter, the seed and the versions."""
        return MethodsText([f"{self.title} was run to {self.purpose} ({opened.stored.summary})."])

    def python_call(self, opened: Opened[Request, Result]) -> PythonCall | None:
        """None if the Python API has no function for this analysis."""
        return None

    def has_python_call(self, opened: Opened[Request, Result]) -> bool:
        """Every page of a result asks, so override this where the call takes time to write."""
        return self.python_call(opened) is not None

    def people(self, opened: Opened[Request, Result]) -> Mapping[str, Participant]:
        """Those who were analysed, by key and as they were then. With nobody, there is no Table 1."""
        return {}

    def breakdowns(self, opened: Opened[Request, Result]) -> list[Breakdown]:
        """Its own columns for Table 1, which also offers the participants' details. The first is shown at first."""
        return []

    def table_one(self, opened: Opened[Request, Result]) -> TableOne | None:
        people = with_recorded_history(opened.study, self.people(opened))
        return TableOne(people, self.breakdowns(opened), opened.view) if people else None

    def methods_paragraph(self, opened: Opened[Request, Result]) -> str:
        selection = getattr(opened.request, "selection", Selection())
        filter_words = where_words(opened.study, selection.where)
        return paragraph(self.methods(opened), selection, filter_words, opened.stored.program_version)

    def script(self, opened: Opened[Request, Result]) -> str | None:
        call = self.python_call(opened)
        out_of_date = running.why_out_of_date(opened.study, self, opened.stored) is not None
        return script(opened.study, call, out_of_date=out_of_date) if call else None

    def report(self, opened: Opened[Request, Result]) -> Document:
        """The `document`, with what every analysis's report ends with."""
        document = self.document(opened)
        sections = list(document.sections)
        if flow := opened.flow:
            sections.append(flow_section(opened.study, flow))
        if table := self.table_one(opened):
            sections.append(table.section())
        sections.append(Section("Methods", [self.methods_paragraph(opened)]))
        subtitle = " · ".join(filter(None, [document.subtitle, where_words(opened.study, opened.where)]))
        return replace(document, subtitle=subtitle, sections=sections)

    def sheets(self, opened: Opened[Request, Result]) -> dict[str, Table]:
        """The `tables`, with what every analysis's workbook ends with."""
        sheets = dict(self.tables(opened))
        if flow := opened.flow:
            sheets[FLOW_TITLE] = flow_table(opened.study, flow)
        if table := self.table_one(opened):
            sheets["Table 1"] = table.sheet()
        sheets["Methods paragraph"] = Table(["Methods"], [[self.methods_paragraph(opened)]])
        return sheets

    def person_section(self, study: Study, member: Member) -> PersonSection | None:
        return None

    def open(self, study: Study, result_id: int, view: View | None = None) -> Opened[Request, Result]:
        stored = results.get(study, self.name, result_id)
        if stored is None:
            raise Refused("This analysis has been deleted. Open another, or run it again.")
        request = running.request_of(self, stored)
        result = running.load(study, self, result_id)
        return Opened(study, stored, request, result, view or {})

    def export(self, opened: Opened[Request, Result], *, as_workbook: bool) -> bytes:
        if as_workbook:
            return workbook(self.sheets(opened))
        return html.render(self.report(opened)).encode()


AnyAnalysis: TypeAlias = Analysis[Any, Any]
