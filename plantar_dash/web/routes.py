"""Plain HTTP routes: uploads, downloads and the vendored style sheets."""

import mimetypes
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlsplit

import msgspec
from flask import Flask, abort, request, send_from_directory
from werkzeug import Response

from plantar_dash import analyses
from plantar_dash.analyses.measures.choosing import study_feet
from plantar_dash.analyses.measures.columns import PER_REGION, PER_STEP, dictionary
from plantar_dash.analyses.measures.files import WRITERS
from plantar_dash.analyses.measures.table import measures_table
from plantar_dash.analyses.offloading.pages import fitting
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.profiles.documents import comparisons
from plantar_dash.analyses.profiles.finding import load_profiles
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW, RELEASE_THRESHOLDS
from plantar_dash.analyses.profiles.release import cohort_of_analysis, pressure_release, standing_sets
from plantar_dash.analyses.sway.pages import conditions as sway_conditions
from plantar_dash.analyses.talk import saving as talk
from plantar_dash.demo.files import TEMPLATES
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import cohort, exporting, uploads
from plantar_dash.pipeline.progress import words_for
from plantar_dash.pipeline.roster import member_at
from plantar_dash.present import html
from plantar_dash.present.audit import audit_table
from plantar_dash.present.exporting import figure_words
from plantar_dash.present.table import Cell, Table
from plantar_dash.study import audit, participants, results
from plantar_dash.study.store import Study
from plantar_dash.ui import roles
from plantar_dash.ui.cohort_filter import where_in_address
from plantar_dash.web import media_types

STYLE_SHEETS = ["/vendor/bootstrap.min.css", "/vendor/font/bootstrap-icons.min.css"]
_MOST_TABLE_BYTES = 20_000_000
Sent = TypeVar("Sent")


