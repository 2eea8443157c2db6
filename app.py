"""`python app.py` serves the dashboard and takes the options of `plantar-dash`. `app:server` is for WSGI servers."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Built on first use: job processes import this file too, and must not each start a dashboard.
    if name != "server":
        raise AttributeError(name)
    from plantar_dash.web.serving import wsgi_application

    return globals().setdefault("server", wsgi_application())


if __name__ == "__main__":
    from plantar_dash.cli import main

    raise SystemExit(main())
