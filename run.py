"""Sets up a private environment in this folder, then opens the demo or runs the tests. Needs only Python 3.11+.

python3 run.py demo [options of plantar-dash]
python3 run.py test [options of pytest]
python3 run.py COMMAND ...                      any other command in that environment
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def installed_uv() -> str:
    """uv installs the locked dependencies, and is itself installed with pip."""
    scripts = ROOT / ".uv" / SCRIPTS
    if not shutil.which("uv", path=scripts):
        print("Setting up. The first run needs the internet and takes a minute or two.", file=sys.stderr)
        venv.create(scripts.parent, with_pip=True)
        subprocess.run([str(scripts / "python"), "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(shutil.which("uv", path=scripts))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11) or not arguments:
        sys.exit(__doc__)
    task, *rest = arguments
    os.environ.pop("VIRTUAL_ENV", None)
    run = [installed_uv(), "run", "--project", str(ROOT), "--frozen", "--compile-bytecode"]
    if not (ROOT / ".venv").exists():
        run += ["--python", sys.executable]
    if task == "test":
        os.chdir(ROOT)
        if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
            subprocess.run([*run, "playwright", "install", "chromium"], check=False)
    command = {"demo": ["--no-dev", "plantar-dash", "--demo"], "test": ["pytest"]}.get(task, [task])
    if os.name == "posix":
        os.execv(run[0], [*run, *command, *rest])  # So that a signal reaches the dashboard.
    return subprocess.run([*run, *command, *rest], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
