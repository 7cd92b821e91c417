import csv
import hashlib
import io
import json
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora import download
from spacy_opinion.corpora.reader import read_docs

ASSETS = Path(__file__).parents[1] / "assets"
NLP = spacy.blank("en")
TEXTS = {
    "shop/all reviews.txt": "é|Nice café|Poor soup|Fine bread".encode(),
    "shop/cameras.txt": b"##Sharp lens",
    "trees/list": b"b\na\n",
    "trees/parts/a": b"A",
    "trees/parts/b": b"B",
}


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.awake.wait()
            found = self.path in httpd.files
            self.send_response(200 if found else 404)
            self.end_headers()
            self.wfile.write(httpd.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.awake = threading.Event()
        httpd.awake.set()
        httpd.files = {
            "/o/shop/c1/data/all%20reviews.txt": TEXTS["shop/all reviews.txt"],
            "/o/shop/c1/set.zip": zipped({"set/cameras.txt": TEXTS["shop/cameras.txt"]}),
            "/o/trees/c2/list": TEXTS["trees/list"],
            "/o/trees/zip/c2": zipped({"trees-c2/x/parts/a": "A", "trees-c2/x/parts/b": "B"}),
        }
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield httpd
        httpd.awake.set()
        httpd.shutdown()


@pytest.fixture
def run(tmp_path, monkeypatch, server):
    """Runs a command in a small project whose downloads all go to the test's own server."""
    monkeypatch.chdir(tmp_path)
    for name, content in TEXTS.items():
        Path("mirror", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mirror", name).write_bytes(content)
    Path("assets/labels").mkdir(parents=True)
    Path("assets/sample").mkdir()
    Path("assets/sample/toys.txt").write_text("[Fun|P>1] [toy|CO1].\nYes.\n\n" * 20)
    Path("assets/sources.tsv").write_text(
        "source\trepository\tcommit\tlicence\nshop\to/shop\tc1\tMIT\ntrees\to/trees\tc2\tMIT\n"
    )
    rows = ["path\tupstream\tsha256\tparts"]
    for name, upstream, parts in [
        ("shop/all reviews.txt", "data/all reviews.txt", ""),
        ("shop/cameras.txt", "set.zip!set/cameras.txt", ""),
        ("trees/list", "list", ""),
        ("trees/train", "!x/parts", "trees/list"),
    ]:
        checksum = hashlib.sha256(TEXTS.get(name, b"BA")).hexdigest()
        rows.append(f"{name}\t{upstream}\t{checksum}\t{parts}")
    Path("assets/files.tsv").write_text("\n".join(rows))
    with Path("assets/labels/reviews.jsonl").open("w") as labels:
        for split, offset, length in [("train", 3, 10), ("dev", 14, 9), ("test", 24, 10)]:
            sentences = [[split, offset, length, "0-4:P>1 5-9:CO1"]]
            review = {"split": split, "file": "shop/all reviews.txt", "sentences": sentences}
            print(json.dumps(review), file=labels)
    Path("assets/labels/cameras.jsonl").write_text(
        json.dumps({"file": "shop/cameras.txt", "sentences": [["c", 2, 10, ""]]})
    )
    base_url = f"http://127.0.0.1:{server.server_port}"

    def invoke(*arguments):
        arguments = [*arguments, "--base-url", base_url]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    return invoke


def load(part):
    return list(read_docs(f"corpus/{part}.spacy", NLP))


def corpus_name():
    return json.loads(Path("corpus/corpus.json").read_text())["name"]


def reviews_in(part):
    sources = [doc.user_data["opinion_source"] for doc in load(part)]
    return {(source["domain"], source["review"]) for source in sources}


@pytest.mark.parametrize("mirror", ["", "mirror"])
def test_labels_are_joined_to_the_public_text(run, server, mirror):
    if mirror:
        server.files.clear()
    run("prepare", "--mirror", mirror)
    texts = {part: [doc.text for doc in load(part)] for part in ["train", "dev", "cameras"]}
    assert texts == {
        "train": ["Nice café", "Sharp lens"],
        "dev": ["Poor soup"],
        "cameras": ["Sharp lens"],
    }
    assert load("train")[0]._.opinions[0].aspect.text == "café"
    server.files.clear()
    run("prepare")
    assert corpus_name() == "public-reviews"  # from the cache


@pytest.mark.parametrize("mirror", ["", "mirror"])
def test_a_source_is_fetched_by_name_and_its_parts_are_joined(run, mirror):
    assert "2 files verified" in run("fetch", "trees", "--mirror", mirror)
    assert Path("assets/public/trees/train").read_bytes() == b"BA"


@pytest.mark.parametrize("trouble", ["missing", "silent"])
def test_the_sample_stands_in_for_unreachable_text(run, server, monkeypatch, trouble):
    if trouble == "missing":
        server.files.clear()
    else:
        monkeypatch.setattr(download, "_SECONDS_TO_ANSWER", 0.1)
        server.awake.clear()
    assert "cannot be reached" in run("prepare")
    assert corpus_name() == "sample"
    assert [len(load(part)) for part in ["train", "dev", "test", "cameras"]] == [32, 4, 4, 40]
    held_out = reviews_in("test")
    assert not reviews_in("train") & (reviews_in("dev") | held_out)
    run("prepare", "--sample")
    assert reviews_in("test") == held_out
    with pytest.raises(OpinionError, match="Cannot download"):
        run("fetch", "shop")


def test_a_wrong_checksum_is_an_error(run, server):
    server.files["/o/shop/c1/data/all%20reviews.txt"] += b"!"
    with pytest.raises(OpinionError, match="checksum of shop/all reviews"):
        run("prepare")
    assert not Path("corpus").exists() and not Path("assets/public").exists()
    run("prepare", "--mirror", "mirror")
    Path("assets/public/shop/cameras.txt").write_text("changed")
    with pytest.raises(OpinionError, match="Delete"):
        run("prepare")


def test_bad_settings_are_errors(run):
    Path("mirror/shop/cameras.txt").unlink()
    for arguments, cause in [
        (["prepare", "--mirror", "mirror"], "lacks shop/cameras.txt"),
        (["prepare", "--mirror", "absent"], "not a folder"),
        (["prepare", "--assets", "absent"], "is missing"),
        (["fetch", "nope"], "Use shop, trees"),
    ]:
        with pytest.raises(OpinionError, match=cause):
            run(*arguments)


def test_the_bundled_sample_is_large_enough(run):
    shutil.rmtree("assets/sample")
    shutil.copytree(ASSETS / "sample", "assets/sample")
    run("prepare", "--sample")
    assert len({doc.text for doc in load("cameras")}) >= 500


def test_every_labelled_file_is_pinned():
    def column(table, name):
        rows = csv.DictReader((ASSETS / table).read_text().splitlines(), delimiter="\t")
        return {row[name] for row in rows}

    lines = [line for path in ASSETS.glob("labels/*") for line in path.read_text().splitlines()]
    pinned = column("files.tsv", "path")
    assert lines and {json.loads(line)["file"] for line in lines} <= pinned
    assert {path.split("/")[0] for path in pinned} == column("sources.tsv", "source")
