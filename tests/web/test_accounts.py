import inspect
import io
import json
import re
import sys

import pytest
from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import correcting, running
from plantar_dash.study import accounts, audit, recordings, sessions
from plantar_dash.ui import roles
from plantar_dash.web.app import create_app
from tests.builders import recording
from tests.web.test_browser import go_to, upload

ORIGIN, PASSWORD = {"Origin": "http://localhost"}, "correct horse"
PUBLIC = {"/login", "/logout", "/health"}
# What staff and admins may change. A viewer's every callback is run below, and must leave all of this as it was.
SOURCE_TABLES = (
    *("recordings", "files", "participants", "trials", "edits", "corrections", "notes"),
    *("outcomes", "answers", "erased", "accounts"),
)
CHANGING = re.compile(
    r"correcting\.(?!require|version)|erasure\.erase|notes\.(add|delete)|ImportRequest|accounts\.|outcomes\.(dis|for)"
    r"|deleting\.(delete|undo)"
)


@pytest.fixture
def staffed(study, add):
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)})
    for role in ("admin", "staff", "viewer"):
        accounts.add(study, role, role, PASSWORD)
    return study


@pytest.fixture
def app(staffed):
    return create_app(staffed, "secret")


def log_in(app, name, password=PASSWORD, query=""):
    client = app.server.test_client()
    return client, client.post(f"/login{query}", data={"name": name, "password": password}, headers=ORIGIN)


def callbacks(app):
    return {output: entry["callback"] for output, entry in app.callback_map.items() if "callback" in entry}


def call(client, output):
    return client.post("/_dash-update-component", json={"output": output, "inputs": []}, headers=ORIGIN)


def test_every_route_and_callback_is_refused_without_a_login_even_with_the_token(app):
    stranger = app.server.test_client()
    for rule in (rule for rule in app.server.url_map.iter_rules() if rule.rule not in PUBLIC):
        for method in rule.methods:
            reply = stranger.open(re.sub(r"<[^>]+>", "1", rule.rule) + "?token=secret", method=method, headers=ORIGIN)
            assert reply.status_code == 401, (method, rule.rule)
    assert len(callbacks(app)) > 60
    assert {call(stranger, output).status_code for output in app.callback_map} == {401}
    assert (stranger.get("/health").text, stranger.get("/login").status_code) == ("ok", 200)
    assert stranger.get("/profiles?analysis=1", headers={"Accept": "text/html"}).location.startswith("/login?next=")


def test_every_callback_has_a_role_and_each_change_is_refused_below_it(app, staffed):
    clients = {role: log_in(app, role)[0] for role in ("viewer", "staff")}
    before = [staffed.rows(f"SELECT * FROM {table}") for table in SOURCE_TABLES]
    for output, function in callbacks(app).items():
        needed, source = roles.needed_by(function), inspect.getsource(function)
        assert needed in ("viewer", "staff", "admin"), source
        # Anybody may change their own password.
        assert needed != "viewer" or not CHANGING.search(source) or "sessions.verify" in source, source
        assert (call(clients["viewer"], output).status_code == 403) == (needed != "viewer"), source
        assert (call(clients["staff"], output).status_code == 403) == (needed == "admin"), source
        assert needed == "admin" or "erasure.erase" not in source
    assert [staffed.rows(f"SELECT * FROM {table}") for table in SOURCE_TABLES] == before


def test_routes_check_the_role_and_an_unmarked_one_is_closed(app):
    app.server.add_url_rule("/forgotten", view_func=lambda: "patient data")
    viewer, staff, admin = (log_in(app, role)[0] for role in ("viewer", "staff", "admin"))
    writing = [rule for rule in app.server.url_map.iter_rules() if rule.methods & {"PUT", "DELETE", "PATCH"}]
    for rule in writing:
        path, method = (
            rule.rule.replace("<batch>", "a" * 32).replace("<int:number>", "0"),
            min(rule.methods - {"OPTIONS"}),
        )
        assert [one.open(path, method=method, headers=ORIGIN).status_code for one in (viewer, staff)] == [403, 204]
    assert len(writing) == 2
    assert [one.get("/download/audit.csv").status_code for one in (staff, admin)] == [403, 200]
    assert (admin.get("/forgotten").status_code, call(admin, "unknown.children").status_code) == (403, 403)


