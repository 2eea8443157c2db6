"""The pages of a talk."""

from plantar_dash.analyses.talk.pages import choosing, editing, present
from plantar_dash.ui.navigation import Part

PARTS = [Part("Present", "easel", tabs={"Slides": choosing}, more_pages=[present], callbacks=[editing.register])]
