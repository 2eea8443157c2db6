"""What is said of everybody's findings together. It claims no more than was checked."""

from plantar_dash.analyses.findings.attention import Attention, Raised
from plantar_dash.model.wording import count, listing
from plantar_dash.present.table import Cell

COLUMNS = ["participant", "side", "kind", "words", "date", "rule"]
SEEN_COLUMNS = ["seen_at", "seen_by", "note"]
NOTHING_TO_JUDGE = "No rule applies to what is recorded."
_SUBJECT_WORDS = {
    "temperature": "temperature",
    "pressure": "pressure in walking",
    "profile": "profile",
    "review": "review date",
}


def subjects_words(subjects: list[str]) -> str:
    return listing(_SUBJECT_WORDS[subject] for subject in subjects)


def headline(attention: Attention) -> str:
    if needing := len(attention.needing):
        at_least = "At least " if attention.waiting else ""
        return f"{at_least}{count(needing, 'person')} {'needs' if needing == 1 else 'need'} attention."
    if attention.waiting:
        return "The checks are not finished yet."
    if attention.seen:
        return "Every finding has been seen."
    if not attention.judged_by_subject:
        return "Nobody could be checked for findings yet."
    return "The rules have raised no finding."


def coverage(attention: Attention) -> str:
    judged = attention.judged_by_subject
    parts = [f"{words} in {count(judged[name], 'person')}" for name, words in _SUBJECT_WORDS.items() if judged[name]]
    sentences = [f"Checked: {listing(parts)}."] if parts else []
    if attention.waiting:
        sentences.append(f"Still to check: {count(len(attention.waiting), 'person')}.")
    elif not parts:
        sentences.append("The rules need thermograms, calibrated walks, reliable profiles in use or review dates.")
    elif attention.unjudged:
        sentences.append(f"No rule could be applied to {count(len(attention.unjudged), 'person')}.")
    return " ".join(sentences)


def record(raised: Raised) -> dict[str, Cell]:
    finding = raised.finding
    cells = [raised.member.person.id, finding.side, finding.kind, finding.words, finding.date, finding.rule.statement]
    values: dict[str, Cell] = dict(zip(COLUMNS, cells, strict=True))
    if seen := raised.seen:
        values |= zip(SEEN_COLUMNS, (seen.at, seen.who, seen.note), strict=True)
    return values


def not_checked(attention: Attention) -> list[dict[str, str]]:
    """Each gap, and everybody of whom nothing can be said."""
    reasons = [(one, gap) for one in attention.people for gap in one.gaps]
    reasons += [(one, NOTHING_TO_JUDGE) for one in attention.unjudged if not one.gaps]
    reasons += [(one, "Their data changed while this ran. Run it again.") for one in attention.waiting]
    return [{"participant": one.member.person.id, "reason": reason} for one, reason in reasons]
