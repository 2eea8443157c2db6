"""The command line: a thin layer on the pipeline and the analyses. Exit status 0 is done, 1 refused, 2 a wrong call."""

import gc
import sys
from collections.abc import Sequence

from plantar_dash.cli.arguments import parse
from plantar_dash.console import streams
from plantar_dash.console.reply import Reply
from plantar_dash.pipeline.progress import words_for

# With Python's usual 700, much of the time over a large study goes into looking for garbage among its records.
_NEW_OBJECTS_PER_COLLECTION = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
    streams.carry_any_text()
    arguments = parse(argv)
    try:
        reply = arguments.run(arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        message = words_for(error)
        print(message, file=sys.stderr)
        reply = Reply({"error": message}, "", refused=True)
    with streams.until_reader_leaves():
        reply.show(as_json=arguments.json)
    return int(reply.refused)
