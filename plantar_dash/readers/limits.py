"""How much input is taken."""

from plantar_dash.model.errors import Refused

MAX_FILE_BYTES = 2 * 10**9
MAX_ARCHIVE_BYTES = 20 * 10**9
MAX_ARCHIVE_ENTRIES = 100_000
MAX_ARCHIVE_DEPTH = 3
MAX_INNER_ARCHIVE_BYTES = 500 * 10**6
MAX_WHOLE_BYTES = 200 * 10**6
MAX_SAMPLES = 10_000_000  # A day at 100 Hz has 8,640,000.
MAX_COLUMNS = 16_384  # As many as a spreadsheet has.
MAX_SHEET_COLUMNS = 2_000
MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_WORKBOOK_CELLS = 12_000_000
TOO_LARGE = "The file is over the limit of 2 GB, packed or unpacked. Split it into smaller files."


def check_file_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise Refused(TOO_LARGE)


def check_whole_size(size_bytes: int) -> None:
    """For the kinds of file that are not read in pieces."""
    if size_bytes > MAX_WHOLE_BYTES:
        raise Refused(
            "The file is over the limit of 200 MB, which holds for all but recordings of pressure in text or CSV. "
            "Split it into smaller files."
        )


def check_samples(samples: int) -> None:
    """Judging a recording takes about 100 bytes for each of its rows or frames, however few sensors it has."""
    if samples > MAX_SAMPLES:
        raise Refused(
            f"The file is over the limit of {MAX_SAMPLES:,} lines of samples, which is 27 hours at 100 Hz. "
            "Split it into smaller files, such as one for each day and foot."
        )


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refused(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Export fewer columns.")
