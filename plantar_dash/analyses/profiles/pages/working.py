"""How the profiles were found: the algorithm's working, and what each distance looks at."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.figures import working
from plantar_dash.analyses.profiles.figures.trust import sample_words
from plantar_dash.analyses.profiles.finding import Profiles, Review, load_profiles
from plantar_dash.analyses.profiles.method.settings import LOADS
from plantar_dash.analyses.profiles.pages import cards, opening
from plantar_dash.analyses.profiles.pages.frames import reviewed_page
from plantar_dash.model.wording import count
from plantar_dash.numerics.clustering.density import elbow
from plantar_dash.pipeline.preprocessing import prepare
from plantar_dash.present import theme
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/profiles/working"
_MOST_FEET = 6
_MOST_OPTIONS = 1000


def _algorithm(result: Profiles, review: Review) -> list[Any]:
    algorithm = result.request.method.algorithm
    k = result.chosen.k
    if algorithm == "kmedoids":
        said = f"{k} real feet were chosen as the most typical, and every other foot joined the one it is most like."
        method = "This is k-medoids, and a most typical foot is a medoid."
        title = "How clearly each foot belongs"
        figure = working.medoid_distances(result, review.working)
        hint = f"A foot on the dashed line is as near to another {result.noun} as to its own. Click a foot to open it."
        hint += sample_words(result)
    elif algorithm == "dbscan":
        said = f"Feet with many feet like them were joined, and {count(result.chosen.noise, 'foot')} set aside."
        method = (
            f"DBSCAN joined feet that have {k} feet within {elbow(review.working):.3g} of them, themselves included, "
            f"and set {count(result.chosen.noise, 'foot')} aside as noise."
        )
        title = "Where crowded ends and isolated begins"
        figure = working.distance_curve(result, review.working)
        hint = "The radius eps is taken at the elbow of this curve."
    else:
        said = f"The feet that are most alike were merged step by step, until {k} groups were left."
        method = f"This is agglomerative clustering with {algorithm} linkage."
        title = "The tree of merges (dendrogram)"
        figure = working.dendrogram(result, review.working)
        hint = "A long stem through the dashed cut means a well separated group. Click a foot to open it."
    others = [
        "For another method's working, open it from ",
        dcc.Link("Compare methods", href="/clustering/methods"),
        ".",
    ]
    return [
        ui.finding(sections.explained(said, method), others),
        ui.card(title, ui.graph(figure, title, opening.clickable_feet("working")), ui.caption(hint)),
        cards.unusual_feet(result),
    ]


def _lines(study: Study, result: Profiles, first: int, second: int, entry_ids: list[int]) -> theme.Figure:
    feet = []
    for entry in filter(None, (recordings.entry(study, entry_id) for entry_id in entry_ids[:_MOST_FEET])):
        foot = prepare(study, entry.part_or_main(result.set.activity), result.request.preprocessing)
        feet.append((str(entry.label), foot.used_rpp()[[first, second]]))
    names = result.layout.clinical_names
    return working.regression_lines(feet, (names[first], names[second]), result.layout.quantity)


def _pairs(study: Study, result: Profiles, query: Query) -> list[Any]:
    regions = {str(i): name for i, name in enumerate(result.layout.clinical_names)}
    middle = (len(regions) - 1) // 2  # MTH3 and MTH4, as in the paper's figure.
    first, second = (query[n] if query.get(n) in regions else str(i) for n, i in (("x", middle), ("y", middle + 1)))
    labels = {foot.entry.id: str(foot.entry.label) for foot in result.feet}
    chosen = [int(n) for n in query.get("feet", "").split("-") if n.isdecimal() and int(n) in labels]
    chosen = chosen or [result.feet[cluster.medoid].entry.id for cluster in result.shown[:3]]
    offered = {n: labels[n] for n in [*list(labels)[:_MOST_OPTIONS], *chosen]}
    feet = dcc.Dropdown(
        [{"value": n, "label": words} for n, words in offered.items()], chosen, multi=True, id="pair-feet"
    )
    fields = [
        ui.field("Across", ui.choice("pair-x", regions, first)),
        ui.field("Up", ui.choice("pair-y", regions, second)),
        ui.field(f"Feet (the first {_MOST_FEET} are drawn)", feet, className="wide"),
    ]
    return [
        html.Div(fields, className="toolbar"),
        ui.graph(
            _lines(study, result, int(first), int(second), chosen), "Regression lines of two regions", "pair-lines"
        ),
        ui.caption(
            "Feet are close when their lines are parallel for most pairs of regions. Tight lines count for more."
        ),
    ]


def _distance(study: Study, result: Profiles, distance: str, query: Query) -> list[Any]:
    if distance == "pairs":
        return _pairs(study, result, query)
    if distance == "rpp" or distance in LOADS:
        hint = f"Feet are close when their lines are. Thin lines are feet, and thick lines the {result.noun}s' means."
        return [ui.graph(working.load_lines(result, LOADS.get(distance)), "Level per region"), ui.caption(hint)]
    hint = "Each value is replaced by its level's centre. Feet are close when they share levels in most regions."
    return [ui.graph(working.centres(result), "Levels per region"), ui.caption(hint)]


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Profiles, review: Review) -> list[Any]:
        used = result.request.method.distance
        offered = [name for name in sentences.DISTANCES if name == used or name not in LOADS]
        distance = query["distance"] if query.get("distance") in offered else used
        switch = ui.switch(
            "shown-distance",
            {name: name + (" (used)" if name == used else "") for name in offered},
            distance,
        )
        shown = html.Div(_distance(study, result, distance, query), id="distance-working")
        return [*_algorithm(result, review), ui.card("What each way of comparing feet looks at", shown, beside=switch)]

    return reviewed_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("distance-working", "children"),
        Input("shown-distance", "value"),
        State("analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def switch(distance: str, result_id: int) -> list[Any]:
        addresses.show(PATH, analysis=result_id, distance=distance)
        return _distance(study, load_profiles(study, result_id), distance, {})

    @app.callback(
        Output("pair-lines", "figure"),
        *(Input(name, "value") for name in ("pair-x", "pair-y", "pair-feet")),
        State("analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def redraw(first: str, second: str, entry_ids: list[int] | None, result_id: int) -> theme.Figure:
        feet = "-".join(map(str, entry_ids or []))
        addresses.show(PATH, analysis=result_id, distance="pairs", x=first, y=second, feet=feet)
        return _lines(study, load_profiles(study, result_id), int(first), int(second), entry_ids or [])
