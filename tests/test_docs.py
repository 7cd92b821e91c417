"""Every Python example in the documentation runs."""

import re

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, capsys):
    text, namespace = page.read_text("utf-8"), {"__name__": "example"}
    monkeypatch.chdir(tmp_path)
    for code, shown in re.findall(r"(?s)```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text):
        capsys.readouterr()
        exec(compile(code, str(page), "exec"), namespace)
        assert not shown or capsys.readouterr().out == shown
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", text)):
        assert (page.parent / link).exists(), link
