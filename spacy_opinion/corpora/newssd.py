"""NewsSD: a table of separate sentences, each `SUBJ` or `OBJ`."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path

from ..errors import OpinionError
from ..records.sentence_labels import Labels
from .articles import check_sentence, make_article
from .gold import Article, Notes, choose
from .lines import read_lines, reporting

HEADER = re.compile(r'(?:^|[,;\t])[" ]*sentence[" ]*([,;\t])[" ]*label\b', re.IGNORECASE)


def read(path: Path, notes: Notes) -> Iterator[Article]:
    lines = dropwhile(lambda line: not HEADER.search(line[1]), read_lines(path))
    first, header = next(lines, (0, ""))
    found = HEADER.search(header)
    if not found:
        raise OpinionError(f"{path} has no header with the columns Sentence and Label.")
    rows = csv.reader(chain([header], (line for _, line in lines)), delimiter=found[1])
    number = first
    try:
        names = [name.strip().lower() for name in next(rows)]
        if "sentence" not in names:
            raise csv.Error("the header's quotation marks do not pair up")
        column, number = names.index("sentence"), first + 1
        for row in rows:
            if any(map(str.strip, row)):
                with reporting(path, number):
                    text, label = [*row[column:], "", ""][:2]
                    labels = Labels(choose(label, ("SUBJ", "OBJ"), "the label") == "SUBJ")
                    sentence = check_sentence(text, [labels], notes)
                yield make_article([sentence], {"id": f"{path.stem}:{number}"})
            number = first + rows.line_num
    except csv.Error as error:
        raise OpinionError(f"{path}, line {number}: {error}") from None
