"""Starting the dashboard: which study, which address, and the launch link."""

import html
import importlib
import logging
import os
import secrets
import select
import socket
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

import waitress
from flask import Flask

from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.readers.limits import MAX_FILE_BYTES
from plantar_dash.study import accounts
from plantar_dash.study.store import Study
from plantar_dash.web.app import create_app
from plantar_dash.web.default_folders import advice_to_move, default_folder
from plantar_dash.web.demo_study import open_demo
from plantar_dash.web.readying import get_ready

_USUAL_PORT = 8050
_WARM_UP_AFTER_S = 2
# A browser holds six connections open, so waitress's usual 100 would serve only sixteen people.
_CAPACITY = {"threads": 8, "connection_limit": 400, "asyncore_use_poll": hasattr(select, "poll")}
_EVERY_ADDRESS = ("0.0.0.0", "::")


def chosen_study(folder: Path | None, *, demo: bool = False, progress: Progress = silent) -> Study:
    if demo:
        return open_demo(default_folder("demo"), progress)
    return open_study(folder or Path(os.environ.get("PLANTAR_DASH_STUDY") or default_folder("study")), create=True)


def _application(study: Study, hosts: list[str]) -> tuple[Flask, str]:
    # Plotly uses these for every reply as soon as they are in `sys.modules`, even while another thread loads them.
    for name in ("pandas", "PIL.Image"):
        importlib.import_module(name)
    token = os.environ.get("PLANTAR_DASH_TOKEN") or secrets.token_urlsafe(32)
    app = create_app(study, token, [*hosts, *os.environ.get("PLANTAR_DASH_HOSTS", "").replace(",", " ").split()])
    tempfile.tempdir = str(study.temporary)  # Servers spool large uploads here, and they are patient data.
    return app.server, token


def _opening(study: Study, token: str) -> str:
    return "login" if accounts.exist(study) else f"?token={token}"


def wsgi_application() -> Flask:
    """For another WSGI server. It needs the token or a login like any other start."""
    server, token = _application(study := chosen_study(None), [])
    print(f"Open the dashboard at this server's address, followed by /{_opening(study, token)}", flush=True)
    return server


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise Refused(f"Cannot listen on {host}, port {port} ({error.strerror}). Choose another.") from None


def _open_browser(study: Study, link: str) -> None:
    """Through a private file, since other users can read a command line and so would see the token."""
    page = study.temporary / "open-dashboard.html"
    with study.atomic_file(page) as stream:
        stream.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">'.encode())
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def listening_server(study: Study, host: str, port: int | None, proxy: str | None = None) -> tuple[Any, str]:
    """A waitress server that is ready to run, and its launch link."""
    listener = _listen(host, port)
    # Werkzeug's list of trusted hosts cannot hold an IPv6 address, so such a server goes by a name.
    name = "localhost" if host in (*_EVERY_ADDRESS, "::1") else socket.gethostname() if ":" in host else host
    application, token = _application(study, [name, *([socket.gethostname()] if host in _EVERY_ADDRESS else [])])
    behind = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"} if proxy else {}
    server = waitress.create_server(
        application, sockets=[listener], max_request_body_size=MAX_FILE_BYTES + 1, **_CAPACITY, **behind
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns at every burst of requests.
    return server, f"http://{name}:{listener.getsockname()[1]}/{_opening(study, token)}"


def serve(study: Study, host: str, port: int | None, proxy: str | None, *, open_browser: bool) -> None:
    server, link = listening_server(study, host, port, proxy)
    print(f"Plantar Dash is serving the study in {study.folder}")
    if advice := advice_to_move(study.folder):
        print(advice)
    print(f"Open: {link}\nStop it with Ctrl+C.", flush=True)
    readying = threading.Timer(_WARM_UP_AFTER_S, get_ready, [study])
    readying.daemon = True
    readying.start()
    if open_browser:
        _open_browser(study, link)
    server.run()
