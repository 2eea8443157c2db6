"""What a comparison is asked, and what it finds."""

from dataclasses import dataclass, field
from math import isnan

from plantar_dash.analyses.differences.catalogue import MEASURES, ComparedMeasure
from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import Participant
from plantar_dash.model.places import Place
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.numerics.inference.results import MeanDifference, PictureDifference
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.pipeline.cohort import LeftOut, Selection


@dataclass(frozen=True)
class DifferenceRequest:
    """Each other value of the column `by` against its `reference`. What is None is chosen to suit the recordings."""

    selection: Selection = field(default_factory=Selection)
    measure: str | None = None
    by: str | None = None
    reference: str | None = None
    adjust: tuple[str, ...] = ()
    seed: int = 0


@dataclass(frozen=True, eq=False)
class PersonMean:
    """One person's mean in one level, for each region. It is NaN where they have none."""

    key: str
    level: str
    values: Floats


@dataclass(frozen=True, eq=False)
class ComparedPictures:
    """`common` is the mean of all feet as a right foot. Every picture in `tests` has its shape."""

    common: PeakPicture
    unit: str
    tests: list[PictureDifference]


@dataclass(frozen=True, eq=False, kw_only=True)
class Differences:
    """`phrases` name the reference and each of `levels` in a sentence. A row's `column` is its place in `regions`.

    `unadjusted` has the same rows without the covariates, if there are any. `places` has the middle of each part of
    the drawn foot, also of those that the device does not measure.
    """

    request: DifferenceRequest
    set: RecordingSet
    measure_name: str
    by_title: str
    reference: str
    levels: list[str]
    phrases: dict[str, str]
    paired: bool
    regions: list[str]
    places: dict[str, Place]
    rows: list[MeanDifference]
    unadjusted: list[MeanDifference]
    means: list[PersonMean]
    people: dict[str, Participant]
    entries: list[Entry]
    observations: int
    left_out: list[LeftOut]
    notes: list[str]
    pictures: ComparedPictures | None = None

    @property
    def measure(self) -> ComparedMeasure:
        return MEASURES[self.measure_name]

    def rows_of(self, level: str) -> list[MeanDifference]:
        return [row for row in self.rows if row.level == level]

    def region_of(self, row: MeanDifference) -> str:
        return self.regions[row.column]

    def unadjusted_of(self, row: MeanDifference) -> MeanDifference | None:
        same = (one for one in self.unadjusted if (one.level, one.column) == (row.level, row.column))
        return next(same, None) if row.adjusted_for else None

    def picture_test(self, level: str) -> PictureDifference | None:
        tests = self.pictures.tests if self.pictures else []
        return next((test for test in tests if test.level == level), None)

    def leading(self, level: str | None = None) -> MeanDifference:
        """The largest difference that was found or, failing that, the one that came nearest."""

        def weight(row: MeanDifference) -> tuple[bool, float]:
            if row.significant:
                return True, abs(row.difference or 0)
            return False, -2 if row.p is None else -row.p

        return max(self.rows_of(level) if level else self.rows, key=weight)

    def means_in(self, level: str, column: int) -> dict[str, float]:
        """By key, for those who have a value."""
        own = {mean.key: float(mean.values[column]) for mean in self.means if mean.level == level}
        return {key: value for key, value in own.items() if not isnan(value)}
