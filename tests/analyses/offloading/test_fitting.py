"""Which walks are compared, and what staff can decide."""

from dataclasses import replace

import pytest

from plantar_dash.analyses.offloading import patient_words, wording
from plantar_dash.analyses.offloading.checking import choose_pair, fitting_of
from plantar_dash.analyses.offloading.lines import target_words
from plantar_dash.analyses.person.timeline import short_occasions
from plantar_dash.model.clinic import WHOLE_FOOT, ClinicSettings, Event, Site
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.correcting import correct_recording
from plantar_dash.pipeline.erasure import stop_using_and_erase
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import audit, clinic, events, fittings, sites
from tests.analyses.offloading.cases import BOTH, LATER, NEXT_YEAR, returning
from tests.analyses.offloading.strides import EightSensors, FScan, Pedar

HIGH = Pedar({"MTH1": 300})
LOW = Pedar({"MTH1": 180}, LATER)


@pytest.fixture
def fit(study, add, real_data):
    """Imports any walks by their names, and returns the fitting as it then is."""
    seeds = iter(range(100))

    def with_walks(participant="P1", **walks):
        if walks:
            add({f"{participant}_{name}{one.suffix}": one.text(real_data, next(seeds)) for name, one in walks.items()})
        return fitting_of(study, member_called(study, participant))

    return with_walks


def test_a_baseline_alone_shows_its_sites_and_a_short_one_gives_way(fit):
    fitting = fit(s1=replace(HIGH, steps=9, time="09.00"))
    (foot,) = fitting.feet
    assert (fitting.after, foot.verdict, foot.steps_needed_before) == (None, "not assessable", 3)
    assert [(site.region, round(site.before_kpa), site.after_kpa) for site in foot.sites] == [("MTH1", 300, None)]

    assert "before has 9 mid-gait steps" in fit(s2=HIGH).feet[0].reason
    fitting = fit(s3=LOW)
    assert (fitting.baseline, fitting.verdict) == (fitting.walks[1], "met")
    assert "is not the baseline" in fitting.notices[0]
    fitting = fit(s4=replace(LOW, steps=11, time="11.00"))
    assert [one.verdict for one in fitting.rounds] == ["met", "not assessable"]
    assert fitting.verdict == "not assessable"


@pytest.mark.parametrize("names", [("2_before", "2_after"), ("2_Own_Shoes", "2_insole"), ("baseline", "insole")])
def test_a_returning_patient_is_judged_against_the_new_baseline(fit, names):
    fitting = fit(**returning(*names))
    assert (fitting.baseline, fitting.verdict, len(fitting.rounds)) == (fitting.walks[1], "not met", 1)
    assert fitting.notices == [wording.NEW_FITTING]


def test_a_short_new_baseline_does_not_bring_back_the_old_one(fit):
    walks = returning("2_before", "2_after")
    walks["2_before"] = replace(walks["2_before"], steps=9)
    assert fit(**walks).verdict == "not assessable"


def test_rounds_that_no_name_calls_a_baseline_keep_the_old_one_and_offer_another(fit):
    fitting = fit(**returning("2", "3"))
    assert (fitting.baseline, fitting.verdict) == (fitting.walks[0], "met")
    assert fitting.notices == [wording.old_baseline(fitting.title(fitting.walks[1]))]


def test_visits_in_their_own_shoes_alone_begin_no_new_fitting(fit):
    fitting = fit(**returning("2_own_shoes", "3_own_shoes"))
    assert fitting.baseline is fitting.walks[0]


def test_an_unknown_order_is_asked_and_the_answer_is_kept(study, fit):
    fitting = fit(sandal=HIGH, boot=replace(LOW, time=HIGH.time))
    assert (fitting.must_ask_order, fitting.feet[0].reason) == (True, wording.UNKNOWN_ORDER)
    member = member_called(study, "P1")
    with pytest.raises(Refused, match="same walk"):
        choose_pair(study, member, "boot", "boot")
    choose_pair(study, member, "sandal", "boot")
    assert (fit().verdict, fit().must_ask_order, fit().newer) == ("met", False, None)

    fitting = fit(clog=replace(HIGH, time="12.00"))
    assert (fitting.verdict, fitting.newer) == ("met", fitting.walks[-1])
    correct_recording(study, fitting.after.id, {"excluded": "wrong insole"})
    assert (fit().verdict, fit().notices) == ("not met", [wording.CHOICE_IS_GONE])


def test_an_aperture_holds_for_one_walk_and_a_faulty_sensor_is_none(study, fit):
    fitting = fit(s1=HIGH, s2=replace(LOW, dead="MTH1"))
    assert fitting.feet[0].silent_regions == ["MTH1"]
    aperture = fittings.Aperture(fitting.after.id, "right", "MTH1")
    fittings.confirm_aperture(study, "p1", aperture)
    assert (fit().verdict, "confirmed an aperture at MTH1" in fit().feet[0].reason) == ("met", True)

    fitting = fit(s3=replace(LOW, dead="MTH1", time="11.00"))
    assert [one.verdict for one in fitting.rounds] == ["met", "not assessable"]
    correct_recording(study, aperture.recording, {"faulty": (0,)})
    assert "is faulty at Heel" in fit().rounds[0].feet[0].reason


