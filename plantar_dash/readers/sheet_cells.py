"""The cells of a participant sheet: codes for sex, and measures in any unit."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plantar_dash.model.identifying import is_plain
from plantar_dash.model.participant import PLAUSIBLE
from plantar_dash.model.units import CM_PER, KG_PER
from plantar_dash.readers.headers import HeadedTable, aliases, spelling
from plantar_dash.readers.numbers import MISSING, digits_and_unit, read_numbers
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column, tidy

_SEXES = aliases(
    {
        # No H, since the M beside it is a woman in Spanish.
        "f": "f w k ž ж female woman weiblich frau femme mujer donna vrouw kobieta žena жен женский женщина",
        "m": "m м male man männlich mann homme hombre uomo mężczyzna muž муж мужской мужчина",
        "other": "d x other diverse divers nonbinary intersex",
    }
)
_SYSTEM_MISSING = (".", "#NULL!")  # As SPSS, SAS and Stata export an empty cell.
_FACTORS = {
    "age_years": dict.fromkeys(("years", "y", "yrs", "jahre"), 1.0),
    "height_cm": CM_PER,
    "weight_kg": KG_PER,
    "risk_category": dict.fromkeys(("iwgdf", "0-3", "iwgdf0-3"), 1.0),
}


class _DiscreetColumn(Column):
    """A row that has slipped can put a name or a birth date under any heading, and messages are kept."""

    def place(self, row: int) -> str:
        if is_plain(tidy(self.cells[row].as_py())):
            return super().place(row)
        return f"Line {self.lines[row]}, column “{self.name}”: the cell"


def discreet(column: Column) -> Column:
    is_missing = pc.is_in(column.cells, pa.array(_SYSTEM_MISSING))
    return _DiscreetColumn(column.name, pc.if_else(is_missing, "", column.cells), column.lines)


def cell_text(text: str) -> str | None:
    return None if text.casefold() in MISSING - {"none"} or text in _SYSTEM_MISSING else text


def _code(text: str) -> str:
    """SPSS writes the code 1 as 1.00."""
    return re.sub(r"(?<=\d)[.,]0+$", "", text)


def _legend(heading: str) -> dict[str, str]:
    """The codes that a heading such as "Sex (1=m, 2=f)" explains."""
    pairs = re.findall(r"(\d) ?[=:] ?([^\W\d_]+)", heading)
    legend = {code: _SEXES[spelling(word)] for code, word in pairs if spelling(word) in _SEXES}
    return legend if len(legend) > 1 else {}


def _male_and_female_codes(column: Column, texts: list[str], source: Source) -> dict[str, str | None]:
    codes = {"0", "1", "2"} & set(texts)
    if not codes:
        return {}
    partners = sorted(codes - {"1"}) or ["2"]
    meanings: dict[str, dict[str, str | None]] = {}
    options = {}
    for other in partners:
        suffix = f"-with-{other}" if len(partners) > 1 else ""
        for one, another in (("male", "female"), ("female", "male")):
            options[f"1-is-{one}{suffix}"] = f"1 is {one}, {other} is {another}"
            meanings[f"1-is-{one}{suffix}"] = {"1": one[0], other: another[0]}
    message = f"{column.place(texts.index(min(codes)))} is a code. Say what the codes for sex mean."
    return meanings[source.ask(message, f"sex-codes-{''.join(sorted(['1', *partners]))}", options)]


def sex_codes(column: Column, source: Source) -> dict[str, str | None]:
    texts = column.values(_code)
    meanings: dict[str, str | None] = {**_legend(column.name)}
    meanings = meanings or _male_and_female_codes(column, texts, source)
    for code in sorted(set(texts) - set(meanings)):
        if re.fullmatch(r"\d|99", code):
            answer = source.ask(
                f"{column.place(texts.index(code))} is a further code for sex. Say what it means.",
                f"sex-code-{code}",
                {f"{code}-is-other": "Another sex", f"{code}-is-unknown": "Not known"},
            )
            meanings[code] = "other" if answer.endswith("other") else None
    return meanings


def sex_parser(codes: Mapping[str, str | None]) -> Callable[[str], str | None]:
    sexes = {**_SEXES, **codes}

    def parse(text: str) -> str | None:
        name = spelling(_code(text))
        if cell_text(text) is not None and name not in sexes:
            raise ValueError("is not a sex. Write f, m or other, or leave the cell empty.")
        return sexes.get(name)

    return parse


def measures_in(data: HeadedTable, source: Source) -> dict[str, list[float | None]]:
    roles = [role for role in _FACTORS if role in data.columns]
    numbers = read_numbers([data.columns[role] for role in roles], source, [None] * len(roles))
    measures: dict[str, list[float | None]] = {}
    for role, values in zip(roles, numbers, strict=True):
        factors = _FACTORS[role]
        least, most, meaning = PLAUSIBLE[role]
        column = data.columns[role]
        units_of_cells = column.values(lambda text: digits_and_unit(text)[1])
        units = [own or data.units[role] for own in units_of_cells]
        scale = [factors.get(unit, np.inf) if unit else 1.0 for unit in units]
        with np.errstate(invalid="ignore"):
            scaled = values * np.array(scale)
        if role == "height_cm":
            # Nobody is under 3 cm or over 3 m tall, so each value shows its own unit.
            scaled = np.where(values < 3, values * 100, np.where(scaled > 9000, values, scaled))
        wrong = ~np.isnan(values) & ~((scaled >= least) & (scaled <= most))
        if role == "risk_category":
            wrong |= np.nan_to_num(values) % 1 != 0
        if wrong.any():
            raise column.refusal(int(np.argmax(wrong)), f"is not {meaning}. Correct it or empty the cell.")
        kind = int if role == "risk_category" else float
        measures[role] = [None if np.isnan(value) else kind(round(value, 2)) for value in scaled]
    return measures
