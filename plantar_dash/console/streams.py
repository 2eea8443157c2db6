"""The standard streams, made to carry any text on any system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from plantar_dash.model.errors import Refused


def carry_any_text() -> None:
    """Windows gives a pipe or a file its code page, which lacks most names and signs. They get UTF-8 instead."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            # An ASCII terminal must not turn a name into a crash.
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="backslashreplace")


def piped_line() -> str:
    """Read in a code page, a password would silently become another. PowerShell may put a byte order mark first."""
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise Refused("The piped text is not UTF-8. Save it as UTF-8, or type it at the prompt.") from None


@contextmanager
def until_reader_leaves() -> Iterator[None]:
    """A reader such as `head` may have had enough. Windows reports that as an invalid argument."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
