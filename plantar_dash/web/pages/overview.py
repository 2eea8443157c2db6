"""Overview: who needs attention, problems with the data, what the study holds and the next step."""

from collections.abc import Iterable, Sequence
from typing import Any

from dash import Dash, dcc, html

from plantar_dash.analyses.findings import wording
from plantar_dash.analyses.findings.attention import Attention
from plantar_dash.analyses.findings.pages import everybody
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.figures import maps
from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.analyses.profiles.in_use import found_no_profiles, sets_with_profiles
from plantar_dash.analyses.profiles.pages import cards, choosing
from plantar_dash.analyses.profiles.pages.frames import OpenedProfiles
from plantar_dash.model.wording import count, duration, group_words, listing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.overview import Overview, overview
from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.ui import navigation, results, ui, uploaders, withdrawn
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import next_step, tour

PATH = "/"
_PROBLEMS = "Problems with the data"
_NO_PROBLEM = "No problem was found in the files and recordings."
_FIRST_PAGES = {"thermogram": "Temperature", "sway": "Sway"}


def _some(items: Sequence[object]) -> str:
    return listing([*items[:4], f"{len(items) - 4} more"] if len(items) > 5 else items)


def _files(names: Iterable[str]) -> str:
    return _some(list(dict.fromkeys(names)))


def _problems(held: Overview) -> list[Any]:
    items: list[tuple[str, str, str, str]] = []
    if held.waiting:
        words = f"{count(len(held.waiting), 'file')} waiting for {uploaders.whose_answer(held.waiting)}."
        items.append(("warning", words, "Answer", "/upload"))
    if held.refused:
        files = _files(outcome.file for outcome in held.refused)
        words = f"{count(len(held.refused), 'file')} could not be imported: {files}."
        items.append(("danger", words, "See why", "/upload"))
    for owners in held.same_samples[:5]:
        words = f"{listing(owners)} have the same samples, which so count twice. Exclude the wrong one."
        items.append(("warning", words, "Sessions", "/participants/sessions"))
    for tone, entries, words, path in (
        ("danger", held.unusable, "{} cannot be analysed", "/preprocessing"),
        ("warning", held.flagged, "{} flagged for quality, and kept", "/preprocessing"),
        ("warning", held.without_side, "{} with no side", "/preprocessing/correct"),
        ("warning", held.detected_side, "{} with a detected side to confirm", "/preprocessing/correct"),
    ):
        if entries:
            files = _files(entry.file for entry in entries)
            said = f"{words.format(count(len(entries), 'recording'))}: {files}."
            items.append((tone, said, "Look", ui.address(path, recording=entries[0].id)))
    if held.without_details:
        words = f"No participant sheet lists {_some(held.without_details)}, so age and weight are missing."
        items.append(("info", words, "Add a sheet", "/upload"))
    if held.single_feet:
        names = [f"{entry.label.participant} (session {entry.label.session})" for entry in held.single_feet]
        items.append(("info", f"Only one foot is recorded for {_some(names)}.", "Sessions", "/participants/sessions"))
    return [ui.notice(words, tone, href and ui.go(action, href, primary=False)) for tone, words, action, href in items]


def _holdings(held: Overview) -> html.Section:
    rows = [[str(kind), f"{feet:,}"] for kind, feet in held.sets]
    apart = "Each kind is clustered on its own. " if len(rows) > 1 else ""
    unrecorded = f"On a sheet but not yet recorded: {count(held.without_recordings, 'person')}."
    return ui.card(
        "Recordings",
        ui.caption(_holds(held)),
        ui.table(["Kind", "Recordings"], rows),
        ui.caption(
            apart,
            unrecorded if held.without_recordings else "",
            (f" Withdrawn: {count(held.withdrawn, 'person')}." if held.withdrawn else ""),
        ),
    )


def _profiles_in_use(study: Study, held: Overview) -> list[OpenedProfiles]:
    """Those of the largest set come first."""
    usable = sets_with_profiles(study)
    opened = []
    for recording_set, _ in held.sets:
        reference = references.in_use_for(study, KIND, recording_set)
        if recording_set in usable and reference and reference.result:
            opened.append(PROFILES.open(study, reference.result))
    return opened


def _profiles_card(opened: OpenedProfiles) -> html.Section:
    result = opened.result
    scale = maps.load_scale_of([result])
    tiles = []
    for cluster in result.shown:
        picture = html.Img(src=maps.profile_sketch(result, cluster, scale), alt=maps.map_words(result, cluster, scale))
        tiles.append(html.Div([picture, cards.profile_name(cluster), ui.caption(cards.size_words(cluster))]))
    return ui.card(
        sentences.headline(result),
        results.out_of_date(PROFILES, opened),
        html.Div(tiles, className="small-profiles"),
        ui.caption(f"In no {result.noun}: {count(len(result.unusual), 'unusual foot')}.") if result.unusual else None,
        cards.legend(result, scale),
        ui.quiet(
            f"{result.noun.capitalize()}s in use: {opened.stored.title}",
            sentences.verdict(result),
            f"For {result.set}.",
        ),
        className="in-use",
    )


