"""Can the profiles be trusted? The verdict, and the evidence for it."""

from typing import Any

from dash import Dash, Input, Output, State, html

from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures.trust import against_chance, feet_map, sample_words, silhouette_per_foot
from plantar_dash.analyses.profiles.finding import Profiles, Review, load_profiles
from plantar_dash.analyses.profiles.method import trust as rules
from plantar_dash.analyses.profiles.method.neighbours import CHANCE_CUTS_BEATEN, SILHOUETTE_ABOVE
from plantar_dash.analyses.profiles.pages import cards, opening
from plantar_dash.analyses.profiles.pages.frames import reviewed_page
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.numerics.clustering.stability import NULL_COHORTS, RESAMPLES
from plantar_dash.present import theme
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/profiles/trust"
_BY_PROFILE = "Profile"


def _check(passed: bool, title: str, words: str, method: str) -> html.Div:
    mark = ui.badge("Passed", "success") if passed else ui.badge("Not met", "danger")
    return html.Div([html.H3([title, " ", mark]), ui.caption(words, ui.explain(method))], className="stat")


def _neighbours_words(result: Profiles, trust: rules.Trust) -> str:
    if not trust.neighbours:
        return "This older analysis did not check each profile against its nearest neighbour; run it again."
    if trust.not_apart:
        return f"{sentence_case(sentences.not_apart(result, trust))}."
    return "Each profile is apart from its nearest neighbour."


def _neighbours(trust: rules.Trust) -> html.Section:
    rows = [
        [
            f"Profiles {pair.first} and {pair.second}",
            f"{pair.silhouette:.2f}",
            f"{pair.gap:.1f}",
            f"{pair.gap_by_chance:.1f}",
            ui.badge("Apart", "success") if pair.are_apart else ui.badge("Not apart", "danger"),
        ]
        for pair in trust.neighbours
    ]
    return ui.card(
        "Is each profile apart from its nearest neighbour?",
        ui.table(["Neighbours", "Silhouette", "Gap", "Gap needed", ""], rows),
        ui.caption(
            f"Judged on those two alone. Their silhouette must be above {SILHOUETTE_ABOVE}. The gap is the distance "
            "between their middles, in multiples of their own scatter. It must be wider than in "
            f"{CHANCE_CUTS_BEATEN:.0%} of even spreads that are cut in two."
        ),
    )


def _whole_percent(share: float) -> str:
    """Rounded down, so that what misses a threshold never reads as meeting it."""
    return f"{int(round(100 * share, 6))}%"


def _checks(result: Profiles, trust: rules.Trust) -> html.Div:
    least = min(trust.stability.values())
    overlap = "" if trust.is_separated else "Taken together, the profiles overlap. "
    checks = [
        _check(
            trust.beats_chance,
            "Better than chance",
            f"These feet split more clearly than {trust.nulls_beaten} of {NULL_COHORTS} simulated cohorts "
            "with no groups. They must beat all.",
            "The silhouette is compared with those of null cohorts, which are spread evenly.",
        ),
        _check(
            trust.is_separated and not trust.not_apart,
            "Clearly apart",
            overlap + _neighbours_words(result, trust),
            f"The overall silhouette by {sentences.trust_distance(result)} is {trust.silhouette:.2f}. "
            f"It must be above {SILHOUETTE_ABOVE}.",
        ),
        _check(
            not trust.unstable,
            "Found again",
            f"In {RESAMPLES} other draws of these people, the weakest profile comes back {_whole_percent(least)} "
            f"the same. Each needs {rules.STABLE_FROM:.0%}.",
            "The mean Jaccard overlap with its best match in bootstrap resamples of people.",
        ),
    ]
    return html.Div(checks, className="stats")


