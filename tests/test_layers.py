"""Imports between the package's folders point one way."""

import ast

from conftest import ROOT

PACKAGE = ROOT / "spacy_opinion"
LAYERS = "records chain lang weights models scoring pipes corpora training analysis cli".split()  # noqa: SIM905


def test_no_folder_imports_a_later_one():
    edges = {
        (folders[0], node.module.split(".")[0])
        for path in PACKAGE.glob("*/**/*.py")
        for folders in [path.parent.relative_to(PACKAGE).parts]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.level == len(folders) + 1 and node.module
    }
    assert ("pipes", "models") in edges
    assert [(a, b) for a, b in edges if b in LAYERS[LAYERS.index(a) + 1 :]] == []
