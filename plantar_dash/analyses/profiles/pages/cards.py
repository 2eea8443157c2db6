"""A profile as it looks everywhere: its number, name, foot, people and badges."""

from collections import Counter
from typing import Any

from dash import dcc, html

from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures import maps, pictures
from plantar_dash.analyses.profiles.figures.profiles import group_pie
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster, ClusteredFoot
from plantar_dash.analyses.profiles.method.trust import STABILITY_BANDS
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline import cohort
from plantar_dash.present import theme
from plantar_dash.present.pressure_scale import PressureScale, scale_figure
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, ui

_MOST_UNUSUAL = 30
_CARD_FOOT_PX = 324
SILHOUETTE_HELP = (
    "The silhouette: how much closer feet are to their own cluster than to the next one, "
    "from −1 to 1. Higher is better."
)


def number_chip(cluster: Cluster) -> html.Span:
    style = {"background": theme.profile_colour(cluster.number)}
    return html.Span(cluster.number, className="chip", style=style, title=cluster.title)


def profile_name(cluster: Cluster) -> html.Span:
    return html.Span([number_chip(cluster), html.Span(cluster.name)], className="profile-name")


def size_words(cluster: Cluster) -> str:
    return f"{count(len(cluster.members), 'foot')} of {count(cluster.people, 'person')}"


def weight_words(result: Profiles, cluster: Cluster) -> str:
    if weights := tables.weights_kg(result, cluster):
        return f"{tables.mean_and_sd(weights)} kg"
    return f"weight {_why_no_weight(result, cluster)}"


def _why_no_weight(result: Profiles, cluster: Cluster) -> str:
    recorded = any(person.weight_kg is not None for person in tables.owners(result, cluster))
    return "known for fewer than five" if recorded else "not recorded"


def verdict_badge(result: Profiles) -> html.Span:
    tones = {"reliable": "success", "tentative": "warning", "no reliable profiles": "danger"}
    return (
        ui.badge(result.trust.verdict.capitalize(), tones[result.trust.verdict])
        if result.trust
        else ui.badge("Not checked")
    )


def stability_badge(result: Profiles, cluster: Cluster) -> html.Span | None:
    """Where no profile is reliable, none is called stable: a cut through one cloud can be stable too."""
    trust = result.trust
    if trust is None or cluster.number not in trust.stability or sentences.is_unreliable(result):
        return None
    band = next(name for least, name in STABILITY_BANDS.items() if trust.stability[cluster.number] >= least)
    return ui.badge(band.capitalize(), "warning" if cluster.number in trust.unstable else "success")


def patients_only_badge(result: Profiles, cluster: Cluster) -> html.Span | None:
    if not sentences.is_patients_only(result, cluster):
        return None
    return ui.badge(f"{sentence_case(sentences.patients_words(result))} only", "strong")


def _saved_title(cluster: Cluster) -> str:
    return f"{cluster.title}: {cluster.name}"


def profile_foot(result: Profiles, cluster: Cluster, scale: maps.MapScale | None, height: int) -> html.Div:
    figure = maps.profile_map(result, cluster, scale, height)
    return ui.graph(figure, f"{cluster.title}: {maps.map_words(result, cluster, scale)}", title=_saved_title(cluster))


def legend(result: Profiles, scale: maps.MapScale | None) -> html.Div:
    if scale is None:
        return ui.load_legend(result.layout.quantity)
    return sections.scale_legend(scale.title, scale.top, scale.unit)


def feet_key(result: Profiles) -> list[Any]:
    """What the numbers and colours on the cards' feet are."""
    scale = maps.load_scale_of([result])
    relative = f"Each number is a region's {result.layout.quantity}, from 0 (a foot's lowest) to 100 (its highest)."
    return [ui.caption(scale.key if scale else relative), legend(result, scale)]


def verdict_words(result: Profiles) -> list[Any] | str:
    return sections.explained(sentences.verdict(result), sentences.evidence(result))


def _mean_picture(result: Profiles, cluster: Cluster, scale: PressureScale) -> html.Div:
    figure = pictures.mean_picture(result, cluster, scale, _CARD_FOOT_PX)
    if figure is None:
        return html.Div(pictures.WITHHELD, className="absent tall")
    words = pictures.picture_words(result, cluster, scale)
    graph = ui.graph(figure, f"{cluster.title}: {words}", title=_saved_title(cluster))
    return html.Div([graph, ui.caption(words)], className="text-center")


def groups(result: Profiles, cluster: Cluster) -> html.Div:
    names = tables.groups_of(result)
    sizes = Counter(person.group or NO_GROUP for person in tables.owners(result, cluster))
    feet = {name: sizes[name] for name in names}
    colours = theme.group_colours(names, NO_GROUP)
    key = [html.Li([ui.swatch(colours[name]), html.B(n), f" {name}"]) for name, n in feet.items() if n or len(feet) < 4]
    pie = ui.graph(group_pie(feet, colours), "Feet by group")
    return html.Div(
        [pie, html.Div([html.Span("Feet by group", className="caption"), html.Ul(key)])], className="groups"
    )


