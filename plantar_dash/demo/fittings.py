"""What the demo's walkers wear, and what becomes of those who are fitted."""

from dataclasses import dataclass, replace
from datetime import timedelta

from plantar_dash.demo.feet import CUSTOM_INSOLES, OWN_SHOES, Footwear
from plantar_dash.model.participant import PATIENT, Participant


@dataclass(frozen=True)
class Wearing:
    """One walk's footwear, and how long after the first walk it came."""

    name: str
    footwear: Footwear
    after: timedelta = timedelta()


_OWN = Wearing("own shoes", OWN_SHOES)
_TRAINERS = Wearing("trainers", replace(OWN_SHOES, sensed_share=0.42))
_THERAPEUTIC = Wearing("therapeutic shoes", Footwear(spread=0.05, arch_kpa=30, sensed_share=0.33))
_FLAT_INSOLES = Footwear(spread=0.043, arch_kpa=25, sensed_share=0.54)
_CUT_OUT = replace(CUSTOM_INSOLES, load_factors={"MTH1": 0.75})
_MISPLACED_PAD = replace(OWN_SHOES, load_factors={"MTH2": 0.4, "MTH3": 0.4, "MTH1": 1.5})
_WORN_DOWN = replace(_THERAPEUTIC.footwear, load_factors={"MTH2": 1.4, "MTH3": 2.0})

FOLLOWED = {
    # Relieved in the second round.
    "DEMO-P04": (
        _OWN,
        Wearing("flat insoles", _FLAT_INSOLES, timedelta(minutes=25)),
        Wearing("insoles with a cut-out", _CUT_OUT, timedelta(minutes=50)),
    ),
    # Relieved at once.
    "DEMO-P05": (_OWN, Wearing("custom insoles", CUSTOM_INSOLES, timedelta(minutes=35))),
    # The load has only moved, and makes a new hot spot.
    "DEMO-P06": (_OWN, Wearing("metatarsal pad", _MISPLACED_PAD, timedelta(minutes=30))),
    # A rise that stays under the limit.
    "DEMO-P07": (_THERAPEUTIC, Wearing(_THERAPEUTIC.name, _WORN_DOWN, timedelta(weeks=26))),
}
_NOT_YET_FITTED = ("DEMO-P01", "DEMO-P02", "DEMO-P03")


def wearings(person: Participant) -> tuple[Wearing, ...]:
    """Earliest first."""
    if person.id in FOLLOWED:
        return FOLLOWED[person.id]
    if person.group != PATIENT:
        return (_TRAINERS,)
    return (_OWN,) if person.id in _NOT_YET_FITTED else (_THERAPEUTIC,)


def file_of(participant: str, session: int) -> str:
    return f"walking/{participant}_{session}.asc"
