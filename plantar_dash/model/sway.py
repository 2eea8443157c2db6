"""What a trial of quiet standing holds: points of the body, or a force plate's centre of pressure."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import SIDES, Label
from plantar_dash.model.wording import count, listing

COP = "centre of pressure"
COM = "centre of mass"
JOINTS = ("shoulder", "hip", "knee", "ankle", "toe")
MARKERS = tuple(f"{side} {joint}" for joint in JOINTS for side in SIDES)
SITES = (COM, *MARKERS)
# A stored trial has these channels for each point: to the right, forward and up. A plate has the first two.
AXES = ("ML", "AP", "vertical")
FORCE_PLATE = Layout("force plate", (), in_shoe=False, points=(COP,))
MARKERS_QUESTION = "markers-"
DAYS_AFTER_ONSET = "days after onset"
CONDITION_HEADINGS = {"vision", "eyes", "surface", "condition", "stance", "task", "rep", "repetition", "trial"}


def _in_words(markers: Collection[str]) -> str:
    by_joint = {joint: [marker for marker in markers if marker.endswith(joint)] for joint in JOINTS}
    return listing(own[0] if len(own) == 1 else f"{joint}s" for joint, own in by_joint.items() if own)


def marker_layout(sites: Collection[str]) -> Layout:
    """The device's name says which sites there are, so that only trials with the same variables share a set."""
    present = [marker for marker in MARKERS if marker in sites]
    absent = [marker for marker in MARKERS if marker not in sites]
    words = [count(len(present), "marker")] if present else []
    if present and absent:
        words[0] += f" (without {_in_words(absent)})" if len(absent) < len(present) else f" ({_in_words(present)})"
    if COM in sites:
        words.append(COM)
    return Layout(listing(words), (), in_shoe=False, points=tuple(site for site in SITES if site in sites))


@dataclass(frozen=True)
class TrialRow:
    """A sheet's row about the file called `name`, which has no extension and may have folders."""

    name: str
    participant: str
    session: str | None = None
    date: str | None = None
    details: dict[str, str] = field(default_factory=dict)

    def updated_with(self, newer: "TrialRow") -> "TrialRow":
        """A later sheet overrides what it states."""
        return replace(
            newer,
            session=newer.session or self.session,
            date=newer.date or self.date,
            details=self.details | newer.details,
        )

    def applied_to(self, label: Label) -> Label:
        """The trial takes its file's name, which no other row has."""
        own_session = label.session if label.key == participant_key(self.participant) else "1"
        trial = self.name.rpartition("/")[2]
        return Label(self.participant, self.session or own_session, trial=trial, date=self.date or label.date)
