"""The page of differences."""

from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.pages import comparison
from plantar_dash.analyses.differences.pages.frame import FRAME
from plantar_dash.ui.navigation import Part

PARTS = [Part(DIFFERENCES.title, DIFFERENCES.icon, tabs={DIFFERENCES.title: comparison}, callbacks=[FRAME.register])]
