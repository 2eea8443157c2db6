"""Accounts and their hashed passwords. Only a study that has one asks for a login."""

import re
import unicodedata
from functools import cache

from plantar_dash.model.actor import ROLES, Actor, Role
from plantar_dash.model.errors import Refused
from plantar_dash.study import audit
from plantar_dash.study.store import Study

PASSWORD_LENGTHS = (8, 200)


def account_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().casefold()


def exist(study: Study) -> bool:
    return bool(study.rows("SELECT 1 FROM accounts LIMIT 1"))


def listed(study: Study) -> list[Actor]:
    return [Actor(*row) for row in study.rows("SELECT name, role FROM accounts ORDER BY name")]


def _hashed(password: str) -> str:
    from werkzeug.security import generate_password_hash

    if not PASSWORD_LENGTHS[0] <= len(password) <= PASSWORD_LENGTHS[1]:
        raise Refused("A password needs {} to {} characters.".format(*PASSWORD_LENGTHS))
    return generate_password_hash(unicodedata.normalize("NFKC", password), "scrypt")


@cache
def _nobody_s_hash() -> str:
    return _hashed("an account that does not exist")


def matches(study: Study, name: str, password: str) -> bool:
    """An unknown name takes as long as a known one, so that timing tells nobody who has an account."""
    from werkzeug.security import check_password_hash

    rows = study.rows("SELECT password_hash FROM accounts WHERE name = ?", name)
    typed = unicodedata.normalize("NFKC", password[: PASSWORD_LENGTHS[1] + 1])
    return check_password_hash(rows[0][0] if rows else _nobody_s_hash(), typed) and bool(rows)


def require(study: Study, typed_name: str) -> Actor:
    if found := next((one for one in listed(study) if one.name == account_name(typed_name)), None):
        return found
    raise Refused(f"There is no account called “{typed_name}”.")


def add(study: Study, typed_name: str, role: Role, password: str) -> Actor:
    if not re.fullmatch(r"\w[\w.@' -]{0,63}", name := account_name(typed_name)) or role not in ROLES:
        raise Refused("An account needs a role, and a name of up to 64 letters, digits, spaces and . @ ' - _")
    hashed = _hashed(password)
    with study.transaction():
        if any(one.name == name for one in listed(study)):
            raise Refused(f"There is already an account called “{name}”.")
        if role != "admin" and not exist(study):
            raise Refused("The first account must be an admin, or nobody could manage the others. Add an admin first.")
        study.write("INSERT INTO accounts VALUES (?, ?, ?)", name, role, hashed)
        audit.record(study, "account", f"Added {name} as {role}")
    return Actor(name, role)


def _keep_an_admin(study: Study, leaving: Actor, *, removed: bool) -> None:
    others = [one.role for one in listed(study) if one != leaving]
    if leaving.role == "admin" and "admin" not in others and (others or not removed):
        raise Refused(f"{leaving.name} is the only admin. Make another account an admin first.")


def remove(study: Study, typed_name: str) -> None:
    """Their sessions go with the account."""
    with study.transaction():
        _keep_an_admin(study, account := require(study, typed_name), removed=True)
        study.write("DELETE FROM accounts WHERE name = ?", account.name)
        audit.record(study, "account", f"Removed {account.name}")


def set_role(study: Study, typed_name: str, role: Role) -> None:
    with study.transaction():
        if (account := require(study, typed_name)).role != role and role in ROLES:
            _keep_an_admin(study, account, removed=False)
            study.write("UPDATE accounts SET role = ? WHERE name = ?", role, account.name)
            audit.record(study, "account", f"Made {account.name} {role}")


def set_password(study: Study, typed_name: str, password: str) -> None:
    """This ends the account's sessions, since the old password may be known to somebody else."""
    hashed = _hashed(password)
    with study.transaction():
        name = require(study, typed_name).name
        study.write("UPDATE accounts SET password_hash = ? WHERE name = ?", hashed, name)
        study.write("DELETE FROM sessions WHERE account = ?", name)
        audit.record(study, "account", f"Set the password of {name}")
