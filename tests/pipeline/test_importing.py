import gzip
import io
import zipfile

import pytest

from plantar_dash.pipeline.importing import answer_question, waiting_files
from plantar_dash.readers import limits, plain
from plantar_dash.study import outcomes, participants, recordings
from plantar_dash.study.store import Study
from tests.builders import recording, values


def statuses(done):
    return [outcome.status for outcome in done]


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return data.getvalue()


def labels(study):
    return [str(entry.label) for entry in recordings.entries(study)]


def test_one_bad_file_never_stops_a_batch_and_leaves_nothing_behind(study, add):
    done = add({"P1_1_L.csv": recording(1), "P2_1_L.csv": recording(2)[:-20], "P3_1_L.csv": recording(3)})
    assert statuses(done) == ["imported", "refused", "imported"]
    assert [len(list(folder.iterdir())) for folder in (study.originals, study.signals, study.temporary)] == [2, 2, 0]


def test_data_survives_a_restart_with_the_original_untouched(study, add):
    add({"P1_1_L.csv": recording(1)})
    reopened = Study(study.folder)
    assert recordings.signal(reopened, recordings.entries(reopened)[0].id).values == pytest.approx(values(1))
    assert [path.read_text("utf-8") for path in reopened.originals.iterdir()] == [recording(1)]


def test_the_same_samples_twice_are_a_duplicate_however_they_are_packed_or_named(study, add):
    same = {
        "P1_1_L.csv.gz": gzip.compress(recording().encode()),
        "p1_1_l.txt": recording().replace(",", "\t"),
        "copy.csv": recording(),
    }
    assert statuses(add({"P1_1_L.csv": recording(), **same})) == ["imported"] + ["duplicate"] * 3
    assert len(labels(study)) == 1


@pytest.mark.parametrize(
    ("second", "seed", "answer", "stored"),
    [
        ("P2_1_L.csv", 0, "keep-both", ["P1, session 1, left foot", "P2, session 1, left foot"]),
        ("P2_1_L.csv", 0, "replace", ["P2, session 1, left foot"]),
        ("P2_1_L.csv", 0, "skip", ["P1, session 1, left foot"]),
        ("P1_1_L.csv", 1, "keep-both", ["P1, session 1, left foot", "P1, session 1, trial 2, left foot"]),
        ("P1_1_L.csv", 1, "replace", ["P1, session 1, left foot"]),
    ],
)
def test_a_conflict_waits_for_the_user(study, add, second, seed, answer, stored):
    add({"P1_1_L.csv": recording()})
    assert statuses(add({second: recording(seed)})) == ["needs-input"]
    assert labels(study) == ["P1, session 1, left foot"]
    answer_question(study, waiting_files(study)[0][0].id, answer)
    assert labels(study) == stored
    assert recordings.signal(study, recordings.entries(study)[-1].id).values == pytest.approx(values(seed))
    assert not outcomes.needing_attention(study)
    assert len(list(study.signals.iterdir())) == len(stored)


def test_a_reader_s_question_is_asked_once(study, add):
    add({"a.csv": "participant,sex\nP1,1\n", "b.csv": "participant,sex\nP2,2\n"})
    (group,) = waiting_files(study)
    assert statuses(answer_question(study, group[0].id, "1-is-female")) == ["imported"] * 2
    assert statuses(add({"c.csv": "participant,sex\nP3,2\n"})) == ["imported"]
    assert [person.sex for person in participants.listed(study).values()] == ["f", "m", "m"]


def test_archives_give_their_members_and_are_not_kept(study, add):
    inner = archive({"P2/1_R.csv": recording(2)})
    packed = archive({"../../P1_1_L.csv": recording(1), "__MACOSX/._P1_1_L.csv": "x", "more.zip": inner})
    assert statuses(add({"week.zip": packed, "cut.zip": packed[:200]})) == [
        "imported",
        "skipped",
        "imported",
        "refused",
    ]
    assert labels(study) == ["P1, session 1, left foot", "P2, session 1, right foot"]
    assert sorted(path.read_text("utf-8") for path in study.originals.iterdir()) == sorted([recording(1), recording(2)])
    assert not list(study.folder.parent.parent.glob("P1_1_L.csv"))


