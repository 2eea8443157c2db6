"""How few people a statistic may rest on before it gives one of them away."""

from collections.abc import Iterable

LEAST_PEOPLE = 5
WITHHELD = "Figures that rest on fewer than five people are withheld."


def if_enough(values: Iterable[float | None]) -> list[float]:
    """The known ones of these values, one per person, or none where too few people have one."""
    known = [value for value in values if value is not None]
    return known if len(known) >= LEAST_PEOPLE else []
