"""The comparison of two groups in words and as a table."""

from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.side_by_side import GROUP_COLUMNS, Column, Row, SideBySide
from plantar_dash.model.wording import count, group_words, listing, sentence_case
from plantar_dash.numerics.clustering.search import MIN_PROFILE_PEOPLE
from plantar_dash.present.table import Cell, Table


def titles(sides: SideBySide) -> dict[Column, str]:
    return {
        "first": group_words(sides.groups["first"]),
        "second": group_words(sides.groups["second"]),
        "both": "both groups",
        "balanced": "balanced sample",
    }


def _has(sides: SideBySide, row: Row, column: Column) -> bool:
    """Whether a group forms the row's profile alone, or has enough people in it when both are clustered together."""
    return column in row or sides.people_together(row, column) >= MIN_PROFILE_PEOPLE


def _names(rows: list[Row], column: Column) -> str:
    return listing(f"“{row[column].name}”" for row in rows)


def _own_to(sides: SideBySide, column: Column, other: Column) -> list[str]:
    """What can be said of the profiles that one group has and the other lacks."""
    group = titles(sides)[column]
    own = [row for row in sides.rows if _has(sides, row, column) and not _has(sides, row, other)]
    only = [row for row in own if "both" in row and sides.elsewhere(row, other) is None]
    mostly = [row for row in own if "both" in row and row not in only]
    apart = [row for row in own if "both" not in row]
    said = []
    if only:
        verb = "have" if group.endswith("s") else "has"
        said.append(f"Only {group} {verb} {_names(only, 'both')}.")
    if mostly:
        said.append(f"Fewer than five people of the other group share {_names(mostly, 'both')} with {group}.")
    if apart:
        said.append(f"Clustering {group} alone also gives {_names(apart, column)}.")
    return said


def finding(sides: SideBySide) -> str:
    names = titles(sides)
    small = [names[column] for column in GROUP_COLUMNS if len(sides.analyses[column].people) < MIN_PROFILE_PEOPLE]
    if small:
        return f"The groups cannot be compared: a profile needs five people, and there are fewer in {listing(small)}."
    if not sides.rows:
        return "The groups cannot be compared: a profile needs five people, and no cluster has as many."
    shared = sum(all(_has(sides, row, column) for column in GROUP_COLUMNS) for row in sides.rows)
    pair = f"{names['first']} and {names['second']}"
    if is_unreliable(sides.analyses["both"]):
        return sentence_case(f"{pair} together form no reliable profiles. They share {count(shared, 'cluster')}.")
    lead = f"{pair} share {count(shared, 'profile') if shared else 'no profile'}."
    return " ".join([sentence_case(lead), *_own_to(sides, "first", "second"), *_own_to(sides, "second", "first")])


def caution(sides: SideBySide) -> str | None:
    doubtful = []
    judged: tuple[Column, ...] = (*GROUP_COLUMNS, "both")
    for column in judged:
        result = sides.analyses[column]
        if result.profiles and result.trust and result.trust.verdict != "reliable":
            doubtful.append(titles(sides)[column])
    return f"The grouping of {listing(doubtful)} is not reliable, so read this with care." if doubtful else None


def summary(sides: SideBySide) -> str:
    return " ".join(filter(None, [finding(sides), caution(sides)]))


def absence(sides: SideBySide, row: Row, column: Column) -> str:
    """What stands where an analysis has no profile in a row."""
    found = sides.elsewhere(row, column)
    if found is None:
        return "No profile like this"
    source = f"“{row[found.source].name}” ({titles(sides)[found.source]})"
    home = f"“{found.home.name}”" if found.home else "no profile"
    verb = "falls" if found.most == 1 else "fall"
    return f"Not set apart here. Of {count(found.feet, 'foot')} from {source}, {found.most} {verb} in {home}."


def table(sides: SideBySide) -> Table:
    def cell(row: Row, column: Column) -> Cell:
        if column not in row:
            return None
        return f"{row[column].name} ({count(len(row[column].members), 'foot')})"

    # Scripts know the third column as "both".
    headings = titles(sides)
    headings["both"] = "both"
    return Table(list(headings.values()), [[cell(row, column) for column in sides.analyses] for row in sides.rows])
