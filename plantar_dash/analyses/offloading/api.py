"""`plantar_dash.offloading`."""

from functools import cached_property

import pandas as pd

from plantar_dash.analyses.offloading import records, wording
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.document import handout_html
from plantar_dash.analyses.offloading.figures import FootDrawing
from plantar_dash.analyses.offloading.lines import lines_of
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, members_in_use, study_of
from plantar_dash.api.frames import frame
from plantar_dash.api.result import AnalysisResult
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline.cohort import LeftOut, reason_left_out
from plantar_dash.pipeline.roster import Member, member_called
from plantar_dash.present.document import Picture, Section
from plantar_dash.study import sites
from plantar_dash.study.store import Study

_FOOT_COLUMNS = ["side", "verdict", "reason", "new_hot_spots", "steps_before", "steps_after", "doubts"]
_PEAK_COLUMNS = ["side", "region", "before_kpa", "after_kpa"]
_SITE_COLUMNS = [
    *_PEAK_COLUMNS,
    "after_low_kpa",
    "after_high_kpa",
    "change_pct",
    "verdict",
    "close",
    "why",
    "set_aside",
]


def _left_out(member: Member, fitting: Fitting) -> list[LeftOut]:
    found = {entry.id: LeftOut(entry, reason) for entry in member.entries if (reason := reason_left_out(entry))}
    for foot in fitting.feet:
        for measures in filter(None, (foot.before, foot.after)):
            found |= {one.entry.id: one for one in measures.left_out}
    return list(found.values())


class OffloadingResult(AnalysisResult):
    """What `offloading` found. `plot` draws each foot before and after, on one scale.

    Attributes
    ----------
    verdict : str
        That of the worse foot: "met", "not met" or "not assessable".
    before, after : str or None
        The walks that were compared.
    notices : list of str
        What to know about that pair, such as that there is a newer walk.
    """

    def __init__(self, study: Study, member: Member, fitting: Fitting) -> None:
        super().__init__(study, _left_out(member, fitting), synthetic=fitting.is_synthetic)
        self._member = member
        self._fitting = fitting
        self._marked = sites.of_participant(study, member.key)
        self.verdict = fitting.verdict
        self.before = records.walk_title(fitting, fitting.baseline)
        self.after = records.walk_title(fitting, fitting.after)
        self.notices = fitting.notices

    @cached_property
    def feet(self) -> pd.DataFrame:
        """One row per foot: its `verdict` and `reason`, the regions of `new_hot_spots`, and its mid-gait steps."""
        return frame(map(records.foot_record, self._fitting.feet), _FOOT_COLUMNS)

    @cached_property
    def sites(self) -> pd.DataFrame:
        """One row per site: its peaks, and a `verdict` that is "met" if it is relieved."""
        rows = [{"side": foot.side} | records.site_record(site) for foot in self._fitting.feet for site in foot.sites]
        return frame(rows, _SITE_COLUMNS)

    @cached_property
    def hot_spots(self) -> pd.DataFrame:
        """One row per new hot spot. One `within_site` is a place of 2 cm² in a site's region."""
        feet = self._fitting.feet
        rows = [{"side": foot.side} | records.hot_spot_record(spot) for foot in feet for spot in foot.new_hot_spots]
        return frame(rows, [*_PEAK_COLUMNS, "close", "within_site"])

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """Like `feet`, for every walk `after` the baseline."""
        fitting = self._fitting
        rows = [
            {"after": fitting.title(one.after)} | records.foot_record(foot)
            for one in fitting.rounds
            for foot in one.feet
        ]
        return frame(rows, ["after", *_FOOT_COLUMNS])

    def handout(self) -> str:
        """Make the one-page handout for the patient and their doctor.

        Returns
        -------
        str
            A whole HTML file, which opens offline.
        """
        return handout_html(self._study, self._member, self._fitting)

    def _pictures(self, foot: FootVerdict) -> list[Picture]:
        settings = self._fitting.settings
        drawing = FootDrawing(foot.side, [foot.before, foot.after], self._marked, settings)
        lines = lines_of(foot, settings)
        name = sentence_case(wording.foot_name(foot.side))
        before = drawing.before(foot, lines)
        after = drawing.after(foot, lines)
        pictures = [Picture(before, f"{name}, before")] if before else []
        return [*pictures, Picture(after, f"{name}, after", foot.verdict)] if after else pictures

    def _summary_words(self) -> str:
        return "; ".join(map(wording.headline, self._fitting.feet)) or wording.NO_WALK

    def _main_pictures(self) -> list[Picture]:
        if pictures := [picture for foot in self._fitting.feet for picture in self._pictures(foot)]:
            return pictures
        raise Refused("There is nothing to draw, since no walk in shoes has peaks.")

    def _sections(self) -> list[Section]:
        return [Section("Fitting", [], pictures=[self._pictures(foot) for foot in self._fitting.feet])]


def _member(study: Study, participant: str | None) -> Member:
    if participant is None:
        members = [member for member in members_in_use(study) if member.entries]
        if len(members) != 1:
            raise checks.invalid("participant", f"the ID of one of the {count(len(members), 'person')}", participant)
        return members[0]
    member = member_called(study, checks.text("participant", participant))
    if member.person.withdrawn:
        raise Refused(wording.WITHDRAWN)
    return member


def offloading(
    feet: Dataset, participant: str | None = None, *, before: str | None = None, after: str | None = None
) -> OffloadingResult:
    """Say whether footwear has relieved a participant's feet, by the rule in docs/offloading.md.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`. A study brings its limit and fall, its marked sites and what staff have chosen.
    participant : str, optional
        The ID. It may be left out where only one person has recordings of pressure.
    before : str, optional
        The baseline, by its session, footwear, file, date or time. By default the earliest walk that can be assessed.
    after : str, optional
        The walk to judge, named likewise. By default the latest walk in shoes.

    Returns
    -------
    OffloadingResult

    Raises
    ------
    Refused
        If there is no such participant or walk, or if one walk is named as both before and after.

    Notes
    -----
    This describes pressure. It is no diagnosis.
    """
    study = study_of(feet)
    for parameter, name in (("before", before), ("after", after)):
        if name is not None:
            checks.text(parameter, name)
    member = _member(study, participant)
    return OffloadingResult(study, member, fitting_of(study, member, before, after))
