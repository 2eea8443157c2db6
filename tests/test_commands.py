import os
import subprocess
import sys

import pytest

from plantar_dash.cli import main
from tests.builders import recording, values


def test_demo_import_and_profiles(tmp_path, command):
    files, study = tmp_path / "files", tmp_path / "files" / "study"
    command("demo", files, "--patients", 3, "--volunteers", 2, "--seed", 4)
    status, out = command("import", files, "--study", study)
    assert (status, [file["status"] for file in out["files"]]) == (0, ["imported"] * 11)
    assert (out["files"][0]["file"], out["files"][0]["path"]) == (
        "DEMO-P01_1_L.csv",
        (files / "DEMO-P01_1_L.csv").as_posix(),
    )
    assert [file["status"] for file in command("import", files, "--study", study)[1]["files"]] == ["duplicate"] * 11

    status, out = command("profiles", "--study", study, "--k", 2, "--group", "patient", "--save", "first")
    assert (status, out["k"], len(out["regions"]), out["synthetic"]) == (0, 2, 8, True)
    assert sum(cluster["size"] for cluster in out["clusters"]) == 6
    assert sum(foot["is_medoid"] for foot in out["feet"]) == 2
    assert all(foot["group"] == "patient" and 0 < foot["release_share"] < 0.25 for foot in out["feet"])


def test_the_same_seed_writes_the_same_files(tmp_path, command):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        command("demo", tmp_path / name, "--patients", 1, "--volunteers", 0, "--seed", seed)
    a, b, c = ((tmp_path / name / "DEMO-P01_1_L.csv").read_text("utf-8") for name in "abc")
    assert (a == b, a == c) == (True, False)


def test_inspect(tmp_path, command):
    (path := tmp_path / "P1_1_R.csv").write_text(recording())
    status, out = command("inspect", path)
    wanted = {"kind": "pressure", "side": "right", "unit": "kPa", "samples": 30, "channels": 8, "max": values().max()}
    assert (status, out["format"]) == (0, "plain")
    assert wanted.items() <= out["recordings"][0].items()
    assert out["recordings"][0]["total"] == pytest.approx(values().sum())


def test_a_refusal_names_the_file_and_exits_with_1(tmp_path, command):
    (path := tmp_path / "P1_1_R.csv").write_text("")
    assert command("inspect", path) == (1, {"error": "P1_1_R.csv: The file is empty. Export it again."})
    assert command("import", path, tmp_path / "absent", "--study", tmp_path / "study")[0] == 1
    assert command("profiles", "--study", tmp_path / "nowhere")[0] == 1
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize(
    "call", ["profiles", "profiles --study s --k 1", "profiles --study s --span 5", "--demo --study s"]
)
def test_a_wrong_call_exits_with_2(call):
    with pytest.raises(SystemExit) as exit_:
        main(call.split())
    assert exit_.value.code == 2


def test_the_readable_summary(demo, capsys):
    assert main(["profiles", "--study", str(demo.folder)]) == 0
    assert "4 foot profiles in 98 synthetic feet of 43 people." in capsys.readouterr().out


def test_importing_every_module_writes_nothing(tmp_path):
    walk = (
        "import importlib, pkgutil, plantar_dash\n"
        "for found in pkgutil.walk_packages(plantar_dash.__path__, 'plantar_dash.'):\n"
        "    importlib.import_module(found.name)"
    )
    homes = dict.fromkeys(("HOME", "TMPDIR", "XDG_DATA_HOME", "XDG_CACHE_HOME", "PLANTAR_DASH_HOME"), str(tmp_path))
    subprocess.run([sys.executable, "-c", walk], cwd=tmp_path, env=os.environ | homes, check=True)
    assert list(tmp_path.iterdir()) == []
