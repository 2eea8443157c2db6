"""What a finding is, and the rule behind each kind."""

from dataclasses import dataclass, field
from typing import Literal

from plantar_dash.model.recording import Side

Kind = Literal[
    "confirmed temperature",
    "unconfirmed temperature",
    "not relieved",
    "new hot spot",
    "over limit",
    "rise",
    "changed profile",
    "unknown profile",
    "review overdue",
]


@dataclass(frozen=True)
class Rule:
    """`title` is short enough for a flag in the list. `tone` is a colour of the pages."""

    title: str
    tone: Literal["danger", "warning", "neutral"]
    statement: str


# Most urgent first.
RULES: dict[Kind, Rule] = {
    "confirmed temperature": Rule(
        "Temperature confirmed",
        "danger",
        "One foot was over 2.2 °C warmer than the other at the same site on two consecutive days, and no later "
        "thermogram has shown that site within the limit.",
    ),
    "unconfirmed temperature": Rule(
        "Repeat temperature",
        "warning",
        "One foot was over 2.2 °C warmer than the other at a site, though not on two consecutive days, and no later "
        "thermogram has shown that site within the limit.",
    ),
    "not relieved": Rule(
        "Not relieved",
        "warning",
        "In the fitting, a site is neither under the study's limit nor lower than before by the study's fall.",
    ),
    "new hot spot": Rule(
        "New hot spot", "warning", "In the fitting, the load has moved to another place, which is now over the limit."
    ),
    "over limit": Rule(
        "Over the limit",
        "warning",
        "In the latest walk in shoes that shows it, a region's peak over 2 cm² is at or over the study's limit.",
    ),
    "rise": Rule(
        "Pressure rose",
        "neutral",
        "Since the walk before, a region's peak rose by more than twice the standard deviation of that foot's steps, "
        "and by at least 5% of the foot's highest peak. After a change of footwear, only regions with half that "
        "peak or more count.",
    ),
    "changed profile": Rule(
        "Profile changed", "neutral", "Among the profiles in use, the foot has another than in the session before."
    ),
    "unknown profile": Rule(
        "Unlike any profile", "neutral", "In its latest session, the foot lies outside every profile in use."
    ),
    "review overdue": Rule(
        "Review overdue",
        "neutral",
        "The planned review has passed, or the last review or visit is longer ago than 12 months in risk categories "
        "0 and 1, 6 months in category 2, or 3 months in category 3.",
    ),
}
_RANKS = {kind: rank for rank, kind in enumerate(RULES)}


@dataclass(frozen=True)
class Evidence:
    """The page of the participant that shows it, with the settings of its address."""

    path: str
    query: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    """`date` is that of the data. `size` is in the rule's own unit, and only orders findings of one kind."""

    kind: Kind
    side: Side | None
    words: str
    evidence: Evidence
    date: str | None = None
    size: float = 0.0

    @property
    def rule(self) -> Rule:
        return RULES[self.kind]

    @property
    def urgency(self) -> tuple[int, float]:
        """A sort key, under which the most urgent comes first."""
        return _RANKS[self.kind], -self.size


@dataclass
class Check:
    """What the rules of one subject made of one person.

    `gaps` say what they could not judge, and `was_judged` whether they could judge anything.
    """

    findings: list[Finding] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    was_judged: bool = False


def foot_words(side: Side | None) -> str:
    return f"{side} foot" if side else "foot of unknown side"
