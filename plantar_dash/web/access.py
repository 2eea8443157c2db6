"""Who gets in: only a browser that has come through the launch link, and only from the dashboard's own pages."""

import hashlib
import secrets
from collections.abc import Sequence
from urllib.parse import urlencode, urlsplit

from flask import Flask, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Plantar Dash</title><link rel="icon" href="data:,">
<body style="font:17px/1.55 system-ui,sans-serif;color:#1c2b33;background:#f4f6f7;margin:0">
<main style="max-width:34rem;margin:14vh auto;padding:2rem 2.4rem;background:#fff;border-radius:14px">
<p style="color:#0b6575;font-weight:700;margin:0">Plantar Dash</p>
<h1 style="font-size:1.5rem;margin:.3rem 0 1rem">{title}</h1>{body}</main></body></html>"""

_LOCKED = _PAGE.format(
    title="Open the dashboard through its launch link",
    body="<p>The link is printed in the terminal window where Plantar Dash was started. It ends in "
    "<code>?token=…</code> and is new after each start.</p><p>It keeps other users of this computer away from "
    "the study's data.</p>",
)


def protect(server: Flask, token: str, hosts: Sequence[str], script_hashes: Sequence[str]) -> None:
    """Deny by default: the check runs before every route, whoever added it."""
    server.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *hosts]
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    )

    def matches(offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), token.encode())

    def check() -> Response | None:
        # Cookies ignore ports, so two dashboards on one computer need two names.
        cookie = "plantar-dash-" + hashlib.sha256(request.host.encode()).hexdigest()[:8]
        reads = request.method in ("GET", "HEAD")
        if reads and matches(request.args.get("token", "")):
            rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
            response = redirect("/" + request.path.lstrip("/\\") + (f"?{rest}" if rest else ""))
            response.set_cookie(cookie, token, httponly=True, samesite="Lax", secure=request.is_secure)
            return response
        if not matches(request.cookies.get(cookie, "")):
            return Response(_LOCKED, 403, mimetype="text/html")
        if not reads and urlsplit(request.headers.get("Origin", "")).netloc != request.host:
            return Response("This request did not come from the dashboard.", 403, mimetype="text/plain")
        return None

    server.before_request_funcs.setdefault(None, []).insert(0, check)

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @server.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        body = "<p>Go back to the dashboard through the link printed in the terminal window.</p>"
        return Response(_PAGE.format(title=error.name, body=body), error.code, mimetype="text/html")
