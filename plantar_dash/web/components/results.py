"""Parts that show a stored analysis: its profiles as cards, and whether it is still current."""

from collections import Counter
from datetime import datetime
from typing import Any

from dash import dcc, html

from plantar_dash.analysis.profiles.result import Cluster, Foot
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.figures import theme
from plantar_dash.figures.foot import foot_map
from plantar_dash.figures.profiles import group_pie
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, listing
from plantar_dash.report import sentences, tables
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, ui
from plantar_dash.workflows import cohort
from plantar_dash.workflows.profiles import KIND, Profiles, load_profiles


def requested(study: Study, query: controls.Query) -> tuple[results.Stored, Profiles] | None:
    """The analysis that the address names, or else the latest, if there is one."""
    stored = results.get(study, KIND, result_id := controls.whole_number(query, "analysis"))
    if stored is None and result_id is not None:
        raise Refused("This analysis has been deleted. Open another from Clustering, or run it again.")
    return (stored, load_profiles(study, stored.id)) if stored else None


def none_yet(title: str) -> list[Any]:
    words = "Profiles are groups of feet that carry their load alike. Finding them takes one click."
    return ui.page(title, ui.empty("diagram-3", "No profiles yet", words, ui.go("Find profiles", "/clustering")))


def when(stored: results.Stored) -> str:
    moment = datetime.fromisoformat(stored.run_at).astimezone()
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def recording_address(entry: Entry, settings: Preprocessing | None = None) -> str:
    return ui.address("/preprocessing", recording=entry.id, **(controls.as_query(settings) if settings else {}))


def foot_link(result: Profiles, foot: Foot) -> dcc.Link:
    return dcc.Link(str(foot.entry.label), href=recording_address(foot.entry, result.request.preprocessing))


def out_of_date(study: Study, stored: results.Stored, selection: cohort.Selection, again: str | None) -> Any:
    if not cohort.is_out_of_date(study, selection, stored.fingerprint):
        return None
    words = [
        html.B("Out of date. "),
        "Recordings or participant details have changed since this was computed.",
    ]
    return ui.notice(words, "warning", again and ui.go("Run it again", again, primary=False))


def left_out(study: Study, result: Profiles) -> Any:
    lines = [f"{count(feet, 'foot')} of another kind ({kind})." for kind, feet in cohort.other_sets(study, result.set)]
    for reason in dict.fromkeys(foot.reason for foot in result.left_out):
        labels = [foot.entry.label for foot in result.left_out if foot.reason == reason]
        more = f" and {len(labels) - 3} more" if len(labels) > 3 else ""
        lines.append(f"{'; '.join(map(str, labels[:3]))}{more}: {reason}")
    return ui.notice([html.B("Left out: "), " ".join(lines)]) if lines else None


def number_chip(cluster: Cluster) -> html.Span:
    style = {"background": theme.profile_colour(cluster.number)}
    return html.Span(cluster.number, className="chip", style=style, title=cluster.title)


def profile_name(cluster: Cluster) -> html.Span:
    return html.Span([number_chip(cluster), html.Span(cluster.name)], className="profile-name")


def size_words(cluster: Cluster) -> str:
    return f"{count(len(cluster.members), 'foot')} of {count(cluster.people, 'person')}"


def profile_foot(result: Profiles, cluster: Cluster, height: int = 340) -> html.Div:
    loads = (f"{name} {100 * rpp:.0f}%" for name, rpp in zip(result.layout.region_names, cluster.mean_rpp, strict=True))
    return ui.graph(foot_map(result.layout, cluster.mean_rpp, height=height), f"{cluster.title}: {listing(loads)}")


def groups(result: Profiles, cluster: Cluster) -> html.Div:
    names = tables.groups_of(result)
    sizes = Counter(person.group or tables.NO_GROUP for person in tables.owners(result, cluster))
    feet, colours = {name: sizes[name] for name in names}, theme.group_colours(names, tables.NO_GROUP)
    key = [html.Li([ui.swatch(colours[name]), html.B(n), f" {name}"]) for name, n in feet.items() if n or len(feet) < 4]
    pie = ui.graph(group_pie(feet, colours), "Feet by group")
    return html.Div(
        [pie, html.Div([html.Span("Feet by group", className="caption"), html.Ul(key)])], className="groups"
    )


def small_profiles(result: Profiles) -> html.Div:
    tiles = [
        html.Div([profile_foot(result, c, 200), profile_name(c), ui.caption(size_words(c))], className="tile")
        for c in result.shown
    ]
    return html.Div(tiles, className="tiles")


def profile_cards(result: Profiles) -> html.Div:
    cards = []
    for cluster in result.shown:
        marks = [ui.badge("Patients only", "warning")] if sentences.is_patients_only(result, cluster) else []
        marks += [] if cluster.is_profile else [ui.badge("Too few people", "warning")]
        head = [html.H2(profile_name(cluster)), html.Div([size_words(cluster), *marks], className="size")]
        style = {"borderTopColor": theme.profile_colour(cluster.number)}
        body = [html.Div(head), profile_foot(result, cluster), groups(result, cluster)]
        cards.append(html.Section(body, className="panel profile-card", style=style))
    return html.Div(cards, className="profile-cards")
