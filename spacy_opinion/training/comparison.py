"""The runs behind each of the paper's tables, and their scores as plain data."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import combinations
from statistics import fmean, stdev
from typing import Any

from ..corpora.gold import Notes, make_gold_doc
from ..lang.cues import load_cues
from ..models.functions import FeatureSet, feature_set
from ..models.negation import Negator
from ..models.renegate import renegate
from ..models.words import WordReader
from ..scoring.paper import SCORINGS, GoldText, Scores, find_infrequent, score_fold
from ..scoring.significance import anova, paired_test
from .experiment import Experiment, Outcome, Run, english
from .paper_settings import FUNCTIONS, NEGATION

Results = dict[str, Any]
Summary = dict[str, dict[str, dict[str, Any]]]  # kind -> measure -> mean, sd and folds

CRF, HMM, RULES = "CRF", "L-HMM", "Rules"
FIRST_ORDER = (1, 2, 4)  # the nearest to the paper's 1+3+5 that CRFsuite can express
CRFSUITE = "CRFsuite 1+2+4"
METHODS = {
    CRF: Run("crf"),
    HMM: Run("hmm"),
    RULES: Run("rules", "left out", expanded=False),
    "CRF 1+2+4": Run("crf", functions=FIRST_ORDER),
    CRFSUITE: Run("crfsuite", functions=FIRST_ORDER),
}
# Each step of the ablation: its run's settings, and the step that it is tested against.
STEPS: dict[str, tuple[dict[str, Any], str | None]] = {
    "labelled two thirds": ({"third": "left out", "expanded": False}, None),
    "with expansion": ({"third": "left out"}, "labelled two thirds"),
    "with expansion, last third self-tagged": ({}, "with expansion"),
    "with expansion, last third labelled": ({"third": "labelled"}, "with expansion"),
}


class Scorer:
    """Scores runs on the held-out parts. It alone reads their labels."""

    def __init__(self, experiment: Experiment) -> None:
        docs = [[make_gold_doc(english(), r, Notes()) for r in part] for part in experiment.parts]
        self._words = [WordReader()(part) for part in docs]
        self._golds = [[GoldText(doc) for doc in part] for part in docs]
        corpus = [gold for part in self._golds for gold in part]
        self._infrequent = find_infrequent(corpus)
        self.types = sorted({a.label for gold in corpus for a in gold.annotation.aspects})

    def summarise(
        self, run: Run, outcomes: Sequence[Outcome], negation: str | None = NEGATION
    ) -> dict[str, Summary]:
        """A summary for each way of scoring."""
        negator = Negator(negation, load_cues("en"), english().make_doc)
        folds: dict[str, list[Scores]] = {scoring: [] for scoring in SCORINGS}
        for outcome, words, golds in zip(outcomes, self._words, self._golds, strict=True):
            predictions = renegate(words, outcome.predictions, negator)
            for scoring in SCORINGS:
                scores = score_fold(predictions, golds, scoring, self._infrequent)
                folds[scoring].append(self._complete(scores, run))
        return {scoring: _summarise(scores) for scoring, scores in folds.items()}

    def _complete(self, scores: Scores, run: Run) -> Scores:
        """Add the paper's means, and leave out what it does not ask of the rules."""
        if run.method == "rules":
            kinds = {"overall": "aspect"} | {k: k for k in ("aspect", "opinion", "intensifier")}
            return {kind: scores[source] for kind, source in kinds.items() if source in scores}
        means = {"overall": self.types, "average": [*self.types, "opinion", "intensifier"]}
        for name, members in means.items():
            if present := [scores[kind] for kind in members if kind in scores]:
                scores[name] = {measure: fmean(s[measure] for s in present) for measure in "prf"}
        return scores


