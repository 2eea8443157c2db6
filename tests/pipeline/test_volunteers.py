import pytest

from plantar_dash.analyses.person.regions import regions_section
from plantar_dash.analyses.person.views import view_visits
from plantar_dash.analyses.person.visits import visits
from plantar_dash.analyses.person.volunteers import volunteer_range
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.documents.groups import finding
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, load_profiles
from plantar_dash.model.groups import NOBODY, groups_among
from plantar_dash.model.participant import Participant
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import member_called
from plantar_dash.pipeline.volunteers import choose_volunteers
from plantar_dash.study import audit, results
from tests.analyses.profiles.test_side_by_side import FOREFOOT, HEEL, compared, planted_files
from tests.analyses.thermal.test_finding import analysed
from tests.analyses.thermal.test_finding import cohort as thermograms


def among(*names, chosen=None):
    return groups_among([Participant(str(number), name) for number, name in enumerate(names)], chosen)


@pytest.mark.parametrize(
    "name",
    ["Control", "controls", "Kontrolle", "Kontrollgruppe", "healthy", "Gesunde Probanden", "HC", "non-diabetic"],
)
def test_a_group_named_like_volunteers_serves_as_them_under_its_own_name(name):
    groups = among("T2DM", name)
    assert (groups.names, groups.patients, groups.volunteers) == (["T2DM", name], "T2DM", name)
    assert groups.called("volunteers") == name


@pytest.mark.parametrize("name", ["unhealthy", "poor control", "uncontrolled", "diabetic controls", "group", "B"])
def test_a_name_that_only_resembles_one_does_not(name):
    assert among("T2DM", name).volunteers is None


def test_the_plainer_name_wins_a_tie_is_left_to_staff_and_their_choice_overrides():
    assert among("Control", "Healthy", "Insole").volunteers == "Healthy"
    assert among("Control young", "Control old", "DM").volunteers is None
    assert among("Control", "Insole", chosen=NOBODY).volunteers is None
    assert among("Control", "Insole", chosen="Staff").volunteers is None
    groups = among("volunteer", "Staff", chosen="staff")
    assert (groups.called("volunteers"), groups.called("volunteer")) == ("Staff", "volunteer")


def range_for(study, participant):
    member = member_called(study, participant)
    (view,) = view_visits(study, visits(member))
    return view, volunteer_range(study, view, member.key)


def test_kontrolle_gives_the_range_the_order_the_selection_and_the_wording(study, add, command):
    add(planted_files({"Typ 2": [FOREFOOT] * 5 + [HEEL] * 5, "Kontrolle": [HEEL] * 6}))
    view, usual = range_for(study, "P0")
    assert "the study has 6 (group “Kontrolle”)" in regions_section(view, usual).notes[0]
    _, out = command("profiles", "--study", study.folder, "--group", "volunteers")
    assert {foot["group"] for foot in out["feet"]} == {"Kontrolle"}
    sides = compared(study)
    assert finding(sides).startswith("Group “Typ 2” and group “Kontrolle” share 1 profile. Only group “Typ 2” has")
    assert "found only in group “Typ 2”" in sentences.patients_only(sides.analyses["both"])


def test_staff_choose_the_group_with_an_audit_line_and_no_result_goes_out_of_date(study, add, command):
    add(planted_files({"A": [HEEL] * 6, "B": [FOREFOOT] * 5}))
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    assert range_for(study, "P7")[1] is None

    assert command("volunteers", "a", "--study", study.folder) == (
        0,
        {"volunteers": "A", "by_name": False, "groups": ["B", "A"]},
    )
    assert audit.lines(study, 1)[0].words == "Set the group “A” as the volunteers"
    assert range_for(study, "P7")[1].people == 6
    assert load_profiles(study, result_id).groups.names == ["B", "A"]
    assert running.why_out_of_date(study, PROFILES, results.get(study, KIND, result_id)) is None
    assert running.run(study, PROFILES, ProfileRequest(), review=False) == result_id

    assert command("volunteers", "C", "--study", study.folder)[0] == 1
    assert command("volunteers", "--study", study.folder)[1]["volunteers"] == "A"
    choose_volunteers(study, None)
    assert load_profiles(study, result_id).groups.names == ["A", "B"]


def test_the_positive_group_of_temperature_follows_the_volunteers(study, add):
    add(thermograms("Kontrolle", "Typ 2"))
    assert analysed(study).model.positive == "Typ 2"
    choose_volunteers(study, "Typ 2")
    assert analysed(study).model.positive == "Kontrolle"
