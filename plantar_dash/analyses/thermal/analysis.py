"""Temperature: thermograms of the soles, and the temperature channels of insoles."""

from plantar_dash.analyses.thermal import finding, insoles, manuscript
from plantar_dash.analyses.thermal.documents import groups, person
from plantar_dash.analyses.thermal.documents import insoles as insole_documents
from plantar_dash.analyses.thermal.documents.slides import thermal_slides, warming_slides
from plantar_dash.analyses.thermal.finding import Thermal, ThermalRequest
from plantar_dash.analyses.thermal.insoles import InsoleTemperatures, WarmingRequest
from plantar_dash.contract import Analysis, Opened, PersonSection
from plantar_dash.model.errors import Unavailable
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


class ThermalAnalysis(Analysis[ThermalRequest, Thermal]):
    name = finding.KIND
    title = "Temperature"
    icon = "thermometer-half"
    purpose = "measure and classify the study's thermograms, or score new ones with a saved model"
    method_version = finding.METHOD_VERSION
    request_type = ThermalRequest
    result_type = Thermal

    def select(self, study: Study, request: ThermalRequest) -> Selected[ThermalRequest]:
        return finding.select_thermograms(study, request)

    def compute(self, study: Study, selected: Selected[ThermalRequest], progress: Progress) -> Thermal:
        return finding.analyse_thermograms(study, selected, progress)

    def analysed(self, result: Thermal) -> list[Entry]:
        return [foot.entry for foot in result.feet if not foot.doubt]

    def summary(self, result: Thermal) -> str:
        return f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')}"

    def is_synthetic(self, opened: Opened[ThermalRequest, Thermal]) -> bool:
        return opened.result.set.synthetic

    def document(self, opened: Opened[ThermalRequest, Thermal]) -> Document:
        return groups.document(opened.result)

    def slides(self, opened: Opened[ThermalRequest, Thermal]) -> list[Slide]:
        return thermal_slides(opened.result)

    def tables(self, opened: Opened[ThermalRequest, Thermal]) -> dict[str, Table]:
        return groups.sheets(opened.result)

    def methods(self, opened: Opened[ThermalRequest, Thermal]) -> MethodsText:
        return manuscript.methods(opened.result)

    def python_call(self, opened: Opened[ThermalRequest, Thermal]) -> PythonCall:
        return manuscript.python_call(opened.result)

    def people(self, opened: Opened[ThermalRequest, Thermal]) -> dict[str, Participant]:
        return opened.result.people

    def why_not_savable(self, result: Thermal) -> str | None:
        return result.model.reason if isinstance(result.model, Unavailable) else None

    def person_section(self, study: Study, member: Member) -> PersonSection | None:
        section = person.section(study, member)
        return PersonSection(section, "/temperature/person") if section else None


class WarmingAnalysis(Analysis[WarmingRequest, InsoleTemperatures]):
    name = insoles.KIND
    title = "Insole temperatures"
    icon = "thermometer"
    purpose = "measure how each region of an insole warms while people stand"
    method_version = insoles.METHOD_VERSION
    request_type = WarmingRequest
    result_type = InsoleTemperatures

    def select(self, study: Study, request: WarmingRequest) -> Selected[WarmingRequest]:
        return insoles.select_insoles(study, request)

    def compute(self, study: Study, selected: Selected[WarmingRequest], progress: Progress) -> InsoleTemperatures:
        return insoles.measure_warming(study, selected, progress)

    def analysed(self, result: InsoleTemperatures) -> list[Entry]:
        return [foot.entry for foot in result.feet]

    def summary(self, result: InsoleTemperatures) -> str:
        return count(len(result.feet), "foot")

    def is_synthetic(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> bool:
        return opened.result.set.synthetic

    def document(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> Document:
        return insole_documents.document(opened.result)

    def slides(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> list[Slide]:
        return warming_slides(opened.result)

    def tables(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> dict[str, Table]:
        return insole_documents.sheets(opened.result)

    def methods(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> MethodsText:
        return manuscript.warming_methods(opened.result)

    def python_call(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> PythonCall:
        return PythonCall("insole_temperatures", {}, opened.request.selection, shown=())

    def people(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> dict[str, Participant]:
        return opened.result.people


THERMAL = ThermalAnalysis()
WARMING = WarmingAnalysis()
ANALYSES = [THERMAL, WARMING]
