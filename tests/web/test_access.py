import io
import re
from urllib.parse import quote

import pytest

from plantar_dash.web.app import create_app

ORIGIN = {"Origin": "http://localhost"}


@pytest.fixture
def app(demo):
    return create_app(demo, "secret")


@pytest.fixture
def client(app):
    client = app.server.test_client()
    client.get("/?token=secret")
    return client


def test_every_route_needs_the_token(app):
    stranger = app.server.test_client()
    for rule in (rule for rule in app.server.url_map.iter_rules() if rule.rule not in ("/login", "/logout", "/health")):
        for method in rule.methods:
            reply = stranger.open(re.sub(r"<[^>]+>", "1", rule.rule) + "?token=wrong", method=method, headers=ORIGIN)
            assert reply.status_code == 403, (method, rule.rule)
    assert "printed in the terminal" in stranger.get("/").text


def test_the_link_sets_a_private_cookie_and_drops_the_token_from_the_address(app):
    reply = app.server.test_client().get("/profiles?token=secret&analysis=1")
    assert reply.location == "/profiles?analysis=1"
    assert "HttpOnly" in reply.headers["Set-Cookie"]


def test_another_host_name_is_refused_even_with_the_token(app):
    assert app.server.test_client().get("/?token=secret", headers={"Host": "elsewhere.example"}).status_code == 400


@pytest.mark.parametrize(
    ("origin", "status"), [("http://localhost", 204), ("http://localhost:9", 403), ("null", 403), ("", 403)]
)
def test_a_change_must_come_from_the_dashboard_s_own_pages(client, origin, status):
    assert client.put(f"/upload/{'a' * 32}/0", data=b"x", headers={"Origin": origin}).status_code == status


def test_an_upload_s_name_is_never_a_path(client, demo):
    client.put(f"/upload/{'a' * 32}/0", data=io.BytesIO(b"x"), headers=ORIGIN | {"X-File-Path": quote("../../x.csv")})
    assert sorted(path.name for path in demo.temporary.glob("*/*")) == ["0", "0.name"]
    assert client.put("/upload/../0", headers=ORIGIN).status_code >= 400


def test_pages_may_load_nothing_from_elsewhere_and_are_not_cached(client):
    reply = client.get("/")
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert "unsafe-eval" not in reply.headers["Content-Security-Policy"]
    assert client.get("/download/1/members.csv").headers["Cache-Control"] == "no-store"
