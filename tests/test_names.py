"""A class's name says which class it is, wherever in the package one meets it."""

import ast
from collections import defaultdict
from pathlib import Path

import plantar_dash

PACKAGE = Path(plantar_dash.__file__).parent


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for file in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(file.relative_to(PACKAGE).as_posix())
    assert places["Signal"] == ["model/samples.py"]
    assert {name: files for name, files in places.items() if len(files) > 1} == {}
