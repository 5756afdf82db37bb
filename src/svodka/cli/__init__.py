"""The command line: parse, call a verb, show. Importing it loads no numeric library."""

import importlib
import io
import os
import pkgutil
import signal
import sys

from svodka.cli.app import app
from svodka.cli.language import language, say, translate_click
from svodka.errors import SvodkaError, UsageError
from svodka.messages import Message
from svodka.startup import tune_process
from svodka.workers import ONE_BLAS_THREAD

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    os.environ.update(ONE_BLAS_THREAD | os.environ)
    tune_process()
    # Being terminated unwinds like Ctrl-C, which removes drafts and stops workers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The help has Russian words, which a pipe on a Western Windows could not take.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if language() != "en":
        translate_click()
    try:
        app(prog_name="svodka")
    except (SvodkaError, OSError) as error:
        say(Message("cli.error", cause=error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
