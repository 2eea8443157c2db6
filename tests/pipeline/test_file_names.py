from hypothesis import given, settings
from hypothesis import strategies as st

from plantar_dash.model.file_names import file_names
from plantar_dash.pipeline import correcting
from plantar_dash.study import outcomes, recordings
from tests.builders import recording


@settings(max_examples=50, derandomize=True)
@given(st.sets(st.text("ab/", max_size=6)))
def test_different_paths_never_share_a_name(paths):
    names = file_names(paths)
    assert len(set(names.values())) == len(paths)
    assert all(path.endswith(name) for path, name in names.items())


def test_a_repeated_name_is_shown_with_the_folders_that_tell_it_apart(study, add):
    paths = ["all/P1/left/0.csv", "all/P2/left/0.csv", "all/P3_1_L.csv"]
    add({path: recording(seed) for seed, path in enumerate(paths)} | {"all/P4/left/0.csv": " "})
    expected = ["P1/left/0.csv", "P2/left/0.csv", "P3_1_L.csv"]
    assert [entry.file for entry in recordings.entries(study)] == expected
    assert [recordings.entry(study, number).file for number in (1, 2, 3)] == expected
    assert [entry.file for entry in recordings.of_participant(study, "P1")] == expected[:1]
    assert [outcome.file for outcome in outcomes.needing_attention(study)] == ["P4/left/0.csv"]
    assert add({"copy.csv": recording(1)})[0].reason == "Same samples as all/P2/left/0.csv."

    correcting.correct_recording(study, 1, {"participant": "P9"})  # The folder may have been somebody's name.
    assert recordings.entry(study, 1).file == "recording 1"