def test_the_studys_sites_and_settings_count(study, fit):
    assert fit(s1=Pedar({"MTH1": 300, "Heel": 400}), s2=Pedar({"MTH1": 180, "Heel": 290}, LATER)).verdict == "not met"
    clinic.change(study, ClinicSettings(fall=0.25))
    assert fit().verdict == "met"
    clinic.change(study, ClinicSettings())
    with pytest.raises(Refused, match="reason"):
        fittings.set_aside(study, "p1", "right", "Heel", " ")
    fittings.set_aside(study, "p1", "right", "Heel", "No risk there")
    sites.add(study, Site(0, "p1", "right", "Hallux", "callus"))
    (foot,) = fit().feet
    assert [(site.region, site.verdict) for site in foot.sites] == [
        ("Hallux", "met"),
        ("MTH1", "met"),
        ("Heel", "set aside"),
    ]
    assert "leaves out the heel" in patient_words.explanation(foot)
    fittings.take_back(study, "p1", "right", "Heel")
    assert fit().verdict == "not met"


def test_a_marked_foot_that_was_not_recorded_has_no_verdict_unless_it_is_gone(study, fit):
    fit(s1=HIGH, s2=LOW)
    events.add(study, Event(0, "p1", "ulcer", "2019", "left", "Heel"))
    assert [foot.verdict for foot in fit().feet] == ["not assessable", "met"]
    events.add(study, Event(0, "p1", "amputation", "2020", "left", extent=WHOLE_FOOT))
    assert (fit().verdict, len(fit().feet)) == ("met", 1)


def test_the_ulcer_of_an_amputated_toe_is_no_site_to_relieve(study, fit):
    fit(s1=Pedar({"MTH1": 300, "Hallux": 0}), s2=Pedar({"MTH1": 180, "Hallux": 0}, LATER))
    events.add(study, Event(0, "p1", "ulcer", "2019", "right", "Hallux"))
    assert fit().verdict == "not assessable"
    events.add(study, Event(0, "p1", "amputation", "2020", "right", extent="big toe"))
    assert (fit().verdict, fit().feet[0].sites[0].set_aside) == ("met", "amputated")


def test_a_foot_missing_afterwards_or_another_device_gives_numbers_and_no_verdict(fit):
    fitting = fit(before=replace(HIGH, sides=BOTH), after=LOW)
    assert [foot.verdict for foot in fitting.feet] == ["not assessable", "met"]
    (foot,) = fit("P2", before=EightSensors({"MTH1": 300}), after=LOW).feet
    assert (foot.verdict, "different devices" in foot.reason) == ("not assessable", True)
    assert foot.sites[0].change == pytest.approx(-0.4, abs=0.001)


def test_a_step_that_a_gap_in_time_spoils_does_not_count(fit, add, real_data):
    lines = LOW.text(real_data, seed=100).splitlines()
    del lines[415:422]  # In the middle of a contact.
    add({"P1_after.asc": "\n".join(lines)})
    (foot,) = fit(before=HIGH).feet
    assert (foot.after.steps, foot.steps_needed_after, foot.verdict) == (12, 1, "not assessable")


def test_a_dead_cell_of_a_matrix_is_a_doubt(fit):
    (foot,) = fit(before=FScan(), after=FScan(0.75, "10:30", highest_cell_is_dead=True)).feet
    assert (foot.verdict, [doubt.kind for doubt in foot.doubts]) == ("not assessable", ["silent"])


def test_choices_are_checked_and_follow_their_person(study, fit):
    fitting = fit(s1=HIGH)
    fit("P2", s1=LOW)
    for advice, review, words in [("x" * 801, None, "room"), ("", "soon", "date"), ("", "2001-01-01", "past")]:
        with pytest.raises(Refused, match=words):
            fittings.advise(study, "p1", advice, review)
    fittings.advise(study, "p1", "Wear the rocker shoes.", f"{NEXT_YEAR}-03-31")
    fittings.advise(study, "p2", "The same pad as P3.", None)
    assert [(line.action, line.participants) for line in audit.lines(study, 1)] == [("fitting", ["p2"])]

    correct_recording(study, fitting.baseline.id, {"participant": "P3"})
    assert fittings.of_participant(study, "p3").next_review == f"{NEXT_YEAR}-03-31"
    stop_using_and_erase(study, "p3")
    assert {key: own.advice for key, own in fittings.by_participant(study).items()} == {"p2": "The same pad as erased."}
    assert b"rocker" not in (study.folder / "study.sqlite").read_bytes()


def test_rounds_of_one_day_have_titles_of_their_own_in_the_timeline(fit):
    timed = fit(s1=HIGH, s2=replace(LOW, time="10.30"), s3=replace(LOW, date="26.04.23"))
    assert list(short_occasions(timed.walks).values()) == ["25 Apr 2023, 10:00", "25 Apr 2023, 10:30", "26 Apr 2023"]
    untimed = fit("P2", **{f"1_{word}": EightSensors({"MTH1": 300}) for word in ("before", "after")})
    assert list(short_occasions(untimed.walks).values()) == ["session 1, before", "session 1, after"]


def test_a_baseline_under_the_limit_needs_only_to_stay_there(fit):
    fitting = fit(s1=LOW)
    assert target_words(fitting.feet[0].sites[0], fitting.settings) == "must stay under 200"


def test_footwear_keeps_its_letters(study, command, real_data, tmp_path):
    (tmp_path / "walk.asc").write_text(HIGH.text(real_data))
    command("import", tmp_path / "walk.asc", "--study", study.folder, "--participant", "P1", "--footwear", "Maßschuh")
    assert "maßschuh" in command("offloading", "--study", study.folder, "--participant", "P1")[1]["before"]


def test_the_patient_is_not_told_that_a_place_with_new_high_pressure_is_left_out(study, fit):
    fit(s1=Pedar({"MTH1": 300, "Heel": 250}), s2=Pedar({"MTH1": 180, "Heel": 350}, LATER))
    fittings.set_aside(study, "p1", "right", "Heel", "Thick skin")
    assert patient_words.explanation(fit().feet[0]) == "There is new high pressure under the heel."