def _unusual_tile(result: Profiles, look: str) -> html.Div:
    """With it, the tiles add up to the headline's feet."""
    people = {foot.entry.label.key for foot in result.unusual}
    size = f"{count(len(result.unusual), 'foot')} of {count(len(people), 'person')}"
    return html.Div([html.B("Unusual feet"), ui.caption(size), ui.caption(f"In no {result.noun}")], className=look)


def small_profiles(result: Profiles, height: int = 200) -> html.Div:
    scale = maps.load_scale_of([result])
    tiles = [
        html.Div([profile_foot(result, c, scale, height), profile_name(c), ui.caption(size_words(c))], className="tile")
        for c in result.shown
    ]
    if result.unusual:
        tiles.append(_unusual_tile(result, "tile unusual-tile"))
    return html.Div(tiles, className="tiles")


def profile_cards(
    result: Profiles, scale: PressureScale | None = None, outcomes: dict[int, html.Div] | None = None
) -> html.Div:
    """With a `scale`, each shows its mean picture in place of its relative pressure. `outcomes` are by number."""
    cards = []
    heaviest = sentences.heaviest(result)
    loads = maps.load_scale_of([result])
    unstable = result.trust.unstable if result.trust else ()
    for cluster in result.shown:
        doubt = stability_badge(result, cluster) if cluster.number in unstable else None
        marks = [doubt, patients_only_badge(result, cluster)]
        marks += [] if cluster.is_profile else [ui.badge("Too few people", "warning")]
        head = [
            html.H2(profile_name(cluster)),
            html.Div([html.Span(size_words(cluster)), *marks], className="size"),
        ]
        weight: list[Any] = [
            "Body weight ",
            html.B(weight_words(result, cluster)),
            (" (heaviest)" if cluster is heaviest else ""),
        ]
        known = bool(tables.weights_kg(result, cluster))
        weight_line = html.Div(weight if known else f"Body weight {_why_no_weight(result, cluster)}")
        body = [
            html.Div(head),
            _mean_picture(result, cluster, scale) if scale else profile_foot(result, cluster, loads, _CARD_FOOT_PX),
            groups(result, cluster),
            html.Div([(outcomes or {}).get(cluster.number), weight_line], className="weight"),
        ]
        style = {"borderTopColor": theme.profile_colour(cluster.number)}
        cards.append(html.Section(body, className="panel profile-card", style=style))
    unusual = _unusual_tile(result, "unusual-tile below-cards") if result.unusual else None
    row = html.Div(cards, className="profile-cards")
    if scale:
        bar = ui.graph(scale_figure(scale, _CARD_FOOT_PX), "The pictures' colour scale")
        row = html.Div([row, html.Div(bar, className="panel")], className="beside-scale")
    return html.Div([row, unusual])


def silhouette_card(*graphs: Any) -> html.Section:
    return ui.card(
        ["How well each choice separates the feet", ui.explain(SILHOUETTE_HELP)],
        *graphs,
        ui.caption(
            "A ring marks the run that was taken. A hollow point lacks two profiles of five people or more that "
            "hold 80% of the feet, so it is taken only where no other has them."
        ),
    )


def foot_link(result: Profiles, foot: ClusteredFoot) -> dcc.Link:
    return dcc.Link(str(foot.label), href=results.recording_address(foot.entry, result.request.preprocessing))


def left_out(study: Study, result: Profiles) -> Any:
    others = {}
    if kinds := cohort.other_sets(study, result.set):
        each = "; ".join(f"{count(feet, 'foot')} ({kind})" for kind, feet in kinds)
        total = count(sum(feet for _, feet in kinds), "foot")
        others[f"{total} of another kind"] = f"Only recordings of one kind can be compared. The others are {each}."
    if result.withdrawn_feet:
        others[f"{count(result.withdrawn_feet, 'foot')} of people who withdrew"] = ""
    return results.left_out_notice(result.left_out, others)


def unusual_feet(result: Profiles) -> html.Section | None:
    if not (feet := result.unusual):
        return None
    more = [html.Li(f"and {len(feet) - _MOST_UNUSUAL} more, under Members")] if len(feet) > _MOST_UNUSUAL else []
    noise = "unlike any other feet, or " if result.request.method.algorithm == "dbscan" else ""
    return ui.card(
        f"{count(len(feet), 'unusual foot')} to review",
        ui.caption(f"These belong to no profile: they are {noise}in a cluster of fewer than five people."),
        html.Ul([*(html.Li(foot_link(result, foot)) for foot in feet[:_MOST_UNUSUAL]), *more], className="links"),
    )
