"""`plantar_dash.sensors`."""

from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from plantar_dash.analyses.sensors import document, finding
from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.finding import SensorRequest, Sensors
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, chosen_set, entries_in_use, study_of
from plantar_dash.api.frames import frame
from plantar_dash.api.result import AnalysisResult, pictures_in, run
from plantar_dash.api.where import WhereArgument, where_from
from plantar_dash.contract import Opened
from plantar_dash.model.criteria import Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.pipeline.cohort import LeftOut, reason_left_out, sets_by_size, with_where
from plantar_dash.pipeline.filtering.applying import kept_by
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.table import Table
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

_MOST_SENSORS = 32
_NOT_POOLED = "It has too few sensors or samples, or its sensors do not correspond to those that were analysed."


def _frame_of(table: Table, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(table.rows, columns=names[: len(table.columns)])


class SensorsResult(AnalysisResult):
    """What `sensors` found. `plot` draws the best sensors beside those from the tree and the standard eight.

    Attributes
    ----------
    best : list of int
        The numbers of the best sensors, from 1.
    r2 : float
        The share of the held-out signal of all sensors that they keep.
    threshold : float
        Where the tree was cut.
    cautions : list of str
        What limits this result, if anything.
    """

    def __init__(self, opened: Opened[SensorRequest, Sensors], left_out: list[LeftOut]) -> None:
        super().__init__(opened.study, left_out, synthetic=opened.result.synthetic, flow=opened.flow)
        self._opened = opened
        self._view = document.ReductionView(opened.result.insoles[0], opened.view)
        best = self._view.sets[document.BEST]
        self.best = self._view.reduction.numbers(best.sensors)
        self.r2 = best.r2
        self.threshold = self._view.threshold
        self.cautions = self._view.cautions()

    @cached_property
    def positions(self) -> pd.DataFrame:
        """One row per sensor of each of the three sets, with its place on the foot and in a matrix."""
        names = ["set", "nearest_position", "sensor", "from_heel_percent", "from_medial_edge_percent", "row", "column"]
        return _frame_of(self._view.positions(*self._view.sets), names)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row for each size of the best set: size, held-out `r2` and the sensors' numbers."""
        reduction = self._view.reduction
        return frame(
            {"size": len(one.sensors), "r2": one.r2, "sensors": reduction.numbers(one.sensors)}
            for one in reduction.best
        )

    @cached_property
    def groups(self) -> pd.DataFrame:
        """One row per group of like sensors that passes the variance filter, with its representative."""
        table = _frame_of(self._view.group_table(), ["group", "representative", "size", "variance_percent"])
        table["sensors"] = [self._view.reduction.numbers(group.sensors) for group in self._view.kept]
        return table

    def _summary_words(self) -> str:
        return f"{SENSORS.summary(self._opened.result)}; the best {len(self.best)} have R² {self.r2:.3f}"

    def _main_pictures(self) -> list[Picture]:
        return pictures_in(self._view.choice())

    def _sections(self) -> list[Section]:
        return SENSORS.document(self._opened).sections


def _wanted(study: Study, recording_set: str | None, participant: str | None, side: Side | None) -> list[Entry]:
    in_use = {entry.id for entry in entries_in_use(study)}
    entries = [entry for entry in recordings.parts(recordings.entries(study)) if entry.id in in_use]
    if chosen := chosen_set(study, recording_set, sets_by_size(entries)):
        entries = [entry for entry in entries if entry.set == chosen]
    if participant is not None:
        key = participant_key(checks.text("participant", participant))
        entries = [entry for entry in entries if entry.label.key == key]
        if not entries:
            raise checks.invalid("participant", "the ID of somebody with such recordings", participant)
    if side is not None:
        checks.one_of("side", side, SIDES)
        entries = [entry for entry in entries if entry.label.side == side]
    return entries


def _request(study: Study, wanted: list[Entry], where: Where, pool_key: str | None) -> SensorRequest:
    """For the first pool that has any of them that meet the filter."""
    wanted_ids = {entry.id for entry in wanted}
    for key, pool in finding.pools(study).items():
        own = [entry for entry in pool.entries if entry.id in wanted_ids]
        if pool_key in (None, key) and kept_by(study, where, own):
            return with_where(SensorRequest(key, tuple(entry.id for entry in own)), where)
    if where:
        raise Refused(f"{finding.NEEDED} None that meets the filter is one.")
    raise Refused(f"{finding.NEEDED} None of these recordings is one.")


def sensors(
    feet: Dataset,
    *,
    size: int = 8,
    threshold: float | None = None,
    variance_percent: float = 0.1,
    recording_set: str | None = None,
    participant: str | None = None,
    side: Side | None = None,
    where: WhereArgument = None,
    pool: str | None = None,
    recording_numbers: Iterable[int] | None = None,
) -> SensorsResult:
    """Find the few sensors of a dense insole that keep most of its signal, as docs/sensors.md describes.

    Recordings whose sensors correspond are pooled, as on the dashboard. The command takes each foot of one file
    by itself: for that, read the one file and give `side`.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with recordings of more than eight sensors.
    size : int
        The number of sensors to keep, from 1 to 32.
    threshold : float, optional
        Links with 1 - r above this, from 0 to 2, are cut from the tree. By default it is cut at the knee.
    variance_percent : float
        Groups with less of the variance are dropped.
    recording_set : str, optional
        Words that pick out a set of recordings, such as "pedar". By default walks in shoes come first.
    participant : str, optional
        Take only this person's recordings.
    side : {"left", "right"}, optional
        Take only these feet.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    pool : str, optional
        The key of one of a study's pools of like insoles, as the dashboard's Copy as Python writes it.
    recording_numbers : list of int, optional
        Take only these recordings of a study, by the numbers that Copy as Python writes.

    Returns
    -------
    SensorsResult

    Raises
    ------
    Refused
        If no recording is dense enough, or as `InvalidParameter` if an argument is not permitted.
    """
    study = study_of(feet)
    view = {
        "sensors": str(checks.whole("size", size, 1, _MOST_SENSORS)),
        "variance": str(checks.number("variance_percent", variance_percent, 0, 100)),
    }
    if threshold is not None:
        view["threshold"] = str(checks.number("threshold", threshold, 0, 2))
    wanted = _wanted(study, recording_set, participant, side)
    if pool is not None:
        pools = finding.pools(study)
        pooled = {entry.id for entry in pools[checks.one_of("pool", pool, list(pools))].entries}
        wanted = [entry for entry in wanted if entry.id in pooled]
    if recording_numbers is not None:
        offered = [entry.id for entry in wanted]
        numbers = {checks.one_of("recording_numbers", one, offered) for one in checks.several(recording_numbers)}
        wanted = [entry for entry in wanted if entry.id in numbers]
    request = _request(study, wanted, where_from(study, where), pool)
    unused = [entry for entry in wanted if entry.id not in request.recordings]
    left_out = [LeftOut(entry, reason_left_out(entry) or _NOT_POOLED) for entry in unused]
    return SensorsResult(run(study, SENSORS, request, view), left_out)
