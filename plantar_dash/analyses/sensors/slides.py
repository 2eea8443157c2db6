"""A sensor reduction as slides."""

from collections.abc import Mapping

from plantar_dash.analyses.sensors.document import ReductionView
from plantar_dash.analyses.sensors.finding import Sensors
from plantar_dash.present.slides import Slide, section_slide


def sensor_slides(result: Sensors, options: Mapping[str, str]) -> list[Slide]:
    view = ReductionView(result.insoles[0], options, anonymous=True)
    finding, *qualifications = view.answer()
    return [section_slide("choice", "Sensors", [finding, *view.cautions(), *qualifications], view.choice())]
