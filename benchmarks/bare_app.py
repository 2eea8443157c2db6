"""A Dash app with nothing in it but ready-made figures: the least that painting them can cost."""

import json
import sys
from pathlib import Path
from typing import Any

import waitress
from dash import Dash, Input, Output, dcc, html

if __name__ == "__main__":
    pages = json.loads(Path(sys.argv[1]).read_text())
    app = Dash()
    links = [dcc.Link(path, href=path, style={"margin": 4}) for path in ("/blank", *pages)]
    app.layout = html.Div([dcc.Location("url"), html.Aside(links), html.Main(id="page")])

    @app.callback(Output("page", "children"), Input("url", "pathname"))
    def show(path: str) -> Any:
        graphs = [dcc.Graph(figure=figure, style={"width": width}) for figure, width in pages.get(path, [])]
        return html.Div([html.H1(path), *graphs], key=path, style={"display": "flex", "flexWrap": "wrap"})

    server = waitress.create_server(app.server, host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
