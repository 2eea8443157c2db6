from types import SimpleNamespace

from plantar_dash.analyses.profiles.figures.trust import marked_feet, sample_words


def result_of(feet, unusual=()):
    numbers = [None if foot in unusual else 1 for foot in range(feet)]
    return SimpleNamespace(feet=numbers, shown_numbers=numbers, shown=[SimpleNamespace(medoid=2)])


def test_very_many_feet_are_drawn_as_a_sample_that_keeps_the_typical_and_the_unusual():
    assert (marked_feet(result_of(1000)), sample_words(result_of(1000))) == (set(range(1000)), "")
    many = result_of(6000, unusual=(3, 4))
    assert {0, 2, 3, 4, 5999} < marked_feet(many)
    assert sample_words(many) == " A sample of 1,003 of the 6,000 feet is drawn."
