"""Gait models: kinds of centre-of-pressure line."""

from plantar_dash.analyses.gait import document, finding, manuscript
from plantar_dash.analyses.gait.finding import Gait, GaitRequest
from plantar_dash.analyses.gait.slides import gait_slides
from plantar_dash.contract import Analysis, Opened
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline.running import Selected
from plantar_dash.present.document import Document
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.study.store import Study


class GaitAnalysis(Analysis[GaitRequest, Gait]):
    name = finding.KIND
    title = "Gait"
    icon = "person-walking"
    purpose = "find models of the centre-of-pressure line, or place new steps with a saved one"
    method_version = finding.METHOD_VERSION
    request_type = GaitRequest
    result_type = Gait

    def select(self, study: Study, request: GaitRequest) -> Selected[GaitRequest]:
        return finding.select_walks(study, request)

    def compute(self, study: Study, selected: Selected[GaitRequest], progress: Progress) -> Gait:
        return finding.find_models(study, selected, progress)

    def analysed(self, result: Gait) -> list[Entry]:
        return [walker.entry for walker in result.sample.walkers]

    def summary(self, result: Gait) -> str:
        return f"{count(len(result.names), 'model')} of {count(len(result.labels), 'step')}"

    def is_synthetic(self, opened: Opened[GaitRequest, Gait]) -> bool:
        return opened.result.set.synthetic

    def document(self, opened: Opened[GaitRequest, Gait]) -> Document:
        return document.document(opened.result)

    def slides(self, opened: Opened[GaitRequest, Gait]) -> list[Slide]:
        return gait_slides(opened.result)

    def tables(self, opened: Opened[GaitRequest, Gait]) -> dict[str, Table]:
        return document.sheets(opened.result)

    def methods(self, opened: Opened[GaitRequest, Gait]) -> MethodsText:
        return manuscript.methods(opened.result)

    def python_call(self, opened: Opened[GaitRequest, Gait]) -> PythonCall:
        return manuscript.python_call(opened.result)

    def people(self, opened: Opened[GaitRequest, Gait]) -> dict[str, Participant]:
        return opened.result.people


GAIT = GaitAnalysis()
ANALYSES = [GAIT]
