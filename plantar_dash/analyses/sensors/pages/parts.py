"""The pages of the sensor analysis."""

from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.pages import choice, frame, groups
from plantar_dash.ui.navigation import Part

PARTS = [
    Part(
        SENSORS.title,
        SENSORS.icon,
        tabs={"Which sensors to keep": choice, "Groups of sensors": groups},
        callbacks=[frame.register],
    )
]
