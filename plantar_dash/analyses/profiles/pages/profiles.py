"""Profiles: each profile's foot, boxplots, time curves and people."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.profiles.documents import sections as about
from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures import pictures
from plantar_dash.analyses.profiles.figures.profiles import medoid_curves, region_boxes
from plantar_dash.analyses.profiles.finding import Profiles, load_profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.analyses.profiles.outcomes.testing import ADJUST_KEY, OUTCOME_KEY
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS, OpenedProfiles
from plantar_dash.analyses.profiles.pages.outcomes import outcome_parts
from plantar_dash.model.wording import region_key
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.present import theme
from plantar_dash.present.disclosure import WITHHELD
from plantar_dash.present.table import Table
from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, in_use, results, roles, sections, ui
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query

PATH = "/profiles"
_BOXES = {"medoid": "Most typical foot", "members": "All members"}
_FEET = {pictures.RELATIVE: "Load per region", pictures.PEAKS: "Members' mean picture"}


def _boxes(result: Profiles, cluster: Cluster, whose: str) -> theme.Figure:
    return region_boxes(result.layout, cluster.members_box if whose == "members" else cluster.medoid_box)


def _details(result: Profiles, whose: str) -> html.Section:
    rows = []
    for cluster in result.shown:
        typical = ui.caption("Most typical foot: ", cards.foot_link(result, result.feet[cluster.medoid]))
        figures = [
            ui.graph(_boxes(result, cluster, whose), f"{cluster.title}: boxplots", {"boxes": cluster.number}),
            ui.graph(medoid_curves(result.layout, result.curves[cluster.number]), f"{cluster.title}: time curves"),
        ]
        head = html.Div([html.H3(cards.profile_name(cluster)), typical], className="footer")
        rows.append(html.Div([head, html.Div(figures, className="columns")], className="profile-row"))
    period = "a few steps" if result.set.activity == "walking" else "the whole recording"
    return ui.card(
        f"{result.layout.quantity.capitalize()} per region and over time",
        ui.caption(
            "Boxes hold the middle half of the samples and whiskers reach the 5th and 95th percentile; each panel is "
            f"shaded by its median. The curves follow the most typical foot through {period}. ",
            *region_key(result.layout.clinical_names),
        ),
        *rows,
        beside=[html.Span("Boxplots of", className="caption"), ui.switch("whose-boxes", _BOXES, whose)],
    )


def _summary(opened: OpenedProfiles) -> html.Section:
    result = opened.result
    table = tables.summary_table(result)
    not_yet_named = {str(cluster.number): cards.profile_name(cluster) for cluster in result.shown}
    rows = []
    for number, _name, *description in table.rows:
        rows.append([not_yet_named.pop(str(number), ""), *description])
    return ui.card(
        f"Who is in each {result.noun}",
        ui.table([table.columns[0], *table.columns[2:]], rows, text_columns=2),
        ui.caption("Mean ± standard deviation over people. Someone whose feet differ is counted in both. ", WITHHELD),
        beside=results.download(opened, "Download CSV", "summary.csv"),
    )


def _members(opened: OpenedProfiles) -> html.Section:
    """By profile, with the unusual feet last. The grid's own sorting would put their empty cells first."""
    result = opened.result
    numbers = result.shown_numbers
    order = sorted(range(len(numbers)), key=lambda foot: (numbers[foot] is None, numbers[foot] or 0))
    members = tables.members_table(result)
    table = Table(members.columns, [members.rows[foot] for foot in order])
    links = [results.recording_address(result.feet[foot].entry, result.request.preprocessing) for foot in order]
    widths = {
        result.noun.capitalize(): {"minWidth": 118},
        "Name": {"minWidth": 220},
        "Group": {"minWidth": 110},
        "File": {"minWidth": 220},
    }
    return ui.card(
        "Members",
        grid(table, "members", links, widths, saveable=False),
        ui.caption("Each participant links to that foot's recording."),
        beside=results.download(opened, "Download CSV", "members.csv"),
    )


