"""Plain HTTP routes: uploads, downloads and the vendored style sheets."""

import mimetypes
from collections.abc import Callable, Container, Iterable
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from flask import Flask, abort, request, send_from_directory
from werkzeug import Response

from plantar_dash.analysis.profiles.settings import RELEASE_BELOW, RELEASE_THRESHOLDS
from plantar_dash.demo.files import TEMPLATES
from plantar_dash.model.errors import Refused
from plantar_dash.report import comparisons, documents, exports, html, tables
from plantar_dash.report.audit import audit_table
from plantar_dash.report.workbook import workbook
from plantar_dash.study import audit, results
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.workflows import uploads
from plantar_dash.workflows.comparisons import GROUPS, METHODS, GroupComparison, MethodComparison
from plantar_dash.workflows.profiles import load_profiles
from plantar_dash.workflows.progress import words_for
from plantar_dash.workflows.references import rests_on_withdrawn
from plantar_dash.workflows.release import pressure_release, standing_sets
from plantar_dash.workflows.roster import member_at, roster

STYLE_SHEETS = ["/vendor/bootstrap.min.css", "/vendor/font/bootstrap-icons.min.css"]

_TABLES: dict[str, Callable[[Study, int], tables.Table]] = {
    "summary": lambda study, result_id: tables.summary_table(load_profiles(study, result_id)),
    "members": lambda study, result_id: tables.members_table(load_profiles(study, result_id)),
    METHODS: lambda study, n: comparisons.methods_table(results.load(study, METHODS, n, MethodComparison)),
    GROUPS: lambda study, n: comparisons.groups_table(results.load(study, GROUPS, n, GroupComparison)),
}


def _attachment(name: str, content: str | bytes) -> Response:
    """Names are our own, and never hold a participant's ID."""
    return Response(
        content,
        mimetype=mimetypes.guess_type(name)[0],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def add_routes(server: Flask, study: Study, pages: Container[str]) -> None:
    package = find_spec("flask_bootstrap")
    bootstrap = Path(str(package and package.origin)).parent / "static" / "bootstrap5" / "css"

    def exported(name: str, content: str | bytes, participants: Iterable[str] = ()) -> Response:
        audit.record(study, "export", f"Downloaded {name}", participants)
        return _attachment(name, content)

    def members(result_id: int) -> list[str]:
        if rests_on_withdrawn(study, result_id):
            raise Refused("Somebody in this analysis has withdrawn. Run it again without them, then download that.")
        return results.people_in(study, result_id)

    @server.get("/health")
    @roles.anyone
    def health() -> Response:
        study.rows("SELECT 1 FROM facts")
        return Response("ok", mimetype="text/plain")

    @server.post("/saved/<any(table,figure):what>")
    @roles.viewer
    def saved_in_the_browser(what: str) -> Response:
        """Tables and figures are saved without the server, which only hears of it."""
        page = urlsplit(request.referrer or "")
        handle = dict(parse_qsl(page.query)).get("person")
        whose = [member.key for member in roster(study) if member.handle == handle] if handle else []
        audit.record(study, "export", f"Saved a {what} from {page.path if page.path in pages else 'a page'}", whose)
        return Response(status=204)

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

    @server.get("/download/<int:result_id>/<name>.csv")
    @roles.viewer
    def table(result_id: int, name: str) -> Response:
        if name not in _TABLES:
            abort(404)
        people = members(result_id)
        return exported(f"analysis-{result_id}-{name}.csv", _TABLES[name](study, result_id).to_csv(), people)

    @server.get("/download/<int:result_id>/<any('report.html','tables.xlsx'):name>")
    @roles.viewer
    def whole_analysis(result_id: int, name: str) -> Response:
        stored, is_report = results.get(study, None, result_id) or abort(404), name == "report.html"
        people = members(result_id)
        content: str | bytes
        if stored.kind in exports.COMPANIONS:
            result = results.load(study, stored.kind, result_id, exports.companion(stored.kind).RESULT)
            content = exports.export(stored.kind, result, request.args, as_workbook=not is_report)
        elif is_report:
            content = html.render(documents.study_report(study, stored, load_profiles(study, result_id)))
        else:
            content = workbook(documents.all_tables(study, stored, load_profiles(study, result_id)))
        return exported(f"analysis-{result_id}-{name}", content, people)

    @server.get("/download/participant.html")
    @roles.viewer
    def participant() -> Response:
        member = member_at(study, request.args.get("person", ""))
        chosen = (request.args.get(name, type=int) for name in ("visit", "analysis"))
        report = html.render(documents.participant_report(study, member, *chosen))
        return exported("participant-report.html", report, [member.key])

    @server.get("/download/release/<any(means,tests):name>.csv")
    @roles.viewer
    def release(name: str) -> Response:
        sets, number = standing_sets(study), request.args.get("set", 0, int)
        below = request.args.get("below", RELEASE_BELOW, float)
        if number not in range(len(sets)) or below not in RELEASE_THRESHOLDS:
            abort(404)
        to_table = comparisons.release_table if name == "means" else comparisons.release_tests_table
        return exported(f"release-{name}.csv", to_table(pressure_release(study, sets[number][0], below)).to_csv())

    @server.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        return Response(words_for(error), 400 if isinstance(error, Refused) else 500, mimetype="text/plain")
