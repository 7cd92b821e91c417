"""Cross-validation as in Qi and Chen (IV, V), from a labelled file to its reports."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from ..corpora.gold import SOURCE_KEY, Record
from ..corpora.reader import read_docs
from ..corpora.splits import identify
from ..errors import OpinionError
from ..files import replacing_all
from ..records import store
from .comparison import compare_functions, compare_methods
from .experiment import Experiment, Settings, english
from .folds import group_by_review
from .plots import plot_functions, plot_methods
from .tables import functions_markdown, methods_markdown

_STUDIES = {
    "methods": (compare_methods, methods_markdown, plot_methods),
    "functions": (compare_functions, functions_markdown, plot_functions),
}


def cross_validate(
    corpus: Path,
    output: Path,
    study: str,
    settings: Settings,
    *,
    jobs: int = 1,
    resume: bool = False,
    on_fold: Callable[[int], None] | None = None,
) -> list[Path]:
    """Write the study's JSON, Markdown and plot into `output`, and return their paths."""
    compare, to_markdown, plot = _STUDIES[study]
    records = [
        Record(doc.text, store.read(doc), doc.user_data.get(SOURCE_KEY, {}))
        for doc in read_docs(corpus, english())
    ]
    if not any(record.annotation.aspects or record.annotation.verdicts for record in records):
        raise OpinionError(f"{corpus} has no aspects and no opinions to learn from.")
    about = {
        **identify(corpus),
        "sentences": len(records),
        "reviews": len(group_by_review(records)),
    }
    folder = output / "folds"
    folder.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(records, settings, folder, jobs=jobs, resume=resume, on_fold=on_fold)
    results = {"corpus": about, "settings": asdict(settings), **compare(experiment)}
    results["fold_sizes"] = [len(part) for part in experiment.parts]
    if unplaced := sum("review" not in record.source for record in records):
        results["notes"].append(
            f"{unplaced:,} sentences name no review and count as one review each, so sentences "
            "of one writer may be on both sides of a fold."
        )
    reports = {
        output / f"{study}.json": json.dumps(results, indent=1, allow_nan=False).encode(),
        output / f"{study}.md": to_markdown(results).encode(),
        output / f"{study}.png": plot(results),
    }
    with replacing_all(list(reports)) as scratches:
        for scratch, content in zip(scratches, reports.values(), strict=True):
            scratch.write_bytes(content)
    return list(reports)
