"""The pages of the temperature analyses."""

from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.pages import classification, groups, insoles, outlines, person
from plantar_dash.analyses.thermal.pages.frame import FRAME
from plantar_dash.ui.navigation import Part

PARTS = [
    Part(
        THERMAL.title,
        THERMAL.icon,
        tabs={
            "Groups": groups,
            "A person": person,
            "Classification": classification,
            "Outlines": outlines,
            "Insoles": insoles,
        },
        callbacks=[FRAME.register, insoles.FRAME.register],
        apart=[insoles],
    )
]
