import subprocess
import sys

_LOADED = """import sys
from plantar_dash.cli.arguments import parse
def loaded(*typed):
    parse([*typed, "--study", "study"])
    print(*sorted({"scipy", "numba", "sklearn", "statsmodels", "pandas", "dash"} & set(sys.modules)))
loaded("check")
loaded("findings")
loaded("import", "file")
loaded("profiles")
"""


def test_a_command_starts_without_the_slow_libraries_that_it_may_not_need():
    printed = subprocess.run([sys.executable, "-c", _LOADED], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["", "", "scipy", "scipy"]