def _profiles(study: Study, in_use: list[OpenedProfiles]) -> list[html.Div | html.Section | None]:
    suspended = withdrawn.notices(study, KIND)
    if in_use or suspended:
        return [suspended, *map(_profiles_card, in_use)]
    if next_step.without_cohort(study) is not None:
        return []
    if found_no_profiles(study):
        words = "So far, these feet show no distinct kinds. Each person's own pressures and findings need no profile."
        return [ui.card("No reliable profiles were found", ui.caption(words))]
    words = "Find profiles, then press “Use for participants”. Everybody's feet are then placed against them."
    return [ui.card("No profiles are in use", ui.caption(words))]


def _next_step(study: Study, held: Overview, in_use: list[OpenedProfiles]) -> dcc.Link | html.Span | None:
    if held.waiting and navigation.may_open("/upload"):
        return ui.go("Answer the open questions", "/upload")
    if not in_use and (step := next_step.without_cohort(study)) is not None:
        return step
    if not held.feet:
        name = _FIRST_PAGES.get(held.first_kind, "Gait")
        return ui.go(f"Open {name}", f"/{name.lower()}")
    if not in_use:
        return choosing.next_step(study, primary=True)
    stored = in_use[0].stored
    if running.why_out_of_date(study, PROFILES, stored):
        return ui.go("Update the profiles", ui.address("/clustering", analysis=stored.id))
    return ui.go("Explore the profiles", ui.address("/profiles", analysis=stored.id))


def _counts(held: Overview) -> html.Div:
    counts = []
    for group, people in list(held.people_by_group.items())[:4]:
        words = group_words(group)
        counts.append((f"{people:,}", words.removesuffix("s") if people == 1 else words))
    counts.append((f"{held.sessions:,}", "session" if held.sessions == 1 else "sessions"))
    if held.feet:
        recorded = f"{held.hours:,.0f} h" if held.hours >= 2 else duration(3600 * held.hours)
        counts.append((recorded, "of pressure recorded"))
    return ui.stats(*counts)


def _drop_zone() -> html.Div:
    """A drop leads on to Upload, which shows the progress and any questions. See assets/upload.js."""
    words = (
        "Drop a folder of insole recordings here and, if you have one, a participant sheet. Everything stays on "
        "this computer."
    )
    parts = [
        ui.icon("inbox"),
        html.H2("This study has no recordings yet"),
        html.P(words, className="mx-auto"),
        html.Div(ui.go("Upload recordings", "/upload")),
    ]
    return html.Div(parts, id="first-drop", className="drop-zone empty py-5")


def _empty_study(held: Overview, findings: list[Any]) -> list[Any]:
    if navigation.may_open("/upload"):
        start = _drop_zone()
    else:
        words = "This page fills by itself once there are some."
        start = ui.empty("inbox", "This study has no recordings yet", words, ui.go("Upload recordings", "/upload"))
    problems = ui.card(_PROBLEMS, *_problems(held)) if held.waiting or held.refused else None
    return ui.page("Overview", *findings, start, problems)


def _holds(held: Overview) -> str:
    holding = count(held.recordings, "foot" if held.feet == held.recordings else "recording")
    return f"The study holds {holding} of {count(held.people, 'person')}."


def _headline(held: Overview, found: Attention, *details: Any) -> html.Div:
    """A study to which no rule applies leads with what it holds."""
    if found.needing or found.judged_by_subject or found.waiting or found.seen:
        return everybody.headline(found, *details)
    return html.Div([ui.finding(_holds(held), *details), ui.quiet(wording.headline(found), wording.coverage(found))])


def layout(study: Study, query: Query) -> list[Any]:
    held = overview(study)
    found = everybody.as_it_stands(study)
    checking = everybody.job_panel(study, found)
    people = everybody.card(study, found, query)
    if not held.recordings:  # A review can be overdue for somebody who is only on a sheet.
        return _empty_study(held, [everybody.headline(found), checking, people] if found.open or found.seen else [])

    in_use = _profiles_in_use(study, held)
    about_study = [*(_profiles(study, in_use) if held.feet else []), _counts(held)]
    synthetic = sum(feet for recording_set, feet in held.sets if recording_set.synthetic)
    mixed = f"Synthetic data: {synthetic:,} of the recordings." if 0 < synthetic < held.recordings else None
    problems = _problems(held)
    about_data = ui.card(_PROBLEMS, *problems) if problems else ui.quiet(_NO_PROBLEM)
    if found.needing:
        below = f"Below the list: {count(len(problems), 'problem')} with the data." if problems else None
        columns = [html.Div([people, about_data, _holdings(held)]), html.Div(about_study)]
        content: list[Any] = [_headline(held, found, mixed, below), checking, html.Div(columns, className="overview")]
    else:
        gallery = everybody.gallery(study, found) if next_step.without_cohort(study) is not None else None
        content = [_headline(held, found, mixed), checking, people, about_data, gallery, *about_study, _holdings(held)]
    return ui.page(
        "Overview",
        tour.line(study),
        *content,
        synthetic=synthetic == held.recordings,
        beside=html.Div([html.Span("Next step", className="caption me-2"), _next_step(study, held, in_use)]),
    )


def register(app: Dash, study: Study) -> None:
    everybody.register(app, study)
    tour.register(app)
