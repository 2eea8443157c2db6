"""Sensor reduction: the few sensors of a dense insole that keep most of its signal."""

from plantar_dash.analyses.sensors import document, finding, manuscript
from plantar_dash.analyses.sensors.finding import SensorRequest, Sensors
from plantar_dash.analyses.sensors.slides import sensor_slides
from plantar_dash.contract import Analysis, Opened
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.wording import count
from plantar_dash.pipeline.running import Selected
from plantar_dash.present.document import Document
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.study import participants, results
from plantar_dash.study.store import Study


class SensorAnalysis(Analysis[SensorRequest, Sensors]):
    name = finding.KIND
    title = "Sensors"
    icon = "grid-3x3-gap"
    purpose = "group the sensors of a dense recording, and find the few that keep most of its signal"
    method_version = finding.METHOD_VERSION
    request_type = SensorRequest
    result_type = Sensors

    def select(self, study: Study, request: SensorRequest) -> Selected[SensorRequest]:
        return finding.select_pool(study, request)

    def compute(self, study: Study, selected: Selected[SensorRequest], progress: Progress) -> Sensors:
        return finding.reduce_sensors(study, selected, progress)

    def summary(self, result: Sensors) -> str:
        insole = result.insoles[0]
        return f"{count(insole.recordings, 'recording')}: {insole.device}"

    def is_synthetic(self, opened: Opened[SensorRequest, Sensors]) -> bool:
        return opened.result.synthetic

    def document(self, opened: Opened[SensorRequest, Sensors]) -> Document:
        return document.document(opened.result, opened.view)

    def slides(self, opened: Opened[SensorRequest, Sensors]) -> list[Slide]:
        return sensor_slides(opened.result, opened.view)

    def tables(self, opened: Opened[SensorRequest, Sensors]) -> dict[str, Table]:
        return document.sheets(opened.result, opened.view)

    def methods(self, opened: Opened[SensorRequest, Sensors]) -> MethodsText:
        return manuscript.methods(opened.result, opened.view)

    def python_call(self, opened: Opened[SensorRequest, Sensors]) -> PythonCall:
        return manuscript.python_call(opened.result, opened.view)

    def people(self, opened: Opened[SensorRequest, Sensors]) -> dict[str, Participant]:
        """The result keeps no copy of them, so these are their details today."""
        keys = set(results.people_in(opened.study, opened.stored.id))
        return {key: person for key, person in participants.everyone(opened.study).items() if key in keys}

    def table(self, opened: Opened[SensorRequest, Sensors], name: str) -> Table:
        if name == "positions":
            return document.best_positions(opened.result, opened.view)
        return super().table(opened, name)


SENSORS = SensorAnalysis()
ANALYSES = [SENSORS]
