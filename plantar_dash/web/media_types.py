"""The type of each kind of file that the dashboard sends."""

import mimetypes

_OFFICE = "application/vnd.openxmlformats-officedocument"
_BY_ENDING = {
    ".css": "text/css",
    ".csv": "text/csv",
    ".html": "text/html",
    ".ico": "image/vnd.microsoft.icon",
    ".js": "text/javascript",
    ".map": "application/json",
    ".parquet": "application/vnd.apache.parquet",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".py": "text/x-python",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
}


def register() -> None:
    """Python would ask Windows' registry, which often calls a script plain text. No browser then runs it."""
    for ending, media_type in _BY_ENDING.items():
        mimetypes.add_type(media_type, ending)