@dataclass(frozen=True)
class _Saving:
    """What assets/saving.js sends. A table has one link per row, which is empty where the row is nobody's."""

    marks: list[exporting.Basis]
    columns: list[str] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    labels: list[tuple[str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.links) != len(self.rows):
            raise ValueError("Each row needs a link")


def _attachment(name: str, content: str | bytes) -> Response:
    """Names are our own, and never hold a participant's ID."""
    return Response(
        content,
        mimetype=mimetypes.guess_type(name)[0],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _sent_by_page(kind: type[Sent], most_bytes: int = _MOST_TABLE_BYTES) -> Sent:
    request.max_content_length = most_bytes
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except msgspec.DecodeError:
        raise Refused("This page cannot save. Reload it, then save again.") from None


def add_routes(server: Flask, study: Study, pages: Container[str]) -> None:
    media_types.register()
    package = find_spec("flask_bootstrap")
    bootstrap = Path(str(package and package.origin)).parent / "static" / "bootstrap5" / "css"

    def exported(name: str, content: str | bytes, people: Iterable[str] = ()) -> Response:
        audit.record(study, "export", f"Downloaded {name}", people)
        return _attachment(name, content)

    def members(result_id: int) -> list[str]:
        return exporting.people_of_analysis(study, result_id)

    @server.get("/health")
    @roles.anyone
    def health() -> Response:
        study.rows("SELECT 1 FROM facts")
        return Response("ok", mimetype="text/plain")

    def sending_page() -> str | None:
        path = urlsplit(request.referrer or "").path
        return path if path in pages else None

    def record_saving(what: str, people: Iterable[str]) -> None:
        audit.record(study, "export", f"Saved a {what} from {sending_page() or 'a page'}", people)

    @server.post("/saved/figure")
    @roles.viewer
    def allow_figure() -> Response:
        """The browser draws the file, once this has agreed."""
        sent = _sent_by_page(_Saving)
        people = exporting.people_of_page(study, sent.marks)
        record_saving("figure", people)
        ids = [person.id for person in participants.everyone(study).values()]
        words = figure_words(sent.labels, sending_page() or "", ids, min(people) if len(people) == 1 else "")
        return Response(to_json(words), mimetype="application/json")

    @server.post("/saved/table")
    @roles.viewer
    def shown_table() -> Response:
        """The table that a page shows, without the rows of anybody who has withdrawn."""
        sent = _sent_by_page(_Saving)
        people = exporting.people_of_page(study, sent.marks)
        withdrawn = set(participants.withdrawn_keys(study))
        owners = exporting.owners_of(study, sent.links)
        rows = [row for row, owner in zip(sent.rows, owners, strict=True) if owner not in withdrawn]
        record_saving("table", people | {owner for owner in owners if owner and owner not in withdrawn})
        return _attachment("plantar-dash-table.csv", Table(sent.columns, rows).to_csv())

    @server.post("/saved/slides.pdf")
    @roles.viewer
    def allow_printing_slides() -> Response:
        """The browser prints the file, once this has agreed."""
        _, people = talk.checked(study, _sent_by_page(talk.ShownDeck))
        record_saving("PDF of slides", people)
        return Response(status=204)

    @server.post("/saved/slides.pptx")
    @roles.viewer
    def powerpoint() -> Response:
        shown = _sent_by_page(talk.ShownDeck, talk.MOST_BYTES)
        deck, people = talk.checked(study, shown)
        return exported("slides.pptx", talk.powerpoint_file(deck, shown.pictures), people)

    @server.get("/download/audit.csv")
    @roles.admin
    def audit_trail() -> Response:
        return exported("audit.csv", audit_table(study).to_csv())

    @server.get("/vendor/<path:name>")
    @roles.viewer
    def vendor(name: str) -> Response:
        return send_from_directory(bootstrap, name, max_age=86_400)

    @server.put("/upload/<batch>/<int:number>")
    @roles.staff
    def upload(batch: str, number: int) -> Response:
        # The name travels in a header, since proxies log addresses.
        path = unquote(request.headers.get("X-File-Path", "unnamed"))
        uploads.receive(study, batch, number, path, request.stream, request.headers.get("X-File-Problem", ""))
        return Response(status=204)

    @server.delete("/upload/<batch>")
    @roles.staff
    def discard(batch: str) -> Response:
        uploads.discard(study, batch)
        return Response(status=204)

    @server.get("/download/template/<name>")
    @roles.viewer
    def template(name: str) -> Response:
        return _attachment(name, TEMPLATES[name]) if name in TEMPLATES else abort(404)

    @server.get("/download/<int:result_id>/<name>")
    @roles.viewer
    def of_analysis(result_id: int, name: str) -> Response:
        people = members(result_id)
        analysis = analyses.called((results.get(study, None, result_id) or abort(404)).kind)
        opened = analysis.open(study, result_id, request.args)
        content: str | bytes
        if name in ("report.html", "tables.xlsx"):
            content = analysis.export(opened, as_workbook=name == "tables.xlsx")
        elif name == "repeat.py":
            content = analysis.script(opened) or abort(404)
        elif re.fullmatch(r"[a-z]+\.csv", name):
            content = analysis.table(opened, name.removesuffix(".csv")).to_csv()
        else:
            abort(404)
        return exported(f"analysis-{result_id}-{name}", content, people)

    @server.get("/download/participant.html")
    @roles.viewer
    def participant() -> Response:
        member = member_at(study, request.args.get("person", ""))
        analysis_id = request.args.get("analysis", type=int)
        report = html.render(participant_report(study, member, request.args.get("visit"), analysis_id))
        return exported("participant-report.html", report, [member.key])

    @server.get("/download/handout.html")
    @roles.viewer
    def handout() -> Response:
        member = member_at(study, request.args.get("person", ""))
        return exported("footwear-handout.html", fitting.handout(study, member, request.args), [member.key])

    @server.get("/download/release/<any(means,tests):name>.csv")
    @roles.viewer
    def release(name: str) -> Response:
        sets = standing_sets(study)
        number = request.args.get("set", 0, int)
        below = request.args.get("below", RELEASE_BELOW, float)
        if number not in range(len(sets)) or below not in RELEASE_THRESHOLDS:
            abort(404)
        to_table = comparisons.release_table if name == "means" else comparisons.release_tests_table
        analysis = request.args.get("analysis", type=int)
        if analysis is None:
            feet = cohort.select(study, cohort.Selection(sets[number][0]))
        else:
            members(analysis)  # This refuses once one of them has withdrawn.
            feet = cohort_of_analysis(study, load_profiles(study, analysis))
        content = to_table(pressure_release(study, feet, below)).to_csv()
        return exported(f"release-{name}.csv", content, feet.people)

    @server.get('/download/sway/<any("report.html","tables.xlsx"):name>')
    @roles.viewer
    def sway_by_condition(name: str) -> Response:
        content, people = sway_conditions.download(study, request.args, as_workbook=name == "tables.xlsx")
        return exported(f"sway-{name}", content, people)

    @server.get("/download/measures-dictionary.csv")
    @roles.viewer
    def measures_dictionary() -> Response:
        variables = dict.fromkeys([*PER_REGION, *PER_STEP, *study_feet(study).sheet_variables])
        return exported("measures-dictionary.csv", dictionary(list(variables)).to_csv())

    @server.get('/download/<any(measures,"measures-per-step"):name>.<any(csv,xlsx,parquet):ending>')
    @roles.viewer
    def measures(name: str, ending: str) -> Response:
        where = where_in_address(study, request.args.get("where"))
        table = measures_table(study, per_step=name == "measures-per-step", where=where)
        return exported(f"{name}.{ending}", WRITERS[f".{ending}"](table), table.people)

    @server.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        return Response(words_for(error), 400 if isinstance(error, Refused) else 500, mimetype="text/plain")
