"""Fittings with known verdicts. Each case is one participant, so that all fit in one study."""

import zlib
from dataclasses import dataclass, field
from datetime import date

from plantar_dash.pipeline.importing import import_files
from tests.analyses.offloading.strides import EightSensors, FScan, Pedar

LATER = "10.30"
NEXT_YEAR = date.today().year + 1
BOTH = ("left", "right")


@dataclass(frozen=True)
class Case:
    """`walks` are by their names. All that is expected is of the right foot, but for `left`, which is a verdict.

    `sites` has each site's kPa before and after, where they are planted, and `words` are part of the reason.
    """

    participant: str
    walks: dict
    verdict: str
    words: str
    sites: dict = field(default_factory=dict)
    new_hot_spots: tuple = ()
    left: str | None = None

    @property
    def verdicts(self):
        return {"left": self.left, "right": self.verdict} if self.left else {"right": self.verdict}


def _pair(before, after, **changes):
    return {"before": Pedar(before), "after": Pedar(after, LATER, **changes)}


CASES = {
    "one site by each criterion": Case(
        "C01",
        _pair({"MTH1": 400, "Heel": 210}, {"MTH1": 260, "Heel": 190}),
        "met",
        "no new hot spot",
        {"MTH1": (400, 260), "Heel": (210, 190)},
    ),
    "load moved to MTH3": Case(
        "C02",
        _pair({"MTH1": 300, "MTH3": 150}, {"MTH1": 190, "MTH3": 450}),
        "not met",
        "new hot spot at MTH3",
        {"MTH1": (300, 190)},
        ("MTH3",),
    ),
    "load moved from the arch to the toes": Case(
        "C03",
        _pair({"Medial midfoot": 400, "Lesser toes": 100}, {"Medial midfoot": 100, "Lesser toes": 270}),
        "not met",
        "new hot spot at Lesser toes",
        {"Medial midfoot": (400, 100)},
        ("Lesser toes",),
    ),
    "soft end steps": Case(
        "C04",
        _pair({"Heel": 250}, {"Heel": 220}, steps=8, soft_ends=2),
        "not assessable",
        "8 mid-gait steps, and needs 4 more",
        {"Heel": (250, 220)},
    ),
    "the hot sensor died": Case(
        "C05", _pair({90: 392}, {90: 392}, dead="Hallux"), "not assessable", "is silent at Hallux"
    ),
    "a sensor elsewhere died": Case(
        "C06",
        _pair({"MTH1": 300}, {"MTH1": 190}, dead="MTH3"),
        "not assessable",
        "is silent at MTH3",
        {"MTH1": (300, 190)},
    ),
    "load moved to the next toe": Case(
        "C07",
        _pair({92: 400, 87: 205}, {92: 100, 87: 275}),
        "not met",
        "new hot spot at one place in Lesser toes (205 to 275 kPa",
        new_hot_spots=("Lesser toes",),
    ),
    "names against the alphabet, at one stated time": Case(
        "C08", {"before": Pedar({"MTH1": 450}), "after": Pedar({"MTH1": 240})}, "met", "fell 47%", {"MTH1": (450, 240)}
    ),
    "not relieved by either criterion": Case(
        "C09", _pair({"Heel": 400}, {"Heel": 300}), "not met", "is not relieved", {"Heel": (400, 300)}
    ),
    "a slower walk": Case(
        "C10",
        _pair({"MTH1": 300}, {"MTH1": 180}, slower=1.15),
        "not assessable",
        "contact time grew",
        {"MTH1": (300, 180)},
    ),
    "eight sensors": Case(
        "C11",
        {"before": EightSensors({"MTH1": 300}), "after": EightSensors({"MTH1": 150})},
        "not assessable",
        "cannot see where the load went",
        {"MTH1": (300, 150)},
    ),
    "small sensors over the limit, and 2 cm² under it": Case(
        "C12", {"before": FScan(), "after": FScan(0.75, "10:30")}, "met", "fell 25%"
    ),
    "a later standing session": Case(
        "C13",
        _pair({"MTH1": 300}, {"MTH1": 180}) | {"check": Pedar(date="26.04.23", is_standing=True)},
        "met",
        "no new hot spot",
        {"MTH1": (300, 180)},
    ),
    "two feet, and a second round": Case(
        "C14",
        {
            "baseline": Pedar({"MTH1": 380}, sides=BOTH, left_peaks={"Heel": 320}),
            "round1": Pedar({"MTH1": 310}, LATER, sides=BOTH, left_peaks={"Heel": 300}),
            "round2": Pedar({"MTH1": 240}, "11.00", sides=BOTH, left_peaks={"Heel": 290}),
        },
        "met",
        "fell 37%",
        {"MTH1": (380, 240)},
        left="not met",
    ),
}


def write(case, real_data, folder):
    """Returns each file's name with its path, as `import_files` takes them."""
    files = []
    for name, walk in case.walks.items():
        path = folder / f"{case.participant}_{name}{walk.suffix}"
        path.write_text(walk.text(real_data, seed=zlib.crc32(path.name.encode())))
        files.append((path.name, path))
    return files


def returning(first, second):
    """A year after a peak of 400 kPa, the foot has 260 as it comes, and 274 in the new footwear."""
    return {
        "1": Pedar({"MTH1": 400}),
        first: Pedar({"MTH1": 260}, "09.00", "25.04.24"),
        second: Pedar({"MTH1": 274}, "09.30", "25.04.24"),
    }


def import_cases(study, cases, real_data, folder):
    outcomes = import_files(study, [file for case in cases for file in write(case, real_data, folder)])
    assert [outcome.reason for outcome in outcomes if outcome.status != "imported"] == []
