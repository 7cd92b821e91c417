"""The benchmarks' input: a CSV or JSON Lines file with a `text` field, or a folder of texts."""

from pathlib import Path

import polars


def read_texts(path: Path) -> list[str]:
    if path.is_dir():
        return [file.read_text("utf-8") for file in sorted(path.rglob("*.txt"))]
    read = polars.read_csv if path.suffix == ".csv" else polars.read_ndjson
    return read(path, infer_schema_length=None)["text"].drop_nulls().to_list()
