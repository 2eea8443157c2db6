"""The stored study: a SQLite catalogue, the original files and their parsed signals."""