def test_a_damaged_archive_inside_an_archive_refuses_only_itself(add):
    inner = archive({"P2_1_L.csv": recording(2)})
    packed = archive({"a.zip": inner[:200], "b.zip": inner, "c.zip": archive({}), "P1_1_L.csv": recording(1)})
    done = add({"week.zip": packed})
    assert [(outcome.path, outcome.status) for outcome in done] == [
        ("week.zip/P1_1_L.csv", "imported"),
        ("week.zip/a.zip", "refused"),
        ("week.zip/b.zip/P2_1_L.csv", "imported"),
        ("week.zip/c.zip", "refused"),
    ]
    assert "damaged" in done[1].reason and "no files" in done[3].reason


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ARCHIVE_BYTES", 2000), ("MAX_ARCHIVE_ENTRIES", 1), ("MAX_FILE_BYTES", 1200)]
)
def test_input_past_a_limit_is_refused(add, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    done = add({"week.zip": archive({"P1_1_L.csv": recording(1), "P2_1_L.csv": recording(2)})})
    assert all(outcome.status == "refused" and "GB" in outcome.reason for outcome in done)


@pytest.mark.parametrize("sheet_first", [True, False])
def test_the_sheet_may_come_before_or_after_and_may_have_lost_its_zeros(study, add, sheet_first):
    files = [{"sheet.csv": "participant,age\n7,66\np2,70\n"}, {"007_1_L.csv": recording(1), "P2_1_L.csv": recording(2)}]
    for batch in files[:: 1 if sheet_first else -1]:
        add(batch)
    people = participants.recorded(study, recordings.entries(study)).values()
    assert [(person.id, person.age_years) for person in people] == [("007", 66), ("P2", 70)]


def test_a_later_sheet_adds_and_corrects_but_erases_nothing(study, add):
    first = "participant,age,weight\nP1,66,80\n"
    assert statuses(add({"a.csv": first, "b.csv": first, "c.csv": "participant,age,weight\nP1,,82\n"})) == [
        "imported",
        "duplicate",
        "imported",
    ]
    assert (participants.listed(study)["p1"].age_years, participants.listed(study)["p1"].weight_kg) == (66, 82)


def test_a_fault_in_a_reader_refuses_that_file_and_logs_nothing_about_the_patient(add, monkeypatch, caplog):
    def broken(source):
        raise KeyError(source.path)

    monkeypatch.setattr(plain, "read", broken)
    assert statuses(add({"SECRET_1_L.csv": recording(), "s.csv": "participant\nP1\n"})) == ["refused", "imported"]
    assert "KeyError" in caplog.text
    assert "SECRET" not in caplog.text


def test_an_id_typed_without_its_zeros_joins_the_only_one_with_that_number(study, add):
    files = {f"{name}_1_L.csv": recording(seed) for seed, name in enumerate(("P04", "P06", "P07", "P007", "V04"))}
    add(files | {"sheet.csv": "participant,age\nP4,40\nP-06,60\nP7,70\n"})
    ages = {key: person.age_years for key, person in participants.everyone(study).items()}
    assert ages == {"p04": 40, "p06": 60, "p07": None, "p007": None, "v04": None, "p7": 70}


def test_an_answer_keeps_the_rest_of_its_upload_in_view(study, add):
    add({"P1_1_L.csv": recording(1), "sheet.csv": "participant,sex\nP1,1\nP2,2\n", "empty.csv": ""})
    answer_question(study, waiting_files(study)[0][0].id, "1-is-male")
    assert sorted((one.file, one.status) for one in outcomes.latest_batch(study)) == [
        ("P1_1_L.csv", "imported"),
        ("empty.csv", "refused"),
        ("sheet.csv", "imported"),
    ]
