import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.profiles import features
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.features import is_measured
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.demo.cohort import cohort
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, other_sets, select, set_described_by
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import recordings, results
from plantar_dash.study.store import Study
from plantar_dash.web.demo_study import open_demo
from tests.builders import recording, rows_of, text_of, values


def run(study, **parts):
    return load_profiles(study, running.run(study, PROFILES, ProfileRequest(**parts), review=False))


def feet_files(number):
    return {f"P{n // 2}_1_{'LR'[n % 2]}.csv": recording(n) for n in range(number)}


def test_the_demo_recovers_its_planted_profiles_and_the_patients_only_one(demo):
    result = run(demo)
    planted = {foot.label.slot: foot.pattern for _, feet in cohort() for foot in feet}
    found = [(planted[foot.entry.label.slot], foot.cluster) for foot in result.feet if foot.entry.label.session == "1"]
    assert (len(result.feet), len(result.people), result.set.synthetic) == (98, 43, True)
    assert adjusted_rand_score(*zip(*found, strict=True)) >= 0.95
    assert [c.name for c in result.clusters if sentences.is_patients_only(result, c)] == ["Whole forefoot load"]
    assert [len(c.members) for c in result.clusters] == sorted((len(c.members) for c in result.clusters), reverse=True)


def test_a_cohort_of_patients_has_no_patients_only_profile(demo):
    result = run(demo, selection=Selection(groups=("Patients",)))
    assert (len(result.feet), sentences.patients_only(result)) == (62, None)


def test_uploads_to_the_demo_are_kept_and_never_clustered_with_it(demo, tmp_path):
    for name, text in feet_files(6).items():
        (tmp_path / name).write_text(text)
    import_files(demo, files_under(sorted(tmp_path.glob("*.csv"))))
    demo = open_demo(demo.folder)
    synthetic = run(demo)
    assert (len(synthetic.feet), [feet for _, feet in other_sets(demo, synthetic.set)]) == (98, [50, 12, 6, 4])
    assert len(run(demo, selection=Selection(set_described_by(demo, "real"))).feet) == 6


@pytest.mark.parametrize("change", [{"P9_1_L.csv": recording(99)}, {"sheet.csv": "participant,age\nP1,70\n"}])
def test_a_result_goes_out_of_date_with_what_it_rests_on(study, add, change):
    add(feet_files(6))
    selection, stored = run(study).request.selection, results.own_latest(study, KIND)
    add({"other.csv": "participant,age\nnobody,50\n"})
    assert select(study, selection).fingerprint == stored.fingerprint
    add(change)
    assert select(study, selection).fingerprint != stored.fingerprint


def test_adding_a_recording_processes_only_that_one(study, add, monkeypatch):
    add(feet_files(12))
    run(study)
    add({"P9_1_L.csv": recording(99)})
    read, load = [], recordings.signal
    monkeypatch.setattr(recordings, "signal", lambda study, entry_id: read.append(entry_id) or load(study, entry_id))
    result = run(study, method=Method("pairs", k=2))
    assert (read, len(result.feet)) == ([13], 13)


@settings(max_examples=10)
@given(
    st.randoms(),
    st.sampled_from(["rpp", "pairs", "centers"]),
    st.sampled_from(["kmedoids", "dbscan", "average"]),
    st.sampled_from(["standard", "published", "raw"]),
)
def test_file_order_and_pressure_unit_do_not_change_a_result(tmp_path_factory, random, distance, algorithm, preset):
    seed, found = random.randrange(999), []
    for unit, factor in (("kPa", 1), ("counts", 7.50062)):
        folder = tmp_path_factory.mktemp("files")
        paths = [folder / f"P{n}_1_L.csv" for n in range(14)]
        for n, path in enumerate(paths):
            path.write_text(text_of(rows_of(values(seed + n, 200) * factor)).replace("kPa", unit))
        random.shuffle(paths)
        import_files(study := Study(folder / "study", create=True), files_under(paths))
        found.append(run(study, method=Method(distance, algorithm), preprocessing=Preprocessing.of(preset)))
    first, second = ([(foot.entry.file, foot.cluster) for foot in result.feet] for result in found)
    assert first == second
    assert np.allclose(*([foot.mean_rpp for foot in result.feet] for result in found), atol=1e-5)


def test_a_foot_that_cannot_be_analysed_is_left_out_with_its_reason(study, add):
    seated = text_of([[*row, "sitting" if n else "phase"] for n, row in enumerate(rows_of(values(50)))])
    add(feet_files(4) | {"P7_1_L.csv": seated})
    result = run(study)
    assert [(foot.entry.file, foot.reason) for foot in result.left_out] == [
        ("P7_1_L.csv", "There is no standing episode.")
    ]
    assert sentences.structure(result).startswith("Do not rely")


def test_too_few_feet_stores_nothing(study, add):
    add(feet_files(2))
    with pytest.raises(Refused, match="at least 3"):
        run(study)
    assert results.listed(study, KIND) == []


def test_the_summary_counts_each_person_once_and_text_never_becomes_a_formula(study, add):
    twins = {
        f"P{n // 2}_1_{'LR'[n % 2]}.csv": text_of(rows_of(values(n) * np.where(np.arange(8) == n // 10, 5, 1)))
        for n in range(20)
    }
    people = "".join(f"P{n},=1+1,{'fm'[n % 2]},{60 + 5 * n},200,{80 + 10 * n}\n" for n in range(5))
    add(twins | {"sheet.csv": "participant,group,sex,age,height,weight\n" + people})
    rows = csv.reader(io.StringIO(tables.summary_table(run(study, method=Method(k=2))).to_csv()))
    assert ["'=1+1", "10", "5", "3 f, 2 m", "70 ± 8", "200 ± 0", "100 ± 16", "25 ± 4"] in [row[2:] for row in rows]


def test_features_of_old_settings_are_forgotten_and_their_results_kept(study, add, monkeypatch):
    monkeypatch.setattr(recordings, "KEPT_SETTINGS", 2)
    add(feet_files(4))
    first, *_ = (
        running.run(study, PROFILES, ProfileRequest(preprocessing=Preprocessing(span=s)), review=False)
        for s in (0.1, 0.2, 0.3)
    )
    assert study.rows("SELECT count(DISTINCT settings), count(*) FROM features") == [(2, 8)]
    assert len(load_profiles(study, first).feet) == 4


def test_a_raised_method_version_outdates_a_result_and_its_features(study, add, monkeypatch):
    add({f"P{n}_1_L.csv": recording(n) for n in range(6)})
    first = results.get(study, KIND, running.run(study, PROFILES, ProfileRequest(), review=False))
    assert running.why_out_of_date(study, PROFILES, first) is None
    monkeypatch.setattr(PROFILES, "method_version", features.METHOD_VERSION + 1)
    monkeypatch.setattr(features, "METHOD_VERSION", features.METHOD_VERSION + 1)
    assert running.why_out_of_date(study, PROFILES, first) == running.OLDER_METHOD
    assert not is_measured(study, select(study, Selection()), Preprocessing())
    assert running.run(study, PROFILES, ProfileRequest(), review=False) != first.id
