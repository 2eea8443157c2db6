"""What staff have decided in a participant's fitting: the pair of walks, sites set aside, apertures and advice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.study import audit, belongings
from plantar_dash.study.store import Study, now

LONGEST_REASON = 120
_FURTHEST_REVIEW_YEARS = 10
LONGEST_ADVICE = 800
_TABLE = "fittings"


@dataclass(frozen=True)
class SetAside:
    side: Side
    region: str
    reason: str


@dataclass(frozen=True)
class Aperture:
    """It holds for the walk that has this recording, since a sensor that is silent in a later one may have died."""

    recording: int
    side: Side
    region: str


@dataclass(frozen=True)
class Choices:
    """`before` and `after` are each a recording of the chosen walk. Dates are in ISO form."""

    id: int = 0
    key: str = ""
    before: int | None = None
    after: int | None = None
    set_aside: tuple[SetAside, ...] = ()
    apertures: tuple[Aperture, ...] = ()
    advice: str = ""
    next_review: str | None = None
    advised_at: str | None = None


def by_participant(study: Study) -> dict[str, Choices]:
    """By key. People with none are left out, and of two who were merged the later fitting counts."""
    found = study.until_changed(_TABLE, lambda: belongings.by_participant(study, _TABLE, Choices))
    return {key: own[-1] for key, own in found.items()}


def of_participant(study: Study, key: str) -> Choices:
    own = belongings.of_participant(study, _TABLE, Choices, key)
    return own[-1] if own else Choices(key=key)


def _change(study: Study, key: str, words: str, changed: Callable[[Choices], Choices]) -> None:
    with study.transaction():
        stored = of_participant(study, key)
        wanted = changed(stored)
        if wanted == stored:
            return
        if stored.id:
            study.write("UPDATE fittings SET data = ? WHERE id = ?", to_json(replace(wanted, id=0, key="")), stored.id)
        else:
            belongings.insert(study, _TABLE, wanted)
        audit.record(study, "fitting", words, [key])


def choose_pair(study: Study, key: str, before: int | None, after: int | None) -> None:
    """With None for both, the order in time decides again."""
    words = "Chose the walks to compare" if before or after else "Left the walks to compare to their order in time"
    _change(study, key, words, lambda stored: replace(stored, before=before, after=after))


def _without_site(stored: Choices, side: Side, region: str) -> tuple[SetAside, ...]:
    return tuple(one for one in stored.set_aside if (one.side, one.region) != (side, region))


def set_aside(study: Study, key: str, side: Side, region: str, reason: str) -> None:
    site = SetAside(side, region, " ".join(reason.split()))
    if side not in SIDES or not region:
        raise Refused("Choose the foot and the site to set aside.")
    if not site.reason:
        raise Refused("Give the reason for setting this site aside. The report prints it.")
    if len(site.reason) > LONGEST_REASON:
        raise Refused(f"The reason can have up to {LONGEST_REASON} characters. Shorten it.")

    def with_site(stored: Choices) -> Choices:
        return replace(stored, set_aside=(*_without_site(stored, side, region), site))

    _change(study, key, "Set a site aside", with_site)


def take_back(study: Study, key: str, side: Side, region: str) -> None:
    """Judge a site that was set aside."""
    words = "Took back a site that was set aside"
    _change(study, key, words, lambda stored: replace(stored, set_aside=_without_site(stored, side, region)))


def confirm_aperture(study: Study, key: str, aperture: Aperture) -> None:
    def with_aperture(stored: Choices) -> Choices:
        return replace(stored, apertures=tuple(dict.fromkeys((*stored.apertures, aperture))))

    _change(study, key, "Confirmed an aperture", with_aperture)


def withdraw_aperture(study: Study, key: str, aperture: Aperture) -> None:
    def without_aperture(stored: Choices) -> Choices:
        return replace(stored, apertures=tuple(one for one in stored.apertures if one != aperture))

    _change(study, key, "Withdrew an aperture", without_aperture)


def _review_date(text: str, stored: str | None) -> str:
    """One that has passed since it was stored may stay."""
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise Refused("Give the next review as a date, such as 2030-03-31.") from None
    if day.isoformat() != stored and day < date.today():
        raise Refused("The next review lies in the past. Check its date.")
    if day.isoformat() != stored and day.year > date.today().year + _FURTHEST_REVIEW_YEARS:
        raise Refused(f"The next review is over {_FURTHEST_REVIEW_YEARS} years away. Check its year.")
    return day.isoformat()


def advise(study: Study, key: str, advice: str, next_review: str | None) -> None:
    advice = advice.strip()
    if len(advice) > LONGEST_ADVICE:
        raise Refused(f"The advice has {len(advice):,} characters, and the handout has room for {LONGEST_ADVICE}.")

    def with_advice(stored: Choices) -> Choices:
        review = _review_date(next_review, stored.next_review) if next_review else None
        if (advice, review) == (stored.advice, stored.next_review):
            return stored
        return replace(stored, advice=advice, next_review=review, advised_at=now())

    _change(study, key, "Changed the advice or the next review", with_advice)
