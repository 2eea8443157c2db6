"""The paragraph of a manuscript that says how an analysis was done."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MethodsText:
    """`sentences` are in the past tense, and say what was analysed and with which settings. They name nobody.

    `libraries` are the distributions that did the mathematics, such as "statsmodels". `seed` is None where nothing
    was drawn at random.
    """

    sentences: list[str]
    libraries: tuple[str, ...] = ()
    seed: int | None = None