def _present(opened: OpenedProfiles) -> dcc.Link | html.Button:
    words: list[Any] = [ui.icon("easel"), " Present"]
    look = "btn btn-primary btn-sm"
    if rests_on_withdrawn(opened.study, opened.stored.id):
        return html.Button(words, disabled=True, className=look)
    view = {name: opened.view.get(name) for name in (OUTCOME_KEY, ADJUST_KEY, pictures.VIEW_KEY)}
    return dcc.Link(
        words, href=ui.address("/present", analysis=opened.stored.id, **view), id="start-slides", className=look
    )


def _choice_of_feet(*, mean_pictures: bool) -> html.Div:
    switch = ui.switch("profile-feet", _FEET, pictures.PEAKS if mean_pictures else pictures.RELATIVE)
    return html.Div([html.Span("Show", className="caption"), switch], className="d-flex align-items-center gap-2")


def _finding(opened: OpenedProfiles, outcome: str | None) -> html.Div:
    """A doubt about the profiles comes before anything that is said of them."""
    result = opened.result
    headline = sections.explained(f"{sentences.headline(result)}.", sentences.verdict_with_evidence(result))
    trust = ui.address("/profiles/trust", analysis=opened.stored.id)
    verdict: list[Any] = [sentences.verdict(result), " ", dcc.Link("Why?", href=trust)]
    if result.trust is None:
        verdict = ["Not checked against chance yet. ", verdict[0], " ", dcc.Link("Check them", href=trust)]
    meaning = " ".join(filter(None, [outcome, sentences.patients_only(result)]))
    is_reliable = result.trust is not None and result.trust.verdict == "reliable"
    return ui.finding(headline, None if is_reliable and meaning else verdict, meaning)


def _content(opened: OpenedProfiles) -> list[Any]:
    study = opened.study
    stored = opened.stored
    result = opened.result
    provenance = ui.quiet(
        f"{stored.title}, {ui.moment(stored.run_at)}: how it was found",
        html.P(
            [
                f"{sentences.settings_words(result.request)} · ",
                dcc.Link("Change", href=ui.address("/clustering", analysis=stored.id)),
            ]
        ),
        sentences.verdict_with_evidence(result),
    )
    outcomes = outcome_parts(opened)
    whose_boxes = "members" if opened.view.get("boxes") == "members" else "medoid"
    mean_pictures = pictures.shows_pictures(result, opened.view)
    scale = pictures.common_scale(study, result) if mean_pictures else None
    key = [ui.caption(pictures.explanation(scale))] if scale else cards.feet_key(result)
    switch = _choice_of_feet(mean_pictures=mean_pictures) if result.pictures else None
    use = in_use.badge(study, stored) if references.is_in_use(study, stored.id) else None
    return [
        ui.takeaway([_present(opened), *results.downloads(opened)]),
        _finding(opened, outcomes.finding),
        html.Div([switch, *key], className="footer feet-key"),
        cards.profile_cards(result, scale, outcomes.beside_pies),
        ui.caption(repeats) if (repeats := sentences.repeats_words(result)) else None,
        html.Div([provenance, use], className="footer"),
        cards.left_out(study, result),
        *outcomes.cards,
        cards.unusual_feet(result),
        sections.card(loads) if (loads := about.loads_section(result)) else None,
        _details(result, whose_boxes) if result.shown else None,
        _summary(opened),
        _members(opened),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return RESULT_VIEWS.page(study, query, PATH, _content)


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("profile-feet", "value"), prevent_initial_call=True)
    @roles.viewer
    def switch_feet(choice: str) -> None:
        addresses.redraw({pictures.VIEW_KEY: choice})

    @app.callback(
        Output({"boxes": ALL}, "figure"),
        Input("whose-boxes", "value"),
        State("analysis", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def switch_boxes(whose: str, result_id: int) -> list[theme.Figure]:
        result = load_profiles(study, result_id)
        addresses.show(PATH, analysis=result_id, boxes=whose)
        return [_boxes(result, cluster, whose) for cluster in result.shown]
