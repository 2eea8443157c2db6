"""What the results of all analyses share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from plantar_dash.api.dataset import entries_in_use, unread_outcomes
from plantar_dash.api.frames import frame
from plantar_dash.contract import Analysis, Opened, View
from plantar_dash.model.flow import FlowRow
from plantar_dash.model.recording import RecordingSet
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.running import Request, Result
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.flow import flow_table
from plantar_dash.present.table import left_out_data
from plantar_dash.study.store import Study

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def run(
    study: Study, analysis: Analysis[Request, Result], request: Request, view: View | None = None
) -> Opened[Request, Result]:
    """Without the slow review, which is run when its verdict is asked for."""
    result_id = running.run(study, analysis, request, review=False)
    return analysis.open(study, result_id, view)


def of_other_sets(study: Study, sets: Iterable[tuple[RecordingSet, int]], chosen: RecordingSet) -> list[LeftOut]:
    others = {one for one, _ in sets if one != chosen}
    return [
        LeftOut(entry, f"Of another set ({entry.set}); see recording_set.")
        for entry in entries_in_use(study)
        if entry.set in others
    ]


def pictures_in(section: Section) -> list[Picture]:
    return [picture for row in section.pictures for picture in row]


class AnalysisResult(ABC):
    """Tables are made when they are first used.

    Attributes
    ----------
    synthetic : bool
        Whether the recordings were generated, and are of no real person.
    """

    def __init__(
        self, study: Study, left_out: Sequence[LeftOut], *, synthetic: bool, flow: Sequence[FlowRow] = ()
    ) -> None:
        self._flow = list(flow)
        self._study = study
        self._left_out = left_out
        self.synthetic = synthetic

    @abstractmethod
    def _summary_words(self) -> str:
        """They name nobody."""

    @abstractmethod
    def _main_pictures(self) -> list[Picture]: ...

    @abstractmethod
    def _sections(self) -> list[Section]: ...

    @cached_property
    def left_out(self) -> pd.DataFrame:
        """Each file that could not be read and each recording that was not used: file, path, side and reason."""
        unread = [{"file": one.file, "path": one.path, "reason": one.reason} for one in unread_outcomes(self._study)]
        return frame([*unread, *left_out_data(self._left_out)], ["file", "path", "side", "reason"])

    @cached_property
    def flow(self) -> pd.DataFrame:
        """The flow of exclusions: the people and feet that each step leaves out, and those that remain."""
        return frame(flow_table(self._study, self._flow).to_records() if self._flow else [])

    def plot(self) -> "Figure":
        """Draw the main figure.

        Returns
        -------
        plotly.graph_objects.Figure
        """
        from plantar_dash.api.figures import as_figure, side_by_side  # Tables need no Plotly.

        return as_figure(side_by_side(self._main_pictures()), synthetic=self.synthetic)

    def figures(self) -> "dict[str, Figure]":
        """Draw every figure of the analysis's report.

        Returns
        -------
        dict of str to plotly.graph_objects.Figure
            By the titles of the section and the figure. Like the report, they show no group of under five people.
        """
        from plantar_dash.api.figures import as_figure

        found = {}
        for section in self._sections():
            for number, picture in enumerate(pictures_in(section), 1):
                title = ": ".join(filter(None, [section.title, picture.title]))
                if title in found:
                    title += f" ({number})"
                found[title] = as_figure(picture.figure, synthetic=self.synthetic)
        return found

    def __repr__(self) -> str:
        parts = [self._summary_words()]
        if self.synthetic:
            parts.append("synthetic")
        if len(self.left_out):
            parts.append(f"{len(self.left_out):,} left out (see .left_out)")
        return f"<{type(self).__name__}: {'; '.join(parts)}>"
