"""The whole `analyze` command beside bare `nlp.pipe`.

    python benchmarks/analyze.py REVIEWS.csv [--times 10] [--jobs 1 2]

The file needs `title` and `text` columns. Each contender is a process of its own, start-up
included, and the memory is the highest sum over it and its workers, with shared pages counted once
(Linux's PSS). `nlp.pipe` is timed by itself as well, without start-up or reading.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil

BARE = """
import csv, sys, time, spacy
nlp = spacy.blank("en")
nlp.add_pipe("opinion_crf")
nlp("Load the weights.")
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row[name] for row in csv.DictReader(file) for name in ("title", "text") if row[name]]
start = time.perf_counter(), time.process_time()
for _ in nlp.pipe(texts):
    pass
print(f"{time.perf_counter() - start[0]:.1f} | {time.process_time() - start[1]:.1f}")
"""


def processor_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(name: str, *arguments: object) -> str:
    start, used, peak = time.perf_counter(), processor_time(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.25)
    if process.wait():
        sys.exit(f"{name} failed.")
    seconds, used = time.perf_counter() - start, processor_time() - used
    print(f"| {name} | {seconds:.1f} | {used:.1f} | {peak / 1e6:,.0f} |", flush=True)
    return process.stdout.read().decode().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--times", type=int, default=1, help="repeat the file this often")
    parser.add_argument("--jobs", type=int, nargs="*", default=[0], help="0 for the default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, "reviews.csv"), pl.scan_csv(options.reviews, infer_schema=False)
        # With a column of its own, a copy is no duplicate.
        pl.concat(rows.with_columns(copy=copy) for copy in range(options.times)).sink_csv(path)
        print("| | Seconds | Processor seconds | Peak MB |\n|---|---|---|---|")
        alone = measure("A script around `nlp.pipe`", "-c", BARE, path)
        print(f"| Its `nlp.pipe` loop alone | {alone} | |")
        for jobs in options.jobs:
            more = ["--jobs", str(jobs)] if jobs else []
            command = "-m", "spacy_opinion", "analyze", path, "--output", Path(folder, "out"), *more
            measure(f"`{' '.join(['analyze', *more])}`", *command)


if __name__ == "__main__":
    main()
