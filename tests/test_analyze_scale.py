"""Many processes, a cluster and an interrupted run all give the files of one plain run."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import polars as pl
import pytest
import spacy
from analysis_helpers import BAD, GOOD

from spacy_opinion import OpinionError, analyze, extract_opinions
from spacy_opinion.analysis import parts
from spacy_opinion.analysis.pipeline import Recipe

N_FILES, ROWS_A_FILE = 16, 20


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviews")
    for file in range(N_FILES):
        texts = [f"{(GOOD, BAD)[row % 2]} Order {file}-{row}." for row in range(ROWS_A_FILE - 2)]
        pl.DataFrame({"text": [*texts, "", GOOD]}).write_csv(folder / f"{file:02}.csv")
    return folder


@pytest.fixture(scope="module")
def expected(folder, tmp_path_factory):
    output = tmp_path_factory.mktemp("plain")
    assert analyze(folder, output, jobs=1).rows["duplicate"] == N_FILES - 1
    return contents(output)


def contents(output):
    return {path.name: path.read_bytes() for path in output.iterdir()}


def interrupt(monkeypatch, folder, output, after):
    def extract(rows, first_row, **settings):
        if first_row > after:
            raise KeyboardInterrupt
        return extract_opinions(rows, first_row, **settings)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parts, "extract_opinions", extract)
        analyze(folder, output, jobs=1)
    assert [path.name for path in output.iterdir()] == [".unfinished-analysis"]


def test_two_processes_give_the_same_files(folder, expected, tmp_path):
    analyze(folder, tmp_path, jobs=2)
    assert contents(tmp_path) == expected


def test_an_interrupted_run_goes_on(folder, expected, tmp_path, monkeypatch):
    interrupt(monkeypatch, folder, tmp_path, after=3 * ROWS_A_FILE)
    assert analyze(folder, tmp_path, jobs=1).resumed == 3 * ROWS_A_FILE
    assert contents(tmp_path) == expected


def test_a_changed_input_or_model_is_analysed_afresh(tmp_path, monkeypatch):
    texts = [GOOD[:-1] + f" {row}" for row in range(501)]
    interrupt(monkeypatch, pl.DataFrame({"text": texts}), tmp_path / "a", after=500)
    result = analyze(pl.DataFrame({"text": [BAD, *texts[1:]]}), tmp_path / "a")
    assert result.resumed == 0 and result.opinions["aspect"][0] == "strap"

    interrupt(monkeypatch, pl.DataFrame({"text": texts}), tmp_path / "b", after=500)
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf", config={"min_confidence": 0.5})
    assert analyze(pl.DataFrame({"text": texts}), tmp_path / "b", model=nlp).resumed == 0


def test_a_cluster_survives_a_killed_worker(folder, expected, tmp_path):
    distributed = pytest.importorskip("distributed")

    def plant_kill():
        """The first worker to get a batch of the second half is killed as it holds it."""
        from spacy_opinion.analysis import extract

        read_cells = extract._read_cells

        def read_or_die(table, first_row, nlp):
            if first_row > N_FILES * ROWS_A_FILE / 2:
                with suppress(FileExistsError):
                    (tmp_path / "killed").touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
            return read_cells(table, first_row, nlp)

        extract._read_cells = read_or_die

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 0}
    with distributed.LocalCluster(**local, processes=True) as cluster, cluster.get_client() as dask:
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        start += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1", "--nthreads", "1"]
        workers = [subprocess.Popen([*start, "--local-directory", tmp_path / n]) for n in "ab"]
        try:
            dask.wait_for_workers(2, timeout=240)
            dask.run(plant_kill)
            analyze(folder, tmp_path / "out", scheduler=cluster.scheduler_address)
            assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert contents(tmp_path / "out") == expected


def test_other_processes_need_the_very_same_pipeline(nlp, folder):
    with pytest.raises(OpinionError, match="differs from this machine's"):
        Recipe(digest="of other weights").load()
    with pytest.raises(OpinionError, match=r"nlp\.to_disk"):
        analyze(folder, model=nlp, jobs=2)


def test_the_batch_function_gives_the_rows_of_the_whole_job(nlp):
    frame = pl.DataFrame({"Review": [GOOD, None, BAD], "id": [7, 8, 9]})
    whole = analyze(frame, model=nlp).opinions.drop("category", "inferred", "rival")
    batches = [extract_opinions(frame[:2]), extract_opinions(frame[2:], first_row=3)]
    assert pl.concat(batch.opinions for batch in batches).equals(whole)
    assert batches[0].skipped.rows() == [(2, "empty", None)]
    assert extract_opinions(frame.clear()).opinions.schema == whole.schema
