import numpy as np
import pytest

from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.measures.choosing import study_feet
from plantar_dash.analyses.person.regions import regions_section
from plantar_dash.analyses.person.views import view_visits
from plantar_dash.analyses.person.visits import visits
from plantar_dash.analyses.person.volunteers import measure_ahead, volunteer_range
from plantar_dash.pipeline.roster import member_called
from tests.builders import rows_of, text_of

OTHER_REGIONS_KPA = [60, 60, 60, 60, 60, 40, 90]


def standing(hallux_kpa, unit="kPa"):
    """A small wobble, alike in every region, whose 95th percentile is the stated load."""
    wobble = -np.resize([0, 0.1, 0.2, 0.3], 60)[:, None]
    return text_of(rows_of((np.array([hallux_kpa, *OTHER_REGIONS_KPA]) + wobble).round(1))).replace("kPa", unit)


def files(volunteers, unit="kPa"):
    """Volunteer n has 10 n kPa at the hallux, as the mean of two feet. The patient's left foot is far higher."""
    found = {"sheet.csv": "participant,group\nP1,patient\n"}
    for n in range(1, volunteers + 1):
        found["sheet.csv"] += f"V{n},volunteer\n"
        found |= {f"V{n}_1_L.csv": standing(10 * n - 2, unit), f"V{n}_1_R.csv": standing(10 * n + 2, unit)}
    return found | {"P1_1_L.csv": standing(180, unit), "P1_1_R.csv": standing(55, unit)}


def seen_by(study, participant):
    member = member_called(study, participant)
    (view,) = view_visits(study, visits(member)[:1])
    usual = volunteer_range(study, view, member.key)
    return usual, regions_section(view, usual)


def test_the_range_is_percentiles_in_kpa_of_one_value_per_other_person(study, add):
    add(files(11) | {"V11_2_L.csv": standing(109), "V11_2_R.csv": standing(111)})
    usual, section = seen_by(study, "P1")
    hallux = usual.regions["Hallux"]
    assert (hallux.people, hallux.low, hallux.median, hallux.high) == pytest.approx((11, 20, 60, 100), abs=0.3)
    assert section.lead[0].startswith(
        "The left foot is above the range at Hallux. The right foot is within the range everywhere. "
        "The feet differ most at Hallux, by 125 kPa."
    )
    assert "10th to 90th percentile of 11 volunteers" in section.notes[0]
    assert [row[1] for row in section.table.rows] == [180, 55, 125, 60, "20–100"]

    hallux = seen_by(study, "V11")[0].regions["Hallux"]
    assert (hallux.people, hallux.high) == pytest.approx((10, 91), abs=0.3)


def test_the_volunteers_stands_alone_are_measured_ahead(study, add):
    add(files(3))
    feet = study_feet(study).feet
    assert len(measuring.unmeasured(study, feet)) == 8

    measure_ahead(study, feet[0].set)
    assert sorted(entry.file for entry in measuring.unmeasured(study, feet)) == ["P1_1_L.csv", "P1_1_R.csv"]


def test_too_few_volunteers_give_no_range_and_no_verdict(study, add):
    add(files(9))
    usual, section = seen_by(study, "P1")
    assert (usual.regions, section.title) == ({}, "Each region")
    assert "range" not in section.lead[0]
    assert section.notes[0] == "A range needs 10 other volunteers with such recordings, and the study has 9."


def test_an_uncalibrated_device_is_compared_in_relative_pressure(study, add):
    add(files(10, unit="raw"))
    usual, section = seen_by(study, "P1")
    assert section.table.columns[0] == "Relative pressure (%)"
    assert 0 <= usual.regions["Hallux"].low < usual.regions["Hallux"].high <= 100
