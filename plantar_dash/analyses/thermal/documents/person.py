"""What is said of one person's thermograms. No classifier's score and nobody else's data belong here."""

import numpy as np

from plantar_dash.analyses.thermal.figures.curves import lengthwise, region_densities
from plantar_dash.analyses.thermal.figures.soles import difference_map, thermograms
from plantar_dash.analyses.thermal.method.asymmetry import LIMIT_C, ThermalSite
from plantar_dash.analyses.thermal.method.features import SoleCurves, SoleFeatures, measure
from plantar_dash.analyses.thermal.method.regions import REGIONS
from plantar_dash.analyses.thermal.visits import Absent, ThermalVisit, visits
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.pipeline.roster import Member
from plantar_dash.present import theme
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.sites import site_key
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study

Measured = dict[Side, tuple[SoleFeatures, SoleCurves]]
_ANGIOSOMES = {"MPA": "Medial plantar", "LPA": "Lateral plantar", "MCA": "Medial calcaneal", "LCA": "Lateral calcaneal"}
_EARLIER_SHOWN = 3
_CORRECT_OUTLINE = "Check it under Temperature, Outlines, where it can be trimmed."


def measured(visit: ThermalVisit) -> Measured:
    return {side: measure(foot) for side, foot in visit.feet.items()}


def _degrees(value_c: float) -> str:
    return f"{value_c:.2f}" if np.isfinite(value_c) else "–"


def _why_absent(absent: Absent) -> tuple[str, str]:
    side = absent.side
    other = "right" if side == "left" else "left"
    consequence = "Left cannot be compared with right."
    if absent.cause == "not found":
        advice = "If the image shows it, mark it under Temperature, Outlines."
        return f"The {side} foot was not found in the image.", f"{consequence} {advice}"
    if absent.cause == "excluded":
        return f"The {side} foot's image was excluded ({absent.reason}).", consequence
    if absent.cause == "not usable":
        return f"The {side} foot's image could not be used.", f"{absent.reason} {consequence}"
    return f"Only the {other} foot was recorded.", consequence


def _not_compared(visit: ThermalVisit) -> str:
    """Which sites were not compared, and why. Empty if all were."""
    if not (visit.asymmetry and visit.asymmetry.not_compared):
        return ""
    causes = []
    for side, foot in visit.feet.items():
        if foot.amputated:
            causes.append(f"the {side} foot has a recorded amputation ({listing(foot.amputated)})")
        elif foot.missing_share:
            causes.append(f"the {side} foot's outline is about {foot.missing_share:.0%} short of a whole foot")
    cause = listing(causes) if causes else "the outlines do not both cover that skin"
    return f"The {listing(visit.asymmetry.not_compared)} could not be compared: {cause}. Examine both feet there."


def _warmer_at(sites: list[ThermalSite]) -> str:
    parts = []
    for side in dict.fromkeys(site.warmer for site in sites):
        own = [site for site in sites if site.warmer == side]
        most = f"{abs(own[0].difference_c):.1f} °C"
        if len(own) > 1:
            most = f"up to {most}"
        parts.append(f"the {side} foot is {most} warmer at the {listing(site.name for site in own)}")
    return "; ".join(parts)


def _in_doubt(visit: ThermalVisit) -> tuple[str, str]:
    """Sites are placed by the outline, so none is named: a leg turns a warm heel into a warm midfoot."""
    if not visit.flagged:
        return str(visit.doubt), f"A warm site could be missed, so there is no finding. {_CORRECT_OUTLINE}"
    most = visit.flagged[0]
    finding = f"The {most.warmer} foot may be {abs(most.difference_c):.1f} °C warmer in a place that cannot be named."
    again = " It was over the limit on two consecutive days." if visit.confirmed else ""
    return finding, f"Examine both soles.{again} {visit.doubt} {_CORRECT_OUTLINE}"


def _largest(sites: list[ThermalSite]) -> str:
    most = max(sites, key=lambda site: abs(site.difference_c))
    if most.difference_c == 0:
        return "The largest difference is under 0.1 °C."
    return f"The largest difference is {abs(most.difference_c):.1f} °C, at the {most.name}."


def verdict(visit: ThermalVisit) -> tuple[str, str]:
    """The finding, and what it rests on."""
    if visit.absent:
        return _why_absent(visit.absent)
    if visit.doubt:
        return _in_doubt(visit)
    if not (visit.asymmetry and visit.asymmetry.comparable):
        return "The feet differ too much in shape to be compared.", "Check their outlines and sides."
    gaps = _not_compared(visit)
    if visit.confirmed:
        others = [site for site in visit.flagged if site not in visit.confirmed]
        also = f" Not confirmed: {_warmer_at(others)}." if others else ""
        basis = f"The same site was over {LIMIT_C} °C on two consecutive days, with the same foot warmer."
        return f"Confirmed: {_warmer_at(visit.confirmed)}.", f"{basis}{also} {gaps}".strip()
    if visit.flagged:
        basis = f"Not confirmed: that takes the same site over {LIMIT_C} °C on two consecutive days."
        if not visit.day:
            basis += " This session has no date."
        return f"{sentence_case(_warmer_at(visit.flagged))}.", f"{basis} {gaps}".strip()
    largest = _largest(visit.asymmetry.sites)
    if gaps:
        rest = f"Where both feet have skin, they are within {LIMIT_C} °C of each other."
        return "Only part of the sole could be compared.", f"{gaps} {rest} {largest}"
    return f"No site differs by more than {LIMIT_C} °C between the feet.", largest