@pytest.mark.parametrize("ending", ["logout", "removal", "password", "idle", "old"])
def test_a_session_ends(app, staffed, ending):
    client, reply = log_in(app, " Staff ")
    cookie = reply.headers["Set-Cookie"].partition(";")[0]
    assert client.get("/_dash-layout").status_code == 200
    if ending == "logout":
        client.post("/logout", headers=ORIGIN)
    elif ending == "removal":
        accounts.remove(staffed, "staff")
    elif ending == "password":
        accounts.set_password(staffed, "staff", "another password")
    else:
        column, age_s = ("seen_s", sessions.IDLE_S) if ending == "idle" else ("started_s", sessions.LONGEST_S)
        staffed.write(f"UPDATE sessions SET {column} = {column} - ?", age_s + 1)
    assert app.server.test_client(use_cookies=False).get("/_dash-layout", headers={"Cookie": cookie}).status_code == 401


def test_wrong_passwords_are_slowed_and_not_kept(app, staffed):
    assert [log_in(app, "staff", "wrong")[1].status_code for _ in range(4)] == [401, 401, 401, 429]
    assert (log_in(app, "staff")[1].status_code, log_in(app, "viewer")[1].status_code) == (429, 302)
    staffed.write("UPDATE login_tries SET last_s = last_s - 3")
    assert log_in(app, "staff")[1].status_code == 302
    log_in(app, PASSWORD, "typed in the wrong field")
    assert PASSWORD not in "\n".join(staffed.db.iterdump())


@pytest.mark.parametrize(("wanted", "followed"), [("/gait%3Fanalysis%3D2", "/gait?analysis=2"), ("//a.example", "/")])
def test_a_login_leads_only_to_this_server(app, wanted, followed):
    assert log_in(app, "staff", query=f"?next={wanted}")[1].location == followed


