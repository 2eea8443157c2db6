"""Differences: one measure between groups, conditions, sessions or sides."""

from collections.abc import Mapping

from plantar_dash.analyses.differences import document, finding, wording
from plantar_dash.analyses.differences.results import DifferenceRequest, Differences
from plantar_dash.analyses.differences.slides import differences_slides
from plantar_dash.contract import Analysis, Opened, View
from plantar_dash.model.columns import column_key
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, in_sentence
from plantar_dash.pipeline.running import Selected
from plantar_dash.present.document import Document
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.present.table_one import Breakdown
from plantar_dash.study import columns
from plantar_dash.study.store import Study

OpenedDifferences = Opened[DifferenceRequest, Differences]


class DifferencesAnalysis(Analysis[DifferenceRequest, Differences]):
    name = finding.KIND
    title = "Differences"
    icon = "plus-slash-minus"
    purpose = "compare a measure between groups, conditions, sessions or sides"
    method_version = finding.METHOD_VERSION
    request_type = DifferenceRequest
    result_type = Differences

    def select(self, study: Study, request: DifferenceRequest) -> Selected[DifferenceRequest]:
        return finding.select_compared(study, request)

    def compute(self, study: Study, selected: Selected[DifferenceRequest], progress: Progress) -> Differences:
        return finding.find_differences(study, selected, progress)

    def is_quick(self, study: Study, selected: Selected[DifferenceRequest]) -> bool:
        return finding.is_quick(study, selected)

    def analysed(self, result: Differences) -> list[Entry]:
        return result.entries

    def summary(self, result: Differences) -> str:
        return f"{result.measure.words} by {in_sentence(result.by_title)}, {count(len(result.people), 'person')}"

    def open(self, study: Study, result_id: int, view: View | None = None) -> OpenedDifferences:
        """The result says who has which value of its column, which must not outlast hiding that column."""
        opened = super().open(study, result_id, view)
        if column_key(str(opened.request.by).removesuffix(" (sheet)")) in columns.hidden_keys(study):
            raise Refused("This analysis compares by a column that is now held back. Run another, or admit the column.")
        return opened

    def is_synthetic(self, opened: OpenedDifferences) -> bool:
        return opened.result.set.synthetic

    def document(self, opened: OpenedDifferences) -> Document:
        return document.document(opened.result)

    def slides(self, opened: OpenedDifferences) -> list[Slide]:
        return differences_slides(opened.result)

    def tables(self, opened: OpenedDifferences) -> dict[str, Table]:
        return document.sheets(opened.result)

    def methods(self, opened: OpenedDifferences) -> MethodsText:
        seed = opened.request.seed if opened.result.pictures else None
        return MethodsText(wording.methods_sentences(opened.result), ("statsmodels", "scipy"), seed)

    def python_call(self, opened: OpenedDifferences) -> PythonCall:
        request = opened.request
        arguments = {
            "measure": request.measure,
            "by": request.by,
            "reference": request.reference,
            "adjust": list(request.adjust) or None,
            "seed": request.seed or None,
        }
        return PythonCall("differences", arguments, request.selection, shown=("rows",))

    def people(self, opened: OpenedDifferences) -> Mapping[str, Participant]:
        return opened.result.people

    def breakdowns(self, opened: OpenedDifferences) -> list[Breakdown]:
        result = opened.result
        column_of = {mean.key: wording.label_of(result, mean.level) for mean in result.means}
        if len(column_of) < len(result.means):  # Somebody is in several levels.
            return []
        order = [wording.label_of(result, level) for level in (result.reference, *result.levels)]
        return [Breakdown("what is compared", column_of, order)]


DIFFERENCES = DifferencesAnalysis()
ANALYSES = [DIFFERENCES]
