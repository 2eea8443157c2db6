"""Held files on a shared server: whoever answers, each person's report of their own upload stays true."""

from contextlib import contextmanager

from plantar_dash.model.actor import ACTOR, Actor
from plantar_dash.pipeline.importing import SKIP, answer_question, waiting_files
from plantar_dash.study import outcomes
from tests.builders import recording


@contextmanager
def acting_as(name):
    before = ACTOR.set(Actor(name, "staff"))
    try:
        yield
    finally:
        ACTOR.reset(before)


def report(study, name):
    with acting_as(name):
        return sorted((one.file, one.status) for one in outcomes.latest_batch(study))


def answer(study, name, choice):
    with acting_as(name):
        answer_question(study, waiting_files(study)[0][0].id, choice)
        return [(one.file, one.status, one.uploader) for one in outcomes.answered_since_upload(study)]


def test_an_answer_goes_to_the_uploader_s_report_and_leaves_the_answerer_s(study, add):
    with acting_as("ward"):
        add({"P1_1_L.csv": recording(1)})
    with acting_as("lab"):
        add({"P1_1_L.csv": recording(2), "P3_1_L.csv": recording(3)})
    assert waiting_files(study)[0][0].uploader == "lab"
    assert answer(study, "ward", SKIP) == [("P1_1_L.csv", "skipped", "lab")]
    assert report(study, "ward") == [("P1_1_L.csv", "imported")]
    assert report(study, "lab") == [("P1_1_L.csv", "skipped"), ("P3_1_L.csv", "imported")]


def test_one_answer_settles_the_files_of_two_people_and_makes_no_old_upload_the_latest(study, add):
    with acting_as("ward"):
        add({"a.csv": "id,sex,age\nP1,1,50\nP2,2,60\n"})
        add({"P1_1_L.csv": recording(1)})
    with acting_as("lab"):
        add({"b.csv": "id,sex,age\nP3,1,51\nP4,2,61\n"})
    assert answer(study, "ward", "1-is-male") == [("a.csv", "imported", "ward"), ("b.csv", "imported", "lab")]
    assert report(study, "ward") == [("P1_1_L.csv", "imported")]
    assert report(study, "lab") == [("b.csv", "imported")]


def test_a_file_that_two_people_uploaded_waits_for_neither_once_it_is_answered(study, add):
    add({"P1_1_L.csv": recording(1)})
    for name in ("ward", "lab"):
        with acting_as(name):
            add({"P1_1_L.csv": recording(2)})
    answer(study, "lab", "keep-both")
    assert report(study, "ward") == report(study, "lab") == [("P1_1_L.csv", "imported")]
