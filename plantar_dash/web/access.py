"""Who gets in: an account's session or, in a study without accounts, a browser that came through the launch link."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode, urlsplit

from dash import Dash
from flask import Flask, g, redirect, render_template_string, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from plantar_dash.model.actor import ACTOR, LAUNCH_LINK, Actor
from plantar_dash.model.errors import Refused
from plantar_dash.study import accounts, sessions
from plantar_dash.study.store import Study
from plantar_dash.ui import roles

LOOPBACK_NAMES = ("localhost", "127.0.0.1")
_CALLBACKS = "/_dash-update-component"
_MOST_LOGIN_BYTES = 10_000
_MOST_CALLBACK_BYTES = 20_000_000
_LOCKED = (
    "The link is printed in the terminal window where Plantar Dash was started. It is new after each start.",
    "It keeps other users of this computer away from the study's data.",
)
_UNENCRYPTED = (
    "At this address, your password and the study's data would cross the network unencrypted.",
    "Whoever runs the server must put it behind a TLS proxy, and name that proxy with --proxy.",
)


def _gate(status: int | None, title: str, *paragraphs: str, login: bool = False) -> Response:
    template = files(__package__).joinpath("gate.html").read_text(encoding="utf-8")
    page = render_template_string(template, title=title, paragraphs=paragraphs, login=login)
    return Response(page, status, mimetype="text/html")


def _cookie_name() -> str:
    """Cookies ignore ports, so two dashboards on one computer need two names."""
    return "plantar-dash-" + hashlib.sha256(request.host.encode()).hexdigest()[:8]


def _admitted(secret: str, address: str) -> Response:
    """Only an address on this server is followed."""
    response = redirect(address if re.fullmatch(r"/(\w[\w/.-]*)?(\?[\w%&=+.~-]*)?", address, re.ASCII) else "/")
    response.set_cookie(_cookie_name(), secret, httponly=True, samesite="Lax", secure=request.is_secure)
    return response


def _this_address() -> str:
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    return request.path + (f"?{rest}" if rest else "")


def _add_login(server: Flask, study: Study) -> None:
    @server.route("/login", methods=["GET", "POST"])
    @roles.anyone
    def login() -> Response:
        if not accounts.exist(study):
            return redirect("/")
        if not request.is_secure and urlsplit(request.host_url).hostname not in LOOPBACK_NAMES:
            return _gate(403, "Open the dashboard with https://", *_UNENCRYPTED)
        if request.method != "POST":
            return _gate(200, "Log in", login=True)
        request.max_content_length = _MOST_LOGIN_BYTES
        typed = request.form.get("name", ""), request.form.get("password", "")
        try:
            return _admitted(sessions.log_in(study, *typed, request.remote_addr or ""), request.args.get("next", "/"))
        except Refused as refusal:
            return _gate(429 if isinstance(refusal, sessions.TooManyTries) else 401, "Log in", str(refusal), login=True)

    @server.post("/logout")
    @roles.anyone  # The session may have ended already.
    def logout() -> Response:
        sessions.log_out(study, request.cookies.get(_cookie_name(), ""))
        response = redirect("/login")
        response.delete_cookie(_cookie_name())
        return response


def _least_role(app: Dash, dash_endpoints: set[str]) -> Any:
    """Of this request's callback or route; None where nobody has said."""
    if request.path == _CALLBACKS and request.method == "POST":
        request.max_content_length = _MOST_CALLBACK_BYTES
        body = request.get_json(silent=True)
        output = body.get("output") if isinstance(body, dict) else None
        return roles.needed_by(app.callback_map.get(output, {}).get("callback")) if isinstance(output, str) else None
    if request.endpoint is None or request.endpoint in dash_endpoints:  # The shell and its scripts, or an error page.
        return "viewer"
    return roles.needed_by(app.server.view_functions[request.endpoint])


def protect(app: Dash, study: Study, token: str, hosts: Sequence[str], dash_endpoints: set[str]) -> None:
    """Deny by default: the check runs before every route, whoever added it."""
    server = app.server
    server.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *hosts]
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    )
    _add_login(server, study)

    def is_token(offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), token.encode())

    def identify(reads: bool) -> Actor | Response:
        secret = request.cookies.get(_cookie_name(), "")
        if not accounts.exist(study):
            if reads and is_token(request.args.get("token", "")):
                return _admitted(token, _this_address())
            return (
                LAUNCH_LINK if is_token(secret) else _gate(403, "Open the dashboard through its launch link", *_LOCKED)
            )
        if actor := sessions.actor_of(study, secret):
            return actor
        if reads and "text/html" in request.headers.get("Accept", ""):
            return redirect("/login?" + urlencode({"next": _this_address()}))
        return Response("Log in first.", 401, mimetype="text/plain")

    def check() -> Response | None:
        g.actor_before = ACTOR.set(Actor("(unknown)", "viewer"))
        if request.routing_exception and request.routing_exception.code == 400:
            raise request.routing_exception  # A host name that is not trusted.
        reads = request.method in ("GET", "HEAD")
        if roles.needed_by(server.view_functions.get(request.endpoint or "")) != roles.ANYONE:
            if isinstance(actor := identify(reads), Response):
                return actor
            ACTOR.set(actor)
            if not (role := _least_role(app, dash_endpoints)) or not roles.has(role):
                return Response(roles.refusal(role) if role else "Nobody may do this.", 403, mimetype="text/plain")
        if not reads and urlsplit(request.headers.get("Origin", "")).netloc != request.host:
            return Response("This request did not come from the dashboard.", 403, mimetype="text/plain")
        return None

    server.before_request_funcs.setdefault(None, []).insert(0, check)

    @server.teardown_request
    def forget_actor(_error: BaseException | None) -> None:
        if before := g.pop("actor_before", None):  # Threads are reused.
            ACTOR.reset(before)

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @server.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        return _gate(error.code, error.name)
