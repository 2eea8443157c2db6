"""The command line: a thin layer on the pipeline and the analyses. Exit status 0 is done, 1 refused, 2 a wrong call."""

import os
import sys
from collections.abc import Sequence

from plantar_dash.cli.arguments import parse
from plantar_dash.console.reply import Reply
from plantar_dash.pipeline.progress import words_for


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")  # An ASCII terminal must not turn a name into a crash.
    try:
        reply = arguments.run(arguments)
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
