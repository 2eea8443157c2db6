"""Postural sway: measures of quiet standing, and its patterns by dynamic time warping."""

from plantar_dash.analyses.sway import finding, manuscript
from plantar_dash.analyses.sway.documents import patterns, trials
from plantar_dash.analyses.sway.documents.slides import sway_slides
from plantar_dash.analyses.sway.finding import Sway, SwayRequest
from plantar_dash.contract import Analysis, Opened, PersonSection
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline.roster import Member
from plantar_dash.pipeline.running import Selected
from plantar_dash.present.document import Document
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.study.store import Study


class SwayAnalysis(Analysis[SwayRequest, Sway]):
    name = finding.KIND
    title = "Sway"
    icon = "arrows-move"
    purpose = "measure quiet-standing trials, and cluster their sway by dynamic time warping"
    method_version = finding.METHOD_VERSION
    request_type = SwayRequest
    result_type = Sway

    def select(self, study: Study, request: SwayRequest) -> Selected[SwayRequest]:
        return finding.select_trials(study, request)

    def compute(self, study: Study, selected: Selected[SwayRequest], progress: Progress) -> Sway:
        return finding.cluster_sway(study, selected, progress)

    def analysed(self, result: Sway) -> list[Entry]:
        return [trial.entry for trial in result.trials]

    def summary(self, result: Sway) -> str:
        return f"{count(len(result.runs), 'clustering')} of {count(len(result.trials), 'trial')}"

    def is_synthetic(self, opened: Opened[SwayRequest, Sway]) -> bool:
        return opened.result.set.synthetic

    def document(self, opened: Opened[SwayRequest, Sway]) -> Document:
        return patterns.document(opened.result, opened.view)

    def slides(self, opened: Opened[SwayRequest, Sway]) -> list[Slide]:
        return sway_slides(opened.result, opened.view)

    def tables(self, opened: Opened[SwayRequest, Sway]) -> dict[str, Table]:
        return patterns.sheets(opened.result, opened.view)

    def methods(self, opened: Opened[SwayRequest, Sway]) -> MethodsText:
        return manuscript.methods(opened.result, patterns.chosen_run(opened.result, opened.view))

    def python_call(self, opened: Opened[SwayRequest, Sway]) -> PythonCall:
        return manuscript.python_call(opened.result, patterns.chosen_run(opened.result, opened.view))

    def people(self, opened: Opened[SwayRequest, Sway]) -> dict[str, Participant]:
        return opened.result.people

    def person_section(self, study: Study, member: Member) -> PersonSection | None:
        section = trials.section(study, member)
        return PersonSection(section, "/sway/trials") if section else None


SWAY = SwayAnalysis()
ANALYSES = [SWAY]
