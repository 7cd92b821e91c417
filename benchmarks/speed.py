"""Every component and command beside its peers, in one process and on one thread.

    python benchmarks/speed.py hotels.jsonl.gz news/ [--only opinion_crf] [--model PIPELINE]

Each measurement has a new pipeline, so its caches of words start empty. Contenders take turns, and
the least processor time of each counts. Loading is not timed; tokenizing and reading results are.
"""

import argparse
import gc
import re
import resource
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars
from contenders import LOADERS, SAMPLE, SLOW_LOADERS, Run, trained
from texts import read_texts
from threadpoolctl import threadpool_limits

SLOW_WORDS = 10_000  # slow peers read only the start of each input
MILLION = "1M characters"


class Job(NamedTuple):
    texts: list[str]
    batched: bool


def first_words(texts: list[str], n_words: int) -> list[str]:
    totals = accumulate(len(text.split()) for text in texts)
    return [text for text, total in zip(texts, totals, strict=True) if total <= n_words]


def make_jobs(streams: dict[str, list[str]]) -> dict[str, Job]:
    reviews = next(iter(streams.values()))
    split = (each for text in reviews[:2000] for each in re.split(r"(?<=[.!?]) ", text))
    sentences = [each for each in split if 5 <= len(each.split()) <= 25][:3000]
    return {
        **{name: Job(texts, True) for name, texts in streams.items()},
        "Sentences, batched": Job(sentences, True),
        "One sentence a call": Job(sentences, False),
        "One review a call": Job(reviews[:1000], False),
        MILLION: Job([" ".join(reviews)[:1_000_000]], False),
    }


def words_a_second(load: Callable[[], Run], texts: list[str], batched: bool) -> float:
    run = load()
    deque(run(["A fine lens, but not a very good strap."], batched), 0)
    gc.collect()
    start = time.process_time()
    deque(run(texts, batched), 0)
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


def time_components(loaders: dict[str, Callable[[], Run]], jobs: dict[str, Job], runs: int) -> None:
    best: dict[tuple[str, str], float] = {}
    for job, (texts, batched) in [*jobs.items()] * runs:
        for name, load in loaders.items():
            is_slow = name not in LOADERS
            if job == MILLION and (is_slow or name == "VADER"):  # VADER's time is quadratic
                continue
            speed = words_a_second(
                load, first_words(texts, SLOW_WORDS) if is_slow else texts, batched
            )
            best[name, job] = max(speed, best.get((name, job), 0))

    def cell(name: str, job: str) -> str:
        if (name, job) not in best:
            return ""
        ratio = f" ({best[name, job] / best['VADER', job]:.3g})" if job != MILLION else ""
        return f"{best[name, job] / 1000:,.{int(best[name, job] < 20_000)}f}{ratio}"

    print("Thousands of words a second (times VADER)\n")
    print("| |", " | ".join(jobs), "|\n|---" + "|--:" * len(jobs) + "|")
    for name in loaders:
        print(f"| {name} |", " | ".join(cell(name, job) for job in jobs), "|")


def time_commands(reviews: list[str], folder: Path) -> None:
    """Each is a process of its own, start-up included."""
    gold, few, many = folder / "gold.spacy", folder / "few.csv", folder / "many.csv"
    polars.DataFrame({"text": reviews[:300]}).write_csv(few)
    polars.DataFrame({"text": reviews}).write_csv(many)
    commands: dict[str, list[object]] = {
        "--help": [],
        "analyze, 300 reviews": [few, "--output", folder / "few"],
        f"analyze, {len(reviews):,} reviews": [many, "--output", folder / "many"],
        "convert, the sample": [*SAMPLE, "--output", gold],
        "score, the sample": ["opinion_crf", gold],
        "adapt, 300 reviews": ["--reviews", few, "--output", folder / "adapted"],
        "calibrate, the sample": [folder / "adapted", gold],
        "selftag, 300 reviews": [gold, few, "--output", folder / "more.spacy"],
        "topics suggest, 300 reviews": ["Rude staff", few],
    }
    print("\n| Command | Seconds | Processor seconds |\n|---|--:|--:|")
    for name, arguments in commands.items():
        command = [sys.executable, "-m", "spacy_opinion", *name.split(",")[0].split(), *arguments]
        start, used = time.perf_counter(), _children_time()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        print(f"| {name} | {time.perf_counter() - start:.1f} | {_children_time() - used:.1f} |")


def _children_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("streams", type=Path, nargs="+", help="the first one holds reviews")
    parser.add_argument("--only", nargs="+", help="contenders beside VADER, or `commands`")
    parser.add_argument("--model", type=Path, help="a trained pipeline, such as the transformer")
    parser.add_argument("--words", type=int, default=2_000_000, help="the most from each stream")
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    streams = {p.name.split(".")[0]: first_words(read_texts(p), args.words) for p in args.streams}
    loaders = LOADERS | SLOW_LOADERS
    loaders = {
        name: loaders[name] for name in ("VADER", *(args.only or loaders)) if name in loaders
    }
    if args.model:
        loaders[args.model.name] = partial(trained, args.model)
    if len(loaders) > 1:
        with threadpool_limits(1):
            time_components(loaders, make_jobs(streams), args.runs)
    if not args.only or "commands" in args.only:
        with TemporaryDirectory() as folder:
            time_commands(next(iter(streams.values())), Path(folder))


if __name__ == "__main__":
    main()
