import pytest

from plantar_dash.model.errors import NeedsInput
from plantar_dash.model.regions import REGIONS
from plantar_dash.readers import read_file
from plantar_dash.readers.foot_words import places_in

HEADER = "participant\tulcer_side\tulcer_site\tulcer_date"
NAMES = {
    "Hallux": "big toe|Great Toe|HALLUX|D1|1st toe|toe I|Großzehe|grosse Zehe|Dig. I|plantar hallux",
    "Lesser toes": "2nd toe|toe 5|D3|little toe|Kleinzehe|3. Zehe|tip of the second toe",
    "MTH1": "1st met head|MTH 1|mth-1|MTB-1|first metatarsal head|MTK I|MFK 1|1. Mittelfußköpfchen|Großzehenballen",
    "MTH3": "third metatarsal|MT III|sub 3rd MTH",
    "MTH5": "5th met. head|Metatarsale V",
    "Medial midfoot": "midfoot medial|medial arch|medialer Mittelfuß",
    "Lateral midfoot": "lateral mid-foot",
    "Heel": "calcaneus|Ferse|medial heel|heel (healed)|previous DFU plantar aspect of heel|Ferse abgeheilt",
    None: "forefoot|midfoot|MTH|MTH 6|toe|5th metatarsal base|dorsal 2nd toe|lateral malleolus|not heel|lateral|3",
}


def read(*rows, header=HEADER, answers=None):
    contents = read_file("people.tsv", "\n".join([header, *rows, ""]).encode(), answers or {})[1]
    return [(one.key, one.side, one.region, one.date) for one in contents.ulcers], contents


def test_a_region_is_known_under_its_usual_names_and_never_guessed():
    named = [(name, region) for region, names in NAMES.items() for name in names.split("|")]
    for name, region in [*named, *zip(REGIONS, REGIONS, strict=True)]:
        assert [place.region for place in places_in(name)] == [region], name


@pytest.mark.parametrize(
    ("cells", "ulcers"),
    [
        ("L\t1st met head\t31.03.2021", [("left", "MTH1", "2021-03-31")]),
        ("rechts\tFerse\t2019", [("right", "Heel", "2019")]),
        ("\tleft heel\t03/2019", [("left", "Heel", "2019-03")]),
        ("\theel, right\tMarch 2019", [("right", "Heel", "2019-03")]),
        ("both\theel\t", [("left", "Heel", None), ("right", "Heel", None)]),
        ("left\tMTH 2-3\t44286", [("left", "MTH2", "2021-03-31"), ("left", "MTH3", "2021-03-31")]),
        ("L; R\thallux; heel\t2018; 2020", [("left", "Hallux", "2018"), ("right", "Heel", "2020")]),
        ("left\theel\t2018, 2020", [("left", "Heel", "2018"), ("left", "Heel", "2020")]),
        ("none\t-\tn/a", []),
    ],
)
def test_ulcers_as_people_write_them(cells, ulcers):
    found, contents = read(f"P1\t{cells}")
    assert (found, contents.notes) == ([("p1", *ulcer) for ulcer in ulcers], ())


def test_several_ulcers_in_rows_or_in_numbered_columns():
    wanted = [("p1", "left", "Heel", None), ("p1", "right", "MTH1", None)]
    assert read("P1\tleft\theel\t", "p1\tright\tMTH1\t")[0] == wanted
    header = "ID\tUlcer 1 side\tUlcer 1 site\tUlkusseite 2\tUlkus-Lokalisation 2"
    assert read("P1\tleft\theel\tright\tMTH1", header=header)[0] == wanted


def test_what_is_unclear_is_kept_and_said():
    found, contents = read(
        "P1\t\theel\t2020",
        "P2\tleft\tforefoot\t2020",
        "P3\tleft\tright heel\t2020",
        "P4\tleft\theel\t2020-13-01",
        "P5\tleft\tAnn Smith\t2999",
    )
    assert [ulcer[1:] for ulcer in found] == [
        (None, "Heel", "2020"),
        ("left", None, "2020"),
        (None, "Heel", "2020"),
        ("left", "Heel", None),
        ("left", None, None),
    ]
    assert [note.split(" is ")[0] for note in contents.notes] == [
        "Lines 2 and 4: the ulcer's side",
        "Lines 3 and 6: the ulcer's place",
        "Lines 5 and 6: the ulcer's date",
    ]
    assert "forefoot" in contents.ulcers[1].note
    assert "Smith" not in repr(contents)


def test_a_date_that_reads_two_ways_is_asked_about():
    with pytest.raises(NeedsInput, match="day first or month first"):
        read("P1\tleft\theel\t03/04/2020")
    assert read("P1\tleft\theel\t03/04/2020", answers={"date-order": "month-first"})[0][0][3] == "2020-03-04"
