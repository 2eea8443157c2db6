"""The frame round every analysis's pages: its form, its job, its states and its downloads.

The address names a job, a stored result or neither. The form shows the settings of whichever that is, and no other
result stands beside it. A bare address is completed once, with the user's own work or the analysis that is in use.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic
from urllib.parse import parse_qsl

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, html

from plantar_dash.contract import Analysis, Opened
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.criteria import Where
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import where_of, with_where
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.pipeline.jobs import cancel
from plantar_dash.pipeline.references import withdrawn_references
from plantar_dash.pipeline.running import Request, Result
from plantar_dash.study import jobs as stored_jobs
from plantar_dash.study import references
from plantar_dash.study import results as stored_results
from plantar_dash.study.jobs import Job
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, manuscript, results, roles, tabs, ui, withdrawn
from plantar_dash.ui.cohort_filter import FilterControl, where_in_form
from plantar_dash.ui.navigation import Query

_MOST_EARLIER = 5


@dataclass(frozen=True)
class Addressed(Generic[Request, Result]):
    """What an address names. `job` is one that is running, has failed or was cancelled."""

    request: Request
    opened: Opened[Request, Result] | None = None
    job: Job | None = None

    @property
    def query(self) -> dict[str, int | None]:
        """How an address names it. Beside a running job, the earlier result stays named, for a cancel to return to."""
        named = {"job": self.job.id if self.job else None}
        if self.opened:
            named["analysis"] = self.opened.stored.id
        return named


class Frame(ABC, Generic[Request, Result]):
    """`action` is on the form's button. `control_ids` are the controls whose values `request_from` takes."""

    analysis: Analysis[Request, Result]
    action: str
    control_ids: Sequence[str]

    @abstractmethod
    def fields(self, study: Study, request: Request) -> list[Any]: ...

    @abstractmethod
    def request_from(self, values: Sequence[Any]) -> Request: ...

    @abstractmethod
    def invitation(self) -> html.Div:
        """In the place of a result, before there is one."""

    def settings_words(self, opened: Opened[Request, Result]) -> str:
        return opened.stored.summary

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        """In the place of the form, in a study without such recordings."""
        return None

    def request_in(self, study: Study, query: Query) -> Request | None:
        """Settings that a link brings for the form. No result stands beside them."""
        return None

    def entry(self, study: Study) -> dict[str, str]:
        """What a bare address comes to. It is never a colleague's analysis, unless that has been put in use."""
        name = self.analysis.name
        found = {}
        in_use = [reference.result for reference in references.in_use(study, name) if reference.result]
        if own := stored_results.own_latest(study, name):
            found["analysis"] = str(own.id)
        elif in_use:
            found["analysis"] = str(in_use[0])
        job = stored_jobs.latest(study, name)
        if job and job.active:
            found["job"] = str(job.id)
        return found

    def completed(self, study: Study, query: Query) -> dict[str, str]:
        if "analysis" in query or "job" in query or self.request_in(study, query):
            return dict(query)
        return {**self.entry(study), **query}

    def addressed(self, study: Study, query: Query) -> Addressed[Request, Result]:
        """`query` has been `completed`."""
        view = {name: value for name, value in query.items() if name not in ("analysis", "job")}
        result_id = controls.whole_number(query, "analysis")
        job = stored_jobs.own(study, controls.whole_number(query, "job"))
        if job and job.kind != self.analysis.name:
            job = None
        if job and job.result:
            result_id = job.result
            job = None
        if job and (job.state != "cancelled" or result_id is None):
            return Addressed(from_json(job.request, self.analysis.request_type), job=job)
        if result_id is None:
            return Addressed(self.request_in(study, query) or self.analysis.request_type())
        opened = self.analysis.open(study, result_id, view)
        return Addressed(opened.request, opened, job)

    def opened_at(self, study: Study, query: Query) -> Opened[Request, Result] | None:
        return self.addressed(study, self.completed(study, query)).opened

    def run_button(self) -> dbc.Button:
        return dbc.Button(self.action, id=f"run-{self.analysis.name}")

    @property
    def _filter(self) -> FilterControl | None:
        takes_filter = where_of(self.analysis.request_type()) is not None
        return FilterControl(self.analysis.name) if takes_filter else None

    def _taken(self, study: Study, request: Request) -> list[Entry]:
        return self.analysis.select(study, request).cohort.entries

    def filter_field(self, study: Study, request: Request) -> html.Div | None:
        """A form of its own must place this, as well as its `fields`."""
        if self._filter is None:
            return None
        return self._filter.field(study, where_of(request) or (), lambda: self._taken(study, request))

    def form(self, study: Study, shown: Addressed[Request, Result]) -> Any:
        """Folded away beside a result, behind the words that describe it."""
        summary = html.Summary("Settings")
        if shown.opened:
            words = html.Span(self.settings_words(shown.opened), className="caption ms-2")
            summary = html.Summary(["Change the analysis", words])
        toolbar = html.Div(
            [
                *self.fields(study, shown.request),
                self.filter_field(study, shown.request),
                html.Div(self.run_button(), className="field"),
            ],
            className="toolbar",
        )
        return html.Details([summary, toolbar], open=not shown.opened, className="panel fold")

    def arranged(
        self, shown: Addressed[Request, Result], form: Any, status: list[Any], content: list[Any]
    ) -> list[Any]:
        """The finding, which a result's content starts with, beside the downloads; then the form and the rest."""
        if shown.opened is None:
            return [form, *status, *content]
        finding, *rest = content
        return [*status, ui.takeaway(results.downloads(shown.opened)), finding, form, *rest]

    def button(self, words: str, request: Request, path: str, *, primary: bool = False) -> dbc.Button:
        """For any page: runs this request, and shows it at `path`."""
        look: dict[str, Any] = {} if primary else {"size": "sm", "outline": True, "color": "secondary"}
        button_id = {"run": self.analysis.name, "request": to_json(request).encode().hex(), "path": path, "as": words}
        return dbc.Button([words, " ", ui.icon("arrow-right")], id=button_id, className="text-nowrap", **look)

    def _earlier(self, study: Study, path: str) -> html.Section | None:
        links = []
        for stored in stored_results.listed(study, self.analysis.name)[:_MOST_EARLIER]:
            words = f"{stored.title}: {stored.summary} ({ui.moment(stored.run_at)})"
            links.append(html.Li(ui.link(words, ui.address(path, analysis=stored.id))))
        return ui.card("Earlier analyses", html.Ul(links, className="mb-0")) if links else None

    def _status(self, study: Study, path: str, shown: Addressed[Request, Result]) -> list[Any]:
        status: list[Any] = [withdrawn.notices(study, self.analysis.name)]
        if shown.job:
            status.append(jobs.in_address(shown.job, has_earlier_result=shown.opened is not None))
        if shown.opened:
            again = self.button("Run it again", shown.request, path)
            status.append(results.out_of_date(self.analysis, shown.opened, again))
            if where := where_of(shown.request):
                words: list[Any] = [ui.icon("funnel"), html.B(" Filtered: "), where_words(study, where)]
                status.append(html.P(words, className="filtered"))
        return status

    def page(
        self,
        study: Study,
        query: Query,
        path: str,
        content: Callable[[Opened[Request, Result]], list[Any]],
        *,
        tools: Callable[[Opened[Request, Result]], Any] | None = None,
        kept: Sequence[str] = (),
    ) -> list[Any]:
        """One view of the analysis. `tools` stand beside the tabs, whose links keep the view's settings in `kept`."""
        query = self.completed(study, query)
        shown = self.addressed(study, query)
        instead_of_form = self.nothing_to_analyse(study)
        if instead_of_form and not shown.opened:
            return tabs.page(path, instead_of_form)
        body: list[Any] = []
        if shown.opened:
            body = [*content(shown.opened), manuscript.bar(self.analysis, shown.opened)]
        elif not (shown.job and shown.job.active):
            # Where what was saved is withdrawn, its notice says what to do.
            is_withdrawn = bool(withdrawn_references(study, self.analysis.name))
            body = [None if is_withdrawn else self.invitation(), self._earlier(study, path)]
        form = None if instead_of_form else self.form(study, shown)
        named: dict[str, Any] = query | shown.query
        in_tabs: dict[str, Any] = {name: named.get(name) for name in ("analysis", "job", *kept)}
        return tabs.page(
            path,
            *self.arranged(shown, form, self._status(study, path, shown), body),
            addresses.pinned(path, **named),
            synthetic=shown.opened is not None and self.analysis.is_synthetic(shown.opened),
            middle=tools(shown.opened) if tools and shown.opened else None,
            **in_tabs,
        )

    def _start(self, study: Study, request: Request, view: dict[str, Any]) -> dict[str, int | None]:
        """How the address names the answer. The job that the page was following is overtaken, and so cancelled."""
        result_id = running.run_if_quick(study, self.analysis, request)
        job_id = None if result_id else jobs.launch(study, self.analysis.name, request)
        query = dict(parse_qsl(view["search"].lstrip("?")))
        followed = stored_jobs.own(study, controls.whole_number(query, "job"))
        if followed and followed.id != job_id:
            cancel(study, followed.id)
        return {"analysis": result_id, "job": None} if result_id else {"job": job_id}

    def register_form(self, app: Dash, study: Study) -> None:
        values = [State(control_id, "value") for control_id in self.control_ids]
        rows = self._filter.states if self._filter else []

        def asked(where: Where, chosen: Sequence[Any]) -> Request:
            return with_where(self.request_from(chosen), where)

        if self._filter:
            self._filter.register(app, study, lambda *form: self._taken(study, asked(*form)), self.control_ids)

        @app.callback(
            Input(f"run-{self.analysis.name}", "n_clicks"),
            State("view", "data"),
            *values,
            *rows,
            prevent_initial_call=True,
        )
        @roles.viewer
        def run(_clicks: int, view: dict[str, Any], *chosen: Any) -> None:
            where = where_in_form(study, *chosen[len(values) :]) if rows else ()
            addresses.advance(**self._start(study, asked(where, chosen[: len(values)]), view))

    def register(self, app: Dash, study: Study) -> None:
        self.register_form(app, study)
        buttons = {"run": self.analysis.name, "request": ALL, "path": ALL, "as": ALL}

        @app.callback(Input(buttons, "n_clicks"), State("view", "data"), prevent_initial_call=True)
        @roles.viewer
        def run_request(_clicks: list[int | None], view: dict[str, Any]) -> None:
            if button := ui.clicked():
                request = from_json(bytes.fromhex(button["request"]).decode(), self.analysis.request_type)
                named = self._start(study, request, view)
                if button["path"] == view["path"]:
                    addresses.advance(**named)
                else:
                    addresses.navigate(button["path"], **named)
