"""What a file is called: its name, with as many folders as tell it from others of that name."""

from collections import defaultdict
from collections.abc import Iterable


def file_name(path: str, folders: int = 0) -> str:
    return "/".join(path.rsplit("/", 1 + folders)[-1 - folders :])


def folders_needed(paths: Iterable[str]) -> dict[str, int]:
    """Only for the paths whose name repeats. Namesakes all get the same number, so that they read alike."""
    by_name = defaultdict(set)
    for path in paths:
        by_name[file_name(path)].add(path)
    needed: dict[str, int] = {}
    for namesakes in (paths for paths in by_name.values() if len(paths) > 1):
        folders = 0
        while len({file_name(path, folders) for path in namesakes}) < len(namesakes):
            folders += 1
        if folders:
            needed |= dict.fromkeys(namesakes, folders)
    return needed


def file_names(paths: Iterable[str]) -> dict[str, str]:
    """By path."""
    distinct = list(dict.fromkeys(paths))
    needed = folders_needed(distinct)
    return {path: file_name(path, needed.get(path, 0)) for path in distinct}
