"""Sets up a private environment in this folder, then opens the demo or runs the tests.

python3 run.py demo [options of plantar-dash]
python3 run.py test [options of pytest]
python3 run.py COMMAND ...                      any other command in that environment

On Windows, type `py` for `python3`. If this Python does not suit the libraries, another is found or fetched.
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
# The Pythons for which every locked library comes ready built, so that no compiler is needed.
OLDEST, NEWEST = (3, 11), (3, 14)
SUITABLE = f">=3.{OLDEST[1]},<3.{NEWEST[1] + 1}"
INTEL_MAC = "Plantar Dash cannot be set up on an Intel Mac, since numba is no longer built for it. Use the Dockerfile."


def python_request() -> str:
    """What uv is to look for. It downloads a Python if the computer has none that fits."""
    if sysconfig.get_platform() in ("win32", "win-arm64"):  # Windows 11 on ARM runs x86-64 programs too.
        return "cpython-3.13-windows-x86_64-none"
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        if "ARM64" not in platform.version():  # The kernel's name tells an Intel Python on Apple silicon apart.
            sys.exit(INTEL_MAC)
        return "cpython-3.13-macos-aarch64-none"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "cpython-3.13"
    is_suitable = sys.implementation.name == "cpython" and OLDEST <= sys.version_info[:2] <= NEWEST
    if is_suitable and not (ROOT / ".venv").exists():
        return sys.executable
    return f"cpython{SUITABLE}"  # An environment that fits is kept.


def installed_uv() -> str:
    """uv installs the locked dependencies, and is itself installed with pip."""
    scripts = ROOT / ".uv" / SCRIPTS
    if not shutil.which("uv", path=scripts):
        print("Setting up. The first run needs the internet and takes a minute or two.", file=sys.stderr)
        venv.create(scripts.parent, with_pip=True)
        subprocess.run([str(scripts / "python"), "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(shutil.which("uv", path=scripts))


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    task, *rest = arguments
    os.environ.pop("VIRTUAL_ENV", None)
    python = os.environ.get("UV_PYTHON") or python_request()
    run = [installed_uv(), "run", "--project", str(ROOT), "--frozen", "--compile-bytecode", "--python", python]
    if task == "test":
        os.chdir(ROOT)
        if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
            subprocess.run([*run, "playwright", "install", "chromium"], check=False)
    command = {"demo": ["--no-dev", "plantar-dash", "--demo"], "test": ["pytest"]}.get(task, [task])
    if os.name == "posix":
        os.execv(run[0], [*run, *command, *rest])  # So that a signal reaches the dashboard.
    with subprocess.Popen([*run, *command, *rest]) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the command too, which ends in its own time.
        return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