def compare_methods(experiment: Experiment) -> Results:
    """Tables IV and V, and the ablations."""
    methods, notes = dict(METHODS), []
    if not find_spec("spacy_crfsuite"):
        del methods[CRFSUITE]
        notes.append("CRFsuite is left out, because spacy-crfsuite is not installed.")
    steps = {
        name: {step: methods[name]._replace(**changes) for step, (changes, _) in STEPS.items()}
        for name in (CRF, HMM)
    }
    outcomes = experiment.run([*methods.values(), *steps[CRF].values(), *steps[HMM].values()])
    scorer = Scorer(experiment)
    scores = {run: scorer.summarise(run, folds) for run, folds in outcomes.items()}
    negated = {
        mode or "none": scorer.summarise(methods[CRF], outcomes[methods[CRF]], mode)
        for mode in (None, NEGATION, "scope")
    }

    def tables(scoring: str) -> Results:
        by_method = {name: scores[run][scoring] for name, run in methods.items()}
        return {
            "methods": by_method,
            "anova": _test([by_method[name] for name in (CRF, HMM, RULES)]),
            "paired": _test([by_method[CRF], by_method[HMM]], paired=True),
            "training": {
                name: _ablate(
                    {step: scores[run][scoring] for step, run in runs.items()},
                    {step: against for step, (_, against) in STEPS.items()},
                )
                for name, runs in steps.items()
            },
            "negation": _ablate(
                {mode: summaries[scoring] for mode, summaries in negated.items()},
                {NEGATION: "none", "scope": NEGATION},
            ),
        }

    return {
        "notes": notes,
        "types": scorer.types,
        "self_tagging": {name: [o.self_tagging for o in outcomes[methods[name]]] for name in steps},
        **{scoring: tables(scoring) for scoring in SCORINGS},
    }


def compare_functions(experiment: Experiment) -> Results:
    """Table III. Each round adds types to the last round's winner, by average F by tag."""
    scorer = Scorer(experiment)
    rounds: list[Results] = []
    winner: tuple[int, ...] = ()
    for types in [(1,), (2, 3, 4, 5), (6, 7), (8,)]:
        added = [more for n in range(len(types)) for more in combinations(types, n + 1)]
        equals: dict[FeatureSet, list[tuple[int, ...]]] = {}
        for more in added:
            equals.setdefault(feature_set((*winner, *more)), []).append((*winner, *more))
        runs = {Run("crf", "left out", functions=_to_fit(same)): same for same in equals.values()}
        rows: list[Results] = [
            {"combinations": runs[run], **scorer.summarise(run, outcomes)}
            for run, outcomes in experiment.run(runs).items()
        ]
        best = max(rows, key=lambda row: row["tag"]["average"]["f"]["mean"])
        rounds.append({"winner": rows.index(best), "feature_sets": rows})
        winner = best["combinations"][0]
    first, *others = (each["feature_sets"][each["winner"]] for each in rounds)
    for before, after in zip([first, *others], others, strict=False):
        after["paired"] = {s: _test([before[s], after[s]], paired=True) for s in SCORINGS}
    return {"notes": [], "types": scorer.types, "rounds": rounds}


def _to_fit(equals: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """One of some equal combinations: if possible the paper's, which the other tables fit too."""
    return FUNCTIONS if FUNCTIONS in equals else equals[0]


def _summarise(folds: Sequence[Scores]) -> Summary:
    """A fold whose gold has none of a kind is None in `folds`, and is not in the mean."""
    summary: Summary = {}
    for kind, measure in sorted({(k, m) for fold in folds for k in fold for m in fold[k]}):
        values = [fold[kind][measure] if kind in fold else None for fold in folds]
        known = [value for value in values if value is not None]
        sd = stdev(known) if len(known) > 1 else 0.0
        summary.setdefault(kind, {})[measure] = {"mean": fmean(known), "sd": sd, "folds": values}
    return summary


def _test(summaries: Sequence[Summary], *, paired: bool = False) -> Results:
    """A p value for each kind and measure, among the summaries that have that kind."""
    p_values: Results = {}
    for kind, measures in summaries[0].items():
        for measure in measures:
            samples = [
                [value for value in summary[kind][measure]["folds"] if value is not None]
                for summary in summaries
                if kind in summary
            ]
            p_value = paired_test(*samples) if paired else anova(samples)
            p_values.setdefault(kind, {})[measure] = p_value
    return p_values


def _ablate(summaries: dict[str, Summary], against: Mapping[str, str | None]) -> Results:
    rows: Results = {name: {"scores": summary} for name, summary in summaries.items()}
    for name, other in against.items():
        if other:
            paired = _test([summaries[name], summaries[other]], paired=True)
            rows[name] |= {"against": other, "paired": paired}
    return rows
