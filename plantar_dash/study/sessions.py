"""Logging in and out. The study keeps only a hash of each session's secret."""

import hashlib
import math
import secrets
import time

from plantar_dash.model.actor import Actor
from plantar_dash.model.errors import Refused
from plantar_dash.study import accounts, audit
from plantar_dash.study.erasure import disguise
from plantar_dash.study.store import Study

IDLE_S = 3600
LONGEST_S = 12 * 3600
# Wrong passwords that cost no wait. An address gets more, since a whole clinic may share one.
_FREE_TRIES_PER_NAME = 3
_FREE_TRIES_PER_ADDRESS = 30
_LONGEST_WAIT_S = 300
_FORGOTTEN_AFTER_S = 3600


class TooManyTries(Refused):
    """The password was not even looked at."""


def _key(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _count_try(study: Study, free_tries: dict[str, int]) -> None:
    """Counted before the password is checked, so that tries made all at once are slowed too."""
    with study.transaction():
        study.write("DELETE FROM login_tries WHERE last_s < ?", time.time() - _FORGOTTEN_AFTER_S)
        for key, free in free_tries.items():
            for tries, last_s in study.rows("SELECT tries, last_s FROM login_tries WHERE key = ?", key):
                wait_s = last_s + min(2 ** (tries - free + 1), _LONGEST_WAIT_S) - time.time()
                if tries >= free and wait_s > 0:
                    raise TooManyTries(f"Too many wrong passwords. Try again in {math.ceil(wait_s)} s.")
            counted = "ON CONFLICT (key) DO UPDATE SET tries = tries + 1, last_s = ?2"
            study.write(f"INSERT INTO login_tries VALUES (?1, 1, ?2) {counted}", key, time.time())


def verify(study: Study, typed_name: str, password: str, address: str) -> str:
    """The account's name, if the password is right."""
    name = accounts.account_name(typed_name[:200])
    # People type their password into the name's field now and then, so the name is not kept as typed.
    by_name, by_address = map(disguise(study), (f"name {name}", f"address {address}"))
    _count_try(study, {by_name: _FREE_TRIES_PER_NAME, by_address: _FREE_TRIES_PER_ADDRESS})
    if not accounts.matches(study, name, password):
        known = any(one.name == name for one in accounts.listed(study))
        audit.record(
            study, "login", "Wrong password" if known else "No such account", who=name if known else "(unknown)"
        )
        raise Refused("The name or the password is wrong.")
    study.write("DELETE FROM login_tries WHERE key = ?", by_name)
    study.write("UPDATE login_tries SET tries = tries - 1 WHERE key = ?", by_address)
    return name


def log_in(study: Study, typed_name: str, password: str, address: str) -> str:
    """The new session's secret."""
    name = verify(study, typed_name, password, address)
    secret = secrets.token_urlsafe(32)
    with study.transaction():
        study.write("DELETE FROM sessions WHERE seen_s < ?", time.time() - IDLE_S)
        study.write("INSERT INTO sessions VALUES (?1, ?2, ?3, ?3)", _key(secret), name, time.time())
        audit.record(study, "login", "Logged in", who=name)
    return secret


def actor_of(study: Study, secret: str) -> Actor | None:
    """The role is read anew for every request, so a change to it holds at once."""
    query = "SELECT name, role, started_s, seen_s FROM sessions JOIN accounts ON name = account WHERE key = ?"
    for name, role, started_s, seen_s in study.rows(query, _key(secret)):
        if time.time() < min(seen_s + IDLE_S, started_s + LONGEST_S):
            if time.time() - seen_s > 60:
                study.write("UPDATE sessions SET seen_s = ? WHERE key = ?", time.time(), _key(secret))
            return Actor(name, role)
    return None


def log_out(study: Study, secret: str) -> None:
    for (name,) in study.rows("SELECT account FROM sessions WHERE key = ?", _key(secret)):
        study.write("DELETE FROM sessions WHERE key = ?", _key(secret))
        audit.record(study, "login", "Logged out", who=name)