def _stability(result: Profiles, trust: rules.Trust) -> html.Section:
    rows = [
        [cards.profile_name(c), _whole_percent(jaccard), cards.stability_badge(result, c)]
        for c in result.shown
        if (jaccard := trust.stability.get(c.number)) is not None
    ]
    meaning = (
        f"The mean overlap of each profile with its best match in {RESAMPLES} resamples of people (bootstrap Jaccard)."
    )
    caution = "Stability alone proves nothing: an even spread of feet can be cut at the same place every time."
    return ui.card(
        ["Is each profile found again?", ui.explain(meaning)],
        ui.table(["Profile", "Overlap", ""], rows),
        ui.caption(caution),
    )


def _agreement(result: Profiles) -> html.Section:
    def words(found: rules.Agreement | None, pair: str, lacking: str) -> html.Div:
        if found is None:
            return html.Div([html.B("–"), f"Nobody here has {lacking}."], className="stat")
        detail = f"{pair} share a cluster, in {count(found.people, 'person')}. By chance: {found.by_chance:.0%}."
        return html.Div([html.B(f"{found.share:.0%}"), detail], className="stat")

    both = [
        words(rules.left_right_agreement(result.feet), "of left and right feet", "both feet in one session"),
        words(rules.repeat_agreement(result.feet), "of repeat sessions of one foot", "a repeat session"),
    ]
    return ui.card("Do a person's feet and sessions agree?", html.Div(both, className="stats mb-0"))


def _map(result: Profiles, review: Review, column: str) -> theme.Figure:
    values = tables.participant_columns(result).get(column) if column != _BY_PROFILE else None
    return feet_map(result, review, column, values)


def _content(result: Profiles, review: Review, query: Query) -> list[Any]:
    trust = review.trust
    columns = [_BY_PROFILE, *tables.participant_columns(result)]
    column = query["colour"] if query.get("colour") in columns else _BY_PROFILE
    chooser = ui.field("Colour by", ui.choice("colour", {name: name for name in columns}, column), className="inline")
    mapped = ui.card(
        "Map of the feet" if sample_words(result) else "Map of all feet",
        ui.graph(_map(result, review, column), "Feet in two dimensions", opening.clickable_feet("map")),
        ui.caption(
            f"Feet that are alike lie close. The two directions show {review.map_share:.0%} of their differences. "
            f"Click a foot to open it.{sample_words(result)}",
            ui.explain(f"Classical scaling of the {result.request.method.distance} distances."),
        ),
        beside=chooser,
    )
    beside_map = html.Div([_stability(result, trust) if trust.stability else None, _agreement(result)])
    lower = []
    if result.chosen.silhouette is not None:
        bars = ui.graph(silhouette_per_foot(result), "Each foot's silhouette", opening.clickable_feet("silhouettes"))
        hint = f"Near 1, a foot clearly belongs; near 0 it lies between {result.noun}s."
        lower.append(ui.card("How well does each foot fit? (silhouette)", bars, ui.caption(hint)))
    if trust.stability:
        chance = ui.graph(against_chance(trust), "This study's silhouette against those of simulated cohorts")
        hint = "Each is spread evenly, as widely as these feet. A very wide continuum can still pass this test."
        lower.append(ui.card("Against cohorts with no groups", chance, ui.caption(hint)))
    return [
        ui.finding([sentences.VERDICTS[trust.verdict], " ", cards.verdict_badge(result)], cards.verdict_words(result)),
        _checks(result, trust) if trust.stability else None,
        html.Div([mapped, beside_map], className="columns wide-left"),
        _neighbours(trust) if trust.neighbours else None,
        html.Div(lower, className="columns wide-left"),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return reviewed_page(study, query, PATH, lambda result, review: _content(result, review, query))


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output(opening.clickable_feet("map"), "figure"),
        Input("colour", "value"),
        State("analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def recolour(column: str, result_id: int) -> Any:
        result = load_profiles(study, result_id)
        addresses.show(PATH, analysis=result_id, colour=column)
        return result.review and _map(result, result.review, column)
