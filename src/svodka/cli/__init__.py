"""The command line: parse, call a verb, show. Importing it loads no numeric library."""

import importlib
import os
import pkgutil
import signal
import sys

from svodka.cli.app import app
from svodka.errors import SvodkaError, UsageError

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    # Svodka's own workers fill the cores; BLAS threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Being terminated unwinds like Ctrl-C, which removes drafts and stops workers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="svodka")
    except SvodkaError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