def feet_section(visit: ThermalVisit, feet: Measured, title: str, lead: list[str], height: int) -> Section:
    pictures = [
        Picture(thermograms(visit.feet, height, sites=visit.marked), "The soles", "Seen from below, on one scale")
    ]
    if visit.asymmetry and visit.asymmetry.comparable:
        caption = f"Red where the left is warmer. Rings mark over {LIMIT_C} °C."
        if visit.marked:
            caption += " It has the sites of both feet."
        pictures.append(Picture(difference_map(visit.asymmetry, height, visit.marked), "Left minus right", caption))
    rows: list[list[Cell]] = [
        [side.title(), *(f"{value:.2f}" for value in (foot.median_c[0], foot.iqr_c[0], foot.tci))]
        for side, (foot, _) in feet.items()
    ]
    notes = [f"{sentence_case(visit.entry.label.occasion)}.", *site_key(visit.marked)]
    if visit.entry.set.synthetic:
        notes.append("Synthetic thermograms.")
    notes.append(
        "The IQR spans the middle half of the values. The Thermal Change Index is the four angiosomes' mean "
        "distance from published control values; a cold foot raises it too, and so does the room or the camera."
    )
    table = Table(["Foot", "Median (°C)", "IQR (°C)", "Thermal Change Index (°C)"], rows)
    return Section(title, lead, pictures=[pictures], table=table, notes=notes)


def regions_section(feet: Measured) -> Section:
    drawn = region_densities([curves.densities for _, curves in feet.values()])
    profiles = [(side.title(), theme.ACCENT, side, curves.profile_c) for side, (_, curves) in feet.items()]
    rows: list[list[Cell]] = [
        [
            name.capitalize(),
            *(_degrees(values[i]) for foot, _ in feet.values() for values in (foot.median_c, foot.iqr_c)),
        ]
        for i, name in enumerate(REGIONS)
    ]
    return Section(
        "Each region's temperatures",
        pictures=[
            [Picture(figure, f"{side.title()} foot") for side, figure in zip(feet, drawn, strict=True)],
            [Picture(lengthwise(profiles, 220), "From toes to heel")],
        ],
        table=Table(["Region", *(f"{side.title()} {what} (°C)" for side in feet for what in ("median", "IQR"))], rows),
    )


def angiosomes_section(visit: ThermalVisit, feet: Measured) -> Section:
    rows: list[list[Cell]] = [
        [f"{words} ({name})", *(_degrees(foot.angiosomes_c.get(name, np.nan)) for foot, _ in feet.values())]
        for name, words in _ANGIOSOMES.items()
    ]
    sources = [
        f"{side.title()}: {'as supplied' if foot.angiosomes_supplied else 'split by length and width'}."
        for side, (foot, _) in feet.items()
    ]
    return Section(
        "Each artery's territory (angiosome)",
        pictures=[[Picture(thermograms(visit.feet, 340, angiosomes=True, sites=visit.marked))]],
        table=Table(["Artery", *(f"{side.title()} (°C)" for side in feet)], rows),
        notes=sources,
    )


def _site_finding(site: ThermalSite, visit: ThermalVisit) -> str:
    if site.spot_at:
        return f"Edge of the spot at the {site.spot_at}"
    if site in visit.confirmed:
        return "Confirmed"
    return "Over the limit" if site.over_limit else "Within the limit"


def sites_section(visit: ThermalVisit) -> Section | None:
    if visit.doubt or not (visit.asymmetry and visit.asymmetry.comparable):
        return None
    rows: list[list[Cell]] = [
        [
            site.name.capitalize(),
            _site_finding(site, visit),
            f"{site.difference_c + 0:+.1f}",
        ]
        for site in visit.asymmetry.sites
    ]
    rows += [[name.capitalize(), "Not compared", "–"] for name in visit.asymmetry.not_compared]
    note = (
        "Each is the most by which a disc about 15 mm across is warmer than every disc within 7.5 mm of its place "
        "on the other foot."
    )
    table = Table(["Site", "Finding", "Left minus right (°C)"], rows)
    return Section("Left against right", table=table, text_columns=2, notes=[note])


def section(study: Study, member: Member, height: int = 250) -> Section | None:
    """The latest session, for the participant's page and report."""
    found, left_out = visits(study, member.of_kind("thermogram"))
    if not found:
        return None
    try:
        feet = measured(found[0])
    except Refused as refusal:
        return Section("Temperature", [str(refusal)])
    earlier = [f"Earlier ({one.entry.label.occasion}). {verdict(one)[0]}" for one in found[1:] if one.flagged]
    compact = feet_section(found[0], feet, "Temperature", [" ".join(verdict(found[0]))], height)
    later = [one.entry.label for one in left_out if one.entry.label.time_order > found[0].entry.label.time_order]
    if later:
        compact.lead.append(f"A later image ({later[0].occasion}) was left out.")
    compact.notes.extend(earlier[:_EARLIER_SHOWN])
    return compact
