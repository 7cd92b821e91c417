"""The results of cross-validation as pictures: F, with its standard deviation over the folds."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..scoring.paper import SCORINGS
from .comparison import Results
from .tables import SCORING_TITLES, name_combination, name_kind

_COLOURS = ("#0072b2", "#e69f00", "#999999", "#56b4e9", "#009e73")  # safe for the colour-blind


def plot_methods(results: Results) -> bytes:
    kinds = [*results["types"], "aspect", "opinion", "intensifier", "phrase"]
    figure = _start(results, height=6.5)
    for axes, scoring in zip(figure.subplots(2, sharex=True), SCORINGS, strict=True):
        methods = results[scoring]["methods"]
        width = 0.8 / len(methods)
        for number, (name, summary) in enumerate(methods.items()):
            places = np.flatnonzero([kind in summary for kind in kinds])
            means, sds = _percentages([summary[kinds[place]]["f"] for place in places])
            centres = places - 0.4 + width * (number + 0.5)
            style = {"color": _COLOURS[number], "error_kw": {"linewidth": 0.8}}
            axes.bar(centres, means, width, yerr=sds, label=name, **style)
        axes.set_xticks(range(len(kinds)), map(name_kind, kinds), parse_math=False)
        axes.set(ylabel=f"F {SCORING_TITLES[scoring]}", ylim=(0, 100), axisbelow=True)
        axes.grid(axis="y", alpha=0.3)
    handles, names = axes.get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names), frameon=False)
    return _to_png(figure)


def plot_functions(results: Results) -> bytes:
    rows = [(n, row) for n, each in enumerate(results["rounds"], 1) for row in each["feature_sets"]]
    names = [f"Round {n}: {name_combination(row['combinations'][0])}" for n, row in rows]
    figure = _start(results, height=4.5)
    for axes, scoring in zip(figure.subplots(1, 2, sharey=True), SCORINGS, strict=True):
        means, sds = _percentages([row[scoring]["average"]["f"] for _, row in rows])
        axes.errorbar(means, names, xerr=sds, fmt="o", color=_COLOURS[0], linewidth=0.8)
        axes.set_xlabel(f"Average F {SCORING_TITLES[scoring]}")
        axes.grid(axis="x", alpha=0.3)
    axes.invert_yaxis()
    return _to_png(figure)


def _start(results: Results, height: float) -> Figure:
    corpus = results["corpus"]
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.suptitle(
        f"{corpus['name']}, {corpus['sentences']:,} sentences: mean and standard deviation of "
        f"{results['settings']['folds']} folds",
        parse_math=False,
    )
    return figure


def _percentages(cells: Sequence[dict[str, Any]]) -> tuple[list[float], list[float]]:
    return [100 * cell["mean"] for cell in cells], [100 * cell["sd"] for cell in cells]


def _to_png(figure: Figure) -> bytes:
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
