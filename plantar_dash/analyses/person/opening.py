"""The sentences that open a person's page and their report."""

from collections.abc import Sequence

from plantar_dash.analyses.findings.kinds import Finding
from plantar_dash.analyses.person import hot_spots
from plantar_dash.analyses.person.views import PersonView
from plantar_dash.analyses.person.visits import Visit
from plantar_dash.model.wording import date_words, in_sentence


def _other_walk_words(shown: Visit, findings: Sequence[Finding]) -> str:
    """A lower peak in the headline must not be read as the end of a finding from another walk."""
    others = [one for one in findings if one.kind == "over limit" and one.evidence.query["visit"] != shown.key]
    if not others:
        return ""
    worst = max(others, key=lambda finding: finding.size)
    when = f" ({date_words(worst.date)})" if worst.date else ""
    return f"In another walk in shoes{when} the peak was {worst.size:.0f} kPa, and that finding still stands."


def opening_sentences(view: PersonView, findings: Sequence[Finding]) -> list[str]:
    """The first is the headline."""
    sentences = [
        hot_spots.headline(view.shown),
        _other_walk_words(view.shown.visit, findings),
        hot_spots.limit_words(view.shown),
    ]
    if view.beside and view.beside.measured:
        beside = hot_spots.headline(view.beside)
        is_named = not view.beside.visit.set.in_shoe and view.beside.visit.unit
        wearing = "In shoes" if view.beside.visit.set.in_shoe else "Barefoot"
        sentences.append(beside if is_named else f"{wearing}, {in_sentence(beside)}")
    return [words for words in sentences if words]
