"""The package as a guest in somebody else's process, and as a type checker and `help` see it."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import plantar_dash as plantar
from tests.builders import recording

# The libraries come first, since what importing them does to a process is not ours to change.
GUEST = """
import gc, logging, os, random, sys, tempfile, threading, warnings

before = set(sys.modules)
import plantar_dash as plantar
assert not {"numpy", "pandas", "plotly"} & (set(sys.modules) - before)

import kmedoids, numba, numpy as np, pandas, plotly.io, pyarrow, scipy.stats, sklearn.cluster, charset_normalizer
import plotly.graph_objects

plotly.graph_objects.Figure([{"x": [0]}]).to_json()  # Plotly adds two filters for its own deprecations on first use.

def state():
    return {
        "filters": list(warnings.filters),
        "logging": (logging.root.level, list(logging.root.handlers), logging.getLogger("plantar_dash").handlers[:]),
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "environment": dict(os.environ),
        "random": (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]),
        "numpy": (np.geterr(), np.get_printoptions()),
        "arrow": (pyarrow.cpu_count(), pyarrow.default_memory_pool().backend_name),
        "plotly": (plotly.io.templates.default, plotly.io.renderers.default, plotly.io.json.config.default_engine),
        "blocked modules": [name for name, module in sys.modules.items() if module is None],
        "process": (os.getcwd(), list(sys.path), sys.getswitchinterval(), tempfile.tempdir, threading.active_count()),
    }

def note_writing(event, arguments):
    opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if opens_to_write or event in ("os.mkdir", "sqlite3.connect"):
        written.append(str(arguments[0]))

written = []
before = state()
sys.addaudithook(note_writing)
for name in plantar.__all__:
    getattr(plantar, name)
result = plantar.profiles(plantar.read(sys.argv[1]), k=2)
assert result.verdict and len(result.members) == 8 and result.plot().to_json()

after = state()
assert after == before, {name: (before[name], after[name]) for name in before if before[name] != after[name]}
assert [place for place in written if place != ":memory:" and "__pycache__" not in place] == [], written
assert not {"dash", "flask"} & set(sys.modules)
distances = np.abs(np.subtract.outer(*[np.array([0.0, 1, 10, 11])] * 2))
assert len(set(kmedoids.KMedoids(2, random_state=0).fit(distances).labels_)) == 2
"""


def test_importing_and_using_it_changes_nothing_in_the_callers_process(tmp_path):
    for number in range(8):
        (tmp_path / f"P{number}_L.csv").write_text(recording(number, samples=4000))  # Large enough for threads.
    done = subprocess.run([sys.executable, "-c", GUEST, tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_type_checker_is_given_every_name():
    source = Path(plantar.__file__)
    imported = re.findall(r"^    from plantar_dash\S+ import (.*)", source.read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(", ".join(imported).split(", ")) == sorted(plantar.__all__)
    assert source.with_name("py.typed").exists()
    assert not hasattr(plantar, "profile")


@pytest.mark.parametrize("name", [name for name in plantar.__all__ if name.islower()])
def test_a_docstring_has_every_parameter_in_order(name):
    function = getattr(plantar, name)
    documented = re.findall(r"^\*?(\w+) : ", inspect.getdoc(function), re.MULTILINE)
    assert documented == list(inspect.signature(function).parameters)