def test_the_user_command(study, command, monkeypatch):
    def user(*arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{PASSWORD}\n".encode())))
        return command("user", *arguments, "--study", study.folder)[1]

    user("add", "Ward.Admin")
    assert user("add", "b")["users"] == [{"name": "b", "role": "viewer"}, {"name": "ward.admin", "role": "admin"}]
    assert "already" in user("add", "B")["error"]
    assert "only admin" in user("remove", "ward.admin")["error"]
    assert user("role", "b", "--role", "staff")["users"][0]["role"] == "staff"
    assert "error" not in user("password", "b")
    assert [one["name"] for one in user("remove", "b")["users"]] == ["ward.admin"]
    assert (accounts.matches(study, "ward.admin", PASSWORD), accounts.matches(study, "b", PASSWORD)) == (True, False)


def test_only_an_empty_folder_becomes_a_study_and_its_first_account_is_an_admin(tmp_path, command, monkeypatch):
    def add_user(folder, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{PASSWORD}\n".encode())))
        return command("user", "add", "ward", "--study", folder, *options)[1]

    folder = tmp_path / "study"
    assert "no study" in add_user(folder)["error"]
    assert not folder.exists()
    folder.mkdir()
    assert "no study" in add_user(tmp_path)["error"]
    assert list(tmp_path.iterdir()) == [folder]
    assert "must be an admin" in add_user(folder, "--role", "staff")["error"]
    assert add_user(folder)["users"] == [{"name": "ward", "role": "admin"}]


@pytest.fixture
def browser_as(staffed, served, visit):
    link = served(staffed)

    def logged_in(name):
        page = visit(link)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        expect(page.locator("h1")).to_have_text("Overview")
        return page

    return logged_in


def test_two_people_neither_overwrite_nor_cross_each_other(browser_as, staffed):
    staff, admin = browser_as("staff"), browser_as("admin")
    for page, session in ((staff, "7"), (admin, "8")):
        page.goto("/preprocessing/correct?recording=1")
        page.fill("#correct-session", session)
    staff.get_by_role("button", name="Save corrections").click()
    expect(staff.get_by_text("session from 1 to 7")).to_be_visible()
    admin.get_by_role("button", name="Save corrections").click()
    expect(admin.get_by_text("Somebody has changed this")).to_be_visible()
    assert recordings.entry(staffed, 1).label.session == "7"

    for page, k in ((staff, "2"), (admin, "3")):
        go_to(page, "Clustering")
        expect(page.locator("#k")).to_have_value("automatic")
        page.select_option("#k", k)
        page.get_by_role("button", name="Find profiles").click()
        expect(page.get_by_text(f"k = {k}")).to_be_attached()
    go_to(staff, "Profiles")
    expect(staff.locator(".profile-card")).to_have_count(2)

    go_to(staff, "Upload")
    upload(staff, {"P9_1_L.csv": recording(9)})
    expect(staff.get_by_text("1 file: 1 imported")).to_be_visible()
    with staff.expect_download():
        staff.get_by_role("button", name="CSV").first.click()
    go_to(admin, "Upload")
    expect(admin.get_by_text("1 file: 1 imported")).to_have_count(0)
    go_to(admin, "Admin")
    for words in ("Changed session of recording 1", "1 file: 1 imported", "Saved a table from /upload"):
        expect(admin.get_by_role("row").filter(has_text=words)).to_contain_text("staff")
    assert json.dumps([line.words for line in audit.lines(staffed)]).count("Logged in") == 2


def test_a_colleague_s_held_file_is_named_as_theirs_and_answered_in_their_report(browser_as):
    staff, admin = browser_as("staff"), browser_as("admin")
    for page, files in ((admin, {"P8_1_L.csv": recording(8)}), (staff, {"P1_1_L.csv": recording(9)})):
        go_to(page, "Upload")
        upload(page, files)
        expect(page.get_by_text("Last upload, 1 file")).to_be_visible()
    expect(staff.get_by_text("Waiting for your answer")).to_be_visible()
    go_to(admin, "Overview")
    expect(admin.get_by_text("1 file waiting for an answer, uploaded by staff.")).to_be_visible()
    go_to(admin, "Upload")
    expect(admin.get_by_role("note").filter(has_text="P1_1_L.csv")).to_contain_text("uploaded by staff")
    expect(admin.get_by_text("your answer")).to_have_count(0)
    admin.get_by_role("button", name="Keep both").click()
    expect(admin.locator("#answered")).to_contain_text("Uploaded by staff.")
    expect(admin.locator("#outcomes")).to_contain_text("P8_1_L.csv")
    staff.reload()
    expect(staff.get_by_text("1 file: 1 imported")).to_be_visible()
    expect(staff.locator("#outcomes")).to_contain_text("Answered by admin.")


def test_the_audit_trail_is_searched_by_person_beyond_its_first_page(browser_as, staffed, add):
    add({f"{name}_1_L.csv": recording(20 + n) for n, name in enumerate(("A1", "A2", "A3", "P01", "P01A"))})
    audit.record(staffed, "note", "A note on the other one", ["p01a"])
    with staffed.transaction():
        for _ in range(510):
            audit.record(staffed, "login", "Logged in")
    page = browser_as("admin")
    go_to(page, "Admin")
    page.locator("#audit-person").click()
    page.keyboard.type("P01")
    page.get_by_role("option", name="P01", exact=True).click()
    expect(page.get_by_text("Lines about P01,")).to_be_visible()
    expect(page.locator("#audit .ag-row")).to_have_count(1)
    expect(page.locator("#audit .ag-row")).to_contain_text("P01, A1, A2 and 2 more")
    assert "p01" not in page.url.lower()


def test_a_role_is_not_set_in_a_way_that_drops_a_typed_password(browser_as, staffed):
    page = browser_as("admin")
    page.goto("/admin/accounts")
    page.fill("#account-name", "staff")
    page.fill("#account-password", "another password")
    page.get_by_role("button", name="Set its role").click()
    expect(page.locator("#problem")).to_contain_text("would not save the password")
    assert accounts.require(staffed, "staff").role == "staff"


def test_logging_out_of_an_ended_session_leads_to_the_login(browser_as, staffed):
    page = browser_as("staff")
    page.wait_for_load_state("networkidle")
    staffed.write("DELETE FROM sessions")
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_a_viewer_is_offered_no_change_and_can_log_out(browser_as):
    page = browser_as("viewer")
    expect(page.locator("aside").get_by_role("link", name=re.compile("Upload|Admin"))).to_have_count(0)
    page.goto("/admin")
    expect(page.get_by_text("This needs the role admin")).to_be_visible()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.parametrize(
    ("address", "status"), [("http://feet.example", 403), ("https://feet.example", 302), ("http://127.0.0.1:8050", 302)]
)
def test_no_password_is_taken_over_an_unencrypted_network(staffed, address, status):
    client = create_app(staffed, "secret", ["feet.example"]).server.test_client()
    typed = {"name": "staff", "password": PASSWORD}
    assert client.post(f"{address}/login", data=typed, headers={"Origin": address}).status_code == status
    assert ('type="password"' in client.get(f"{address}/login").text) == (status == 302)


def test_an_analysis_is_not_downloaded_while_a_member_has_withdrawn(app, staffed):
    client, analysis = log_in(app, "viewer")[0], running.run(staffed, PROFILES, ProfileRequest(), review=False)
    for withdrawn in (True, False):
        correcting.correct_participant(staffed, "p1", {"withdrawn": withdrawn})
        for name in ("members.csv", "report.html", "tables.xlsx"):
            reply = client.get(f"/download/{analysis}/{name}")
            assert (reply.status_code, reply.data.startswith(b"Somebody")) == (400 if withdrawn else 200, withdrawn)
