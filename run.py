"""Run Svodka from a clone with only Python: `python run.py ARGUMENTS` or `python run.py test`.

The first call makes the environment .venv and installs what is needed into it.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(group=None):
    """Install the package with all extras, and a dependency group, unless they are up to date."""
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{group or 'svodka'}.toml"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print(f"Installing into {ENVIRONMENT}; this happens once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    # Dependency groups came with pip 25.1.
    for wanted in (["pip>=25.1"], ["--editable", ".[all]", *(["--group", group] if group else [])]):
        command = [PYTHON, "-m", "pip", "install", "--quiet", *wanted]
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(project)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Svodka needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("dev")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install()
    with subprocess.Popen([PYTHON, "-m", "svodka", *arguments]) as command:
        try:
            return command.wait()
        except KeyboardInterrupt:
            # Ctrl-C has reached the command too; let it tidy up.
            return command.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
