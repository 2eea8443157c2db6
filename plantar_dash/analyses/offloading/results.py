"""A participant's fitting: the one object that pages, documents, commands and findings show."""

from dataclasses import dataclass, field

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading.method.types import Doubt as Doubt
from plantar_dash.analyses.offloading.method.types import HotSpot as HotSpot
from plantar_dash.analyses.offloading.method.types import Judgement
from plantar_dash.analyses.offloading.method.types import SiteVerdict as SiteVerdict
from plantar_dash.analyses.offloading.method.types import Verdict as Verdict
from plantar_dash.analyses.person.visits import Visit
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.recording import Side


@dataclass(frozen=True, kw_only=True)
class FootVerdict(Judgement):
    """`before` and `after` are None where that walk has no measure of this foot.

    `obstacles` are sentences on why the two cannot be compared, and `reason` is the verdict's in full.
    `apertures` are the regions where staff have confirmed one.
    """

    side: Side | None
    before: FootMeasures | None
    after: FootMeasures | None
    reason: str = ""
    obstacles: list[str] = field(default_factory=list)
    steps_needed_before: int = 0
    steps_needed_after: int = 0
    apertures: list[str] = field(default_factory=list)

    @property
    def silent_regions(self) -> list[str]:
        """Where staff may confirm an aperture."""
        return [doubt.region for doubt in self.doubts if doubt.may_be_aperture and doubt.region]


@dataclass(frozen=True)
class Round:
    """One walk against the baseline. Left comes before right."""

    before: Visit
    after: Visit
    feet: list[FootVerdict]

    @property
    def verdict(self) -> Verdict:
        """That of the worse foot."""
        verdicts = {foot.verdict for foot in self.feet}
        if "not met" in verdicts:
            return "not met"
        return "met" if verdicts == {"met"} else "not assessable"


@dataclass(frozen=True)
class Fitting:
    """`walks` are those in shoes, earliest first, and `titles` names them by key.

    `rounds` compare each later walk with the `baseline`, and `after` is the one that gives the verdict.
    `feet` are that round's. Until there is one they are not assessable, and have any baseline's sites and numbers.
    A pair `is_chosen` by a clinician or else follows the order in time, which may have to be asked.
    `notices` are sentences about the pair, such as that there is a `newer` walk.
    """

    walks: list[Visit]
    titles: dict[str, str]
    settings: ClinicSettings
    feet: list[FootVerdict]
    baseline: Visit | None = None
    after: Visit | None = None
    rounds: list[Round] = field(default_factory=list)
    is_chosen: bool = False
    must_ask_order: bool = False
    newer: Visit | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def current(self) -> Round | None:
        return next((one for one in self.rounds if one.after is self.after), None)

    @property
    def verdict(self) -> Verdict:
        return self.current.verdict if self.current else "not assessable"

    @property
    def is_synthetic(self) -> bool:
        return any(walk.set.synthetic for walk in (self.baseline, self.after) if walk)

    def title(self, walk: Visit) -> str:
        return self.titles[walk.key]
