"""The command line: a thin layer on the workflows. Exit status 0 is done, 1 refused, 2 a wrong call."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from plantar_dash.cli import commands, upkeep
from plantar_dash.cli.arguments import OWN_MODULES, parse
from plantar_dash.cli.reply import Reply
from plantar_dash.workflows.progress import words_for


def main(argv: Sequence[str] | None = None) -> int:
    # Libraries load many lasting objects. Collecting among them, also at exit, took a tenth of a command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    arguments = parse(argv)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")  # An ASCII terminal must not turn a name into a crash.
    try:
        own = OWN_MODULES.get(arguments.command)
        reply = (own.run if own else (commands.COMMANDS | upkeep.COMMANDS)[arguments.command])(arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        message = words_for(error)
        print(message, file=sys.stderr)
        reply = Reply({"error": message}, "", refused=True)
    try:
        reply.show(as_json=arguments.json)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return int(reply.refused)
