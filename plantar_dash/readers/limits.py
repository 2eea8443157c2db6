"""How much input is taken."""

from plantar_dash.model.errors import Refused

MAX_FILE_BYTES = 2 * 10**9
MAX_ARCHIVE_BYTES = 20 * 10**9
MAX_ARCHIVE_ENTRIES = 100_000
MAX_ARCHIVE_DEPTH = 3
TOO_LARGE = "The file is over the limit of 2 GB, packed or unpacked. Split it into smaller files."


def check_file_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise Refused(TOO_LARGE)
