"""What the tests of `analyze` share."""

import csv

from typer.testing import CliRunner

from spacy_opinion.cli import app

GOOD, BAD = "The battery life is really great.", "On Monday, the strap was not comfortable."
CLEAN = f'id,title,text\n007,Excellent,{GOOD}\n008,,"{BAD}"\n'
FOUND = [
    (1, "title", None, "Excellent", "positive"),
    (1, "text", "battery life", "great", "positive"),
    (2, "text", "strap", "comfortable", "negative"),
]


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def found(result):
    return result.opinions.select("row", "column", "aspect", "opinion", "polarity").rows()


def read_output(folder, separator=",", name="opinions.csv"):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def command(*arguments, stdin=None):
    arguments = ["analyze", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, stdin, catch_exceptions=False).output
