"""The pages of the gait analysis."""

from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.pages import identification, models, steps
from plantar_dash.analyses.gait.pages.frame import FRAME
from plantar_dash.ui.navigation import Part

PARTS = [
    Part(
        GAIT.title,
        GAIT.icon,
        tabs={"Models": models, "Identification": identification, "A person's steps": steps},
        callbacks=[FRAME.register],
    )
]
