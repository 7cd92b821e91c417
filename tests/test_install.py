"""The built wheel, and the project's workflow, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
from conftest import ROOT


@pytest.fixture
def clone(tmp_path):
    for name in ("spacy_opinion", "configs", "assets"):
        skipped = shutil.ignore_patterns("__pycache__", "public")
        shutil.copytree(ROOT / name, tmp_path / "clone" / name, ignore=skipped)
    for name in ("pyproject.toml", "README.md", "LICENSE", "project.yml"):
        shutil.copy(ROOT / name, tmp_path / "clone")
    return tmp_path / "clone"


def python(*arguments, cwd, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_wheel_is_whole_and_works_with_nowhere_to_cache(clone, tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, cwd=clone)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
        files = (path for path in (clone / "spacy_opinion").rglob("*") if path.is_file())
        assert {path.relative_to(clone).as_posix() for path in files} <= set(wheel.namelist())
    # A file in place of each cache folder stops even root from writing there.
    for package in list(site.rglob("__init__.py")):
        (package.parent / "__pycache__").touch()
    (blocked := tmp_path / "blocked").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(blocked))
    command = "-m", "spacy_opinion", "analyze", "--sample", "--output", tmp_path / "out"
    python(*command, cwd=site, NUMBA_CACHE_DIR="", **homes)
    assert len((tmp_path / "out" / "opinions.csv").read_text("utf-8").splitlines()) > 80


def test_the_workflow_trains_scores_and_packages_and_names_its_corpus(clone):
    shutil.rmtree(clone / "spacy_opinion")  # the installed copy has its kernels compiled
    project = clone / "project.yml"
    project.write_text(project.read_text().replace(", spacy_opinion]", "]"))
    python("-m", "spacy_opinion", "prepare", "--sample", cwd=clone)
    for step in ("train", "evaluate", "package"):
        python("-m", "spacy", "project", "run", step, cwd=clone)

    result = json.loads((clone / "metrics" / "crf.json").read_text())
    assert "sample" in result["corpus"]["name"]
    assert result["scores"]["aspect"]["f"] > 0.3
    with zipfile.ZipFile(next((clone / "packages").glob("*.whl"))) as wheel:
        wheel.extractall(clone / "site")
    nlp = spacy.load(clone / "site" / "en_opinion" / "en_opinion-0.1.0")
    assert "model-written" in nlp.meta["description"]
    assert nlp("The camera is great.")._.opinions[0].polarity == "positive"
