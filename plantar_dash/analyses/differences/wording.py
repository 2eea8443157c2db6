"""The sentences of a comparison. They claim only what was tested, and never that there is no difference."""

import re
from math import floor, log10

from plantar_dash.analyses.differences.catalogue import WHOLE_BODY, WHOLE_FOOT
from plantar_dash.analyses.differences.results import Differences
from plantar_dash.model.clinic import place_words, plain_place
from plantar_dash.model.regions import REGIONS
from plantar_dash.model.wording import count, in_sentence, listing, p_value, sentence_case
from plantar_dash.numerics.inference.results import MeanDifference, PictureDifference

MINUS = "\N{MINUS SIGN}"
_MOST_DECIMALS = 4
_QUOTED = re.compile(r"(?:the|people with) “(?P<level>.*)” (?:for )?(?P<title>.+)")  # See splitting.py.
_COMPARATIVES = {"s": ("longer", "shorter"), "cm²": ("larger", "smaller")}


def decimals_of(result: Differences) -> int:
    """The same throughout, and enough for two digits of the intervals' usual width."""
    widths = sorted(row.high - row.low for row in result.rows if row.high is not None and row.low is not None)
    if not widths:
        return 2
    return min(_MOST_DECIMALS, max(0, 1 - floor(log10(widths[len(widths) // 2]))))


def number(value: float, decimals: int, *, signed: bool = False) -> str:
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z,.{decimals}f}".replace("-", MINUS)


def amount(result: Differences, value: float) -> str:
    return f"{number(abs(value), decimals_of(result))} {result.measure.difference_unit}".strip()


def direction(result: Differences, value: float) -> str:
    more, less = _COMPARATIVES.get(result.measure.unit or "", ("higher", "lower"))
    return more if value > 0 else less


def with_unit(words: str, unit: str | None) -> str:
    return f"{words} ({unit})" if unit else words


def label_of(result: Differences, level: str) -> str:
    """For a heading or an axis."""
    phrase = result.phrases[level]
    if quoted := _QUOTED.fullmatch(phrase):
        return sentence_case(
            quoted["level"] if result.request.by == "condition" else quoted.expand(r"\g<title>: \g<level>")
        )
    return sentence_case(phrase.removeprefix("the ").removeprefix("people "))


def contrast_words(result: Differences, level: str) -> str:
    return f"{result.phrases[level]} minus {result.phrases[result.reference]}"


def _place(region: str) -> str:
    name = place_words(None, region)
    if region == WHOLE_FOOT:
        return "the foot as a whole"
    if name.endswith(("medial", "lateral")):
        return f"the {name} sensor"
    return name if name == region else f"the {name}"


def _at(result: Differences, row: MeanDifference) -> str:
    region = result.region_of(row)
    if region in (WHOLE_FOOT, WHOLE_BODY):
        return ""
    return f" at the {plain_place(None, region)}" if region in REGIONS else f" at {_place(region)}"


def _allowing(row: MeanDifference | PictureDifference) -> str:
    return f", after allowing for {listing(row.adjusted_for)}" if row.adjusted_for else ""


def headline(result: Differences, level: str) -> str:
    row = result.leading(level)
    measure = result.measure.words
    compared, reference = result.phrases[level], result.phrases[result.reference]
    if row.difference is None:
        return f"{sentence_case(measure)} could not be compared between {compared} and {reference}."
    if not row.significant:
        return f"No difference in {measure} was found between {compared} and {reference}{_allowing(row)}."
    size = f"{amount(result, row.difference)} {direction(result, row.difference)}"
    return f"{sentence_case(measure)}{_at(result, row)} is {size} in {compared} than in {reference}{_allowing(row)}."


def _range_words(result: Differences, low: float, high: float) -> str:
    if low * high > 0:
        least, most = sorted((abs(low), abs(high)))
        return f"{number(least, decimals_of(result))} to {amount(result, most)} {direction(result, low)}"
    return f"{amount(result, low)} {direction(result, -1)} to {amount(result, high)} {direction(result, 1)}"


def _certainty(result: Differences, row: MeanDifference) -> str:
    if row.low is None or row.high is None or row.p_adjusted is None:
        return row.reason
    allowed = f"anything from {_range_words(result, row.low, row.high)}"
    if row.significant:
        return f"That is more than chance explains, and the data fit {allowed}."
    words = f"That does not show that there is none:{_at(result, row)} the data fit {allowed}"
    if row.low * row.high > 0:
        return f"{words}, but among {len(result.rows)} comparisons chance alone could give one like it."
    return f"{words}."


def evidence(result: Differences, level: str) -> str:
    """The test behind the `details`."""
    row = result.leading(level)
    if row.low is None or row.p_adjusted is None:
        return ""
    corrected = "corrected " if len(result.rows) > 1 else ""
    return f"The range is the 95% interval; {corrected}{p_value(row.p_adjusted)}."


def _in_each_person(result: Differences, row: MeanDifference) -> str | None:
    if not (row.significant and row.changes and row.difference):
        return None
    alike = sum(change * row.difference > 0 for change in row.changes)
    whom = f"all {alike}" if alike == len(row.changes) else f"{alike} of the {len(row.changes)}"
    return f"It is {direction(result, row.difference)} in {whom} people."


def _in_everybody(result: Differences, level: str) -> str | None:
    """A large change that varies much between a few people can fail the test, although all of them share it."""
    shared = [
        row
        for row in result.rows_of(level)
        if row.difference and not row.significant and row.changes and min(row.changes) * max(row.changes) > 0
    ]
    if not shared:
        return None
    row = max(shared, key=lambda row: abs(row.difference or 0))
    change = f"{direction(result, row.changes[0])} in all {row.people} people"
    size = f"by {amount(result, row.difference or 0)} on average"
    return sentence_case(f"{_at(result, row)} it is {change}, {size}, though the test cannot rule out chance.".strip())


def _other_regions(result: Differences, leading: MeanDifference) -> str | None:
    others = [row for row in result.rows_of(leading.level) if row.significant and row is not leading]
    if not leading.significant or len(result.regions) == 1:
        return None
    if not others:
        return "No difference was found in any other region."
    alike = [row for row in others if (row.difference or 0) * (leading.difference or 0) > 0]
    if len(alike) == len(result.regions) - 1:
        return f"It is also {direction(result, leading.difference or 0)} in every other region."
    by_direction: dict[str, list[str]] = {}
    for row in others:
        by_direction.setdefault(direction(result, row.difference or 0), []).append(_place(result.region_of(row)))
    same = direction(result, leading.difference or 0)
    parts = [
        f"{'also ' if word == same else ''}{word} at {listing(places)}"
        for word, places in sorted(by_direction.items(), key=lambda item: item[0] != same)
    ]
    return f"It is {', and '.join(parts)}."


def _without_adjusting(result: Differences, leading: MeanDifference) -> str | None:
    """Where allowing for the covariates takes a finding away, that is the news."""
    pairs = [(row, plain) for row in result.rows_of(leading.level) if (plain := result.unadjusted_of(row))]
    if leading.significant:
        pairs = [(row, plain) for row, plain in pairs if row is leading]
    else:
        pairs = [(row, plain) for row, plain in pairs if plain.significant]
    if not pairs:
        return None
    row, plain = max(pairs, key=lambda pair: abs(pair[1].difference or 0))
    if row.difference is None or plain.difference is None:
        return None
    covariates = listing(row.adjusted_for)
    size = f"{amount(result, plain.difference)} {direction(result, plain.difference)}"
    words = f"Without allowing for {covariates}, it is {size}{_at(result, plain)}"
    # A finding can also be lost to a wider interval alone, and the covariates then explain nothing.
    has_shrunk = abs(row.difference) < abs(plain.difference) / 2
    return f"{words}, so {covariates} may account for that." if has_shrunk and not row.significant else f"{words}."


def _in_pictures(result: Differences, leading: MeanDifference) -> str | None:
    test = result.picture_test(leading.level)
    if leading.significant or test is None or test.surviving is None or not test.surviving.any():
        return None
    return "That is for whole regions: the pictures do differ in some places."


def other_levels(result: Differences, level: str) -> str | None:
    others = [
        f"{result.phrases[other]} ({'a' if result.leading(other).significant else 'no'} difference found)"
        for other in result.levels
        if other != level
    ]
    return f"Also compared with {result.phrases[result.reference]}: {listing(others)}." if others else None


def details(result: Differences, level: str) -> str:
    row = result.leading(level)
    sentences = [
        _certainty(result, row),
        _in_each_person(result, row),
        _other_regions(result, row),
        _in_everybody(result, level),
        _without_adjusting(result, row),
        _in_pictures(result, row),
    ]
    return " ".join(filter(None, sentences))


def people_words(result: Differences, level: str) -> str:
    row = result.leading(level)
    if result.paired:
        words = f"{count(row.people, 'person')}, each compared with themselves."
    else:
        compared, reference = label_of(result, level), label_of(result, result.reference)
        words = f"{compared}: {count(row.people_level, 'person')}. {reference}: {row.people_reference:,}."
    if row.people_lacking:
        lacking = "a pair of values" if result.paired else "a value"
        words += f" Left out for lack of {lacking}: {count(row.people_lacking, 'person')}."
    return words


def notes(result: Differences) -> list[str]:
    """What was set aside, each once."""
    return list(dict.fromkeys([*result.notes, *(note for row in result.rows for note in row.notes)]))


def picture_words(test: PictureDifference) -> str:
    if test.surviving is None or test.p is None:
        return f"The pictures were not tested. {test.reason}"
    if not test.surviving.any():
        return (
            f"No single place differs by more than chance allows over a whole sole{_allowing(test)} "
            f"({p_value(test.p)}). That does not show that there is no difference."
        )
    return (
        f"The outlined places differ by more than chance allows over a whole sole{_allowing(test)} ({p_value(test.p)})."
    )


def settings_words(result: Differences) -> str:
    adjusted_for = result.leading().adjusted_for
    adjusted = f", adjusted for {listing(adjusted_for)}" if adjusted_for else ""
    return f"{sentence_case(result.measure.words)} by {in_sentence(result.by_title)}{adjusted}; {result.set}"


def methods_sentences(result: Differences) -> list[str]:
    measure = result.measure
    recorded = count(result.observations, "recording" if measure.of_both_feet else "foot recording")
    compared = listing(result.phrases[level] for level in result.levels)
    reference = f"{result.phrases[result.reference]} (the reference)"
    between = f"between {compared} and" if len(result.levels) == 1 else f"in {compared}, each against"
    sentences = [
        f"{with_unit(sentence_case(measure.words), measure.unit)} was compared {between} {reference}, "
        f"in {recorded} of {count(len(result.people), 'person')} ({result.set}).",
        "The person was the unit of analysis: each person's values were averaged within each level that was compared.",
    ]
    if result.paired:
        sentences.append("The differences within people were tested by a paired t test, with Hedges' g over their SD.")
    else:
        adjusted_for = result.leading().adjusted_for
        adjusted = f"adjusted for {listing(adjusted_for)}" if adjusted_for else "without covariates"
        sentences.append(
            f"Differences were estimated by least squares {adjusted}, with HC3 standard errors, a t distribution "
            "on the smaller group's size minus one degrees of freedom, and Hedges' g over the pooled SD."
        )
    if (tests := sum(row.p is not None for row in result.rows)) > 1:
        sentences.append(f"P values were corrected by Holm's method over {tests} tests; the 95% intervals were not.")
    if result.pictures:
        sentences.append(
            "Pictures of each sensor's peak were scaled by foot length and width, with left feet mirrored, and "
            f"compared by the largest absolute HC3 t over the sole in {result.pictures.tests[0].permutations:,} "
            "random sign flips of each person's residuals, after a correction of t for skew."
        )
        if not result.paired:
            sentences.append("A place also had to survive as many shuffles of the residuals between people.")
    return sentences
