"""A visit's hot spots over both feet, and what may be said of them."""

from dataclasses import dataclass

from plantar_dash.analyses.measures.comparing import RankedRegion, hot_spots
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading.method.rule import is_over
from plantar_dash.analyses.person import limit
from plantar_dash.analyses.person.views import VisitView
from plantar_dash.model.clinic import place_words, plain_place
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import count, listing, sentence_case
from plantar_dash.present.pressure_scale import PressureScale, scale_for

_MOST_OTHERS_NAMED = 3


@dataclass(frozen=True, eq=False)
class RankedSpot:
    rank: int
    measures: FootMeasures
    ranked: RankedRegion
    limit_kpa: float

    @property
    def side(self) -> Side | None:
        return self.measures.foot.side

    @property
    def peak(self) -> float:
        return self.ranked.peak.mean

    @property
    def place(self) -> str:
        return place_words(self.side, self.ranked.region)

    @property
    def plain_place(self) -> str:
        return plain_place(self.side, self.ranked.region)

    @property
    def is_over_limit(self) -> bool:
        return limit.why_no_limit(self.measures) is None and is_over(self.peak, self.limit_kpa)

    @property
    def is_close_to_limit(self) -> bool:
        """Under it on average, but not by more than the steps vary."""
        return self.peak < self.limit_kpa <= round(self.ranked.peak.high or self.peak)

    @property
    def is_saturated(self) -> bool:
        return "saturated" in (self.ranked.note or "")

    @property
    def amount(self) -> str:
        at_least = "at least " if self.is_saturated else ""
        scale = scale_for(self.ranked.unit, [self.peak], self.limit_kpa)
        return f"{at_least}{scale.number(self.peak)} {scale.unit}"

    def short_amount(self, scale: PressureScale) -> str:
        return f"≥{scale.number(self.peak)}" if self.is_saturated else scale.number(self.peak)


def ranked_hot_spots(view: VisitView) -> list[RankedSpot]:
    """The highest first. Two uncalibrated insoles need not read alike, so each is ranked by itself."""
    rankings = [view.measured] if view.visit.unit else [[measures] for measures in view.measured]
    spots = []
    for feet in rankings:
        loaded = [(measures, ranked) for measures in feet for ranked in hot_spots(measures) if ranked.peak.mean > 0]
        loaded.sort(key=lambda pair: -pair[1].peak.mean)
        spots += [
            RankedSpot(rank, measures, ranked, view.limit_kpa) for rank, (measures, ranked) in enumerate(loaded, 1)
        ]
    return sorted(spots, key=lambda spot: spot.rank)


def _the_limit(view: VisitView) -> str:
    return f"the {view.limit_kpa:g} kPa limit"


def _why_no_all_clear(view: VisitView) -> str | None:
    if len(view.measured) < len(view.visit.feet):
        return "One foot cannot be analysed."
    return next(filter(None, map(limit.why_no_all_clear, view.measured)), None)


def _against_limit(view: VisitView, spots: list[RankedSpot]) -> str:
    """The end of the headline. It is empty where the data can bear no verdict."""
    if spots[0].is_over_limit:
        reads_as_over = round(spots[0].peak) > view.limit_kpa
        return f", {'over' if reads_as_over else 'at'} {_the_limit(view)}"
    if _why_no_all_clear(view):
        return ""
    if any(spot.is_close_to_limit for spot in spots):
        return f", close to {_the_limit(view)}"
    return f", under {_the_limit(view)}"


def headline(view: VisitView) -> str:
    if not view.measured:
        return "This session cannot be analysed."
    spots = ranked_hot_spots(view)
    if not spots:
        return "This session shows no peak."
    if view.visit.unit is None:
        return f"The highest readings are at the {listing(spot.plain_place for spot in spots if spot.rank == 1)}."
    worst = spots[0]
    quantity = "pressure" if view.visit.unit == "kPa" else "force"
    circumstances = [] if view.visit.is_walk else ["standing"]
    if not view.visit.set.in_shoe:
        circumstances.append("barefoot")
    opening = f"{' '.join(circumstances)}, the" if circumstances else "the"
    finding = f"{opening} highest {quantity} is at the {worst.plain_place}: {worst.amount}"
    return sentence_case(f"{finding}{_against_limit(view, spots)}.")


def limit_words(view: VisitView) -> str:
    """What follows the headline: the other places over the limit, or why nothing is said about the limit."""
    spots = ranked_hot_spots(view)
    over = [spot for spot in spots if spot.is_over_limit]
    others = [f"{spot.place} ({spot.amount})" for spot in over if spot.rank > 1]
    if len(others) > _MOST_OTHERS_NAMED:
        others[_MOST_OTHERS_NAMED:] = [count(len(others) - _MOST_OTHERS_NAMED, "more place")]
    if others:
        opening = "Also over" if spots[0].is_over_limit else "Over"
        return f"{opening} the limit: {listing(others)}."
    if over or not view.measured:
        return ""
    if reason := _why_no_all_clear(view):
        return f"There is no verdict on {_the_limit(view)}. {reason}"
    return "This holds for one foot alone: the other has no usable recording." if len(view.measured) == 1 else ""
