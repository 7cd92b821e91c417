"""Training and predicting in every fold. Each run is saved as soon as it ends."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

import scipy.optimize  # noqa: F401  (its BLAS must be loaded before the threads can be limited)
import spacy
from joblib import Parallel, delayed
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config
from threadpoolctl import threadpool_limits

from ..corpora.gold import Notes, Record, make_gold_doc
from ..files import replacing
from ..records.annotation import Annotation
from ..records.store import name_rows
from .folds import Fold, divide, make_fold
from .learner import Learner, crf_config, hmm_config, tagger_config
from .paper_settings import FUNCTIONS
from .selftag import SelfTagged, self_tag, with_variants


@dataclass(frozen=True)
class Settings:
    folds: int
    seed: int
    expansion: int  # the most variants of a labelled sentence
    variance: float
    iterations: int


class Run(NamedTuple):
    """A method and what it learns from. `third` is the fate of a third of the training parts."""

    method: Literal["crf", "crfsuite", "hmm", "rules"]
    third: Literal["self-tagged", "left out", "labelled"] = "self-tagged"
    expanded: bool = True
    functions: tuple[int, ...] = FUNCTIONS


class Outcome(NamedTuple):
    predictions: list[Annotation]  # for the held-out part
    self_tagging: dict[str, int] | None


class Experiment:
    """With `resume`, a run that `folder` holds for the same data and settings is not repeated."""

    def __init__(
        self,
        records: Sequence[Record],
        settings: Settings,
        folder: Path,
        *,
        jobs: int = 1,
        resume: bool = False,
        on_fold: Callable[[int], None] | None = None,
    ) -> None:
        self.settings, self.parts = settings, divide(records, settings.folds, settings.seed)
        self._folder, self._jobs, self._resume, self._on_fold = folder, jobs, resume, on_fold
        self._finished: set[Run] = set()
        inputs = [version("spacy-opinion"), asdict(settings), self.parts]
        self._inputs_digest = _digest(inputs)

    def run(self, runs: Iterable[Run]) -> dict[Run, list[Outcome]]:
        """Each run's outcome in each fold."""
        distinct, folds = list(dict.fromkeys(runs)), range(self.settings.folds)
        tasks = (
            delayed(_run_fold)(self.parts, fold, self.settings, self._missing(distinct, fold))
            for fold in folds
        )
        finished = Parallel(self._jobs, return_as="generator_unordered")(tasks)
        for count, _ in enumerate(finished, 1):
            if self._on_fold:
                self._on_fold(count)
        self._finished.update(distinct)
        return {run: [_load(self._file(run, fold)) for fold in folds] for run in distinct}

    def _missing(self, runs: Sequence[Run], fold: int) -> dict[Run, Path]:
        files = {run: self._file(run, fold) for run in runs if run not in self._finished}
        return {run: file for run, file in files.items() if not (self._resume and file.exists())}

    def _file(self, run: Run, fold: int) -> Path:
        return self._folder / f"{fold}-{run.method}-{_digest([self._inputs_digest, run])}.json"


def _run_fold(
    parts: Sequence[list[Record]], number: int, settings: Settings, files: dict[Run, Path]
) -> None:
    """Nothing learnt outlives the fold, as its learners are made here."""

    @cache
    def learner_for(method: str, functions: tuple[int, ...]) -> Learner:
        return Learner(_config(method, functions, settings))

    @cache
    def self_tagged(method: str) -> SelfTagged:
        fold, learner = make_fold(parts, number, hide_labels=True), learner_for(method, FUNCTIONS)
        docs, cap, seed = _make_docs(fold), settings.expansion, settings.seed
        return self_tag(docs, fold.unlabelled, learner, expansion=cap, seed=seed)

    with threadpool_limits(1):
        for run, file in files.items():
            fold = make_fold(parts, number, hide_labels=run.third != "labelled")
            docs = with_variants(_make_docs(fold), settings.expansion * run.expanded, settings.seed)
            counts = None
            if run.third == "self-tagged":
                # First-order CRFs borrow the paper's CRF's sentences, which saves their rounds.
                tagged = self_tagged("hmm" if run.method == "hmm" else "crf")
                docs += tagged.docs
                counts = {
                    "accepted": len(tagged.docs),
                    "rejected": len(tagged.rejected),
                    "rounds": len(tagged.rounds),
                }
            learner = learner_for(run.method, run.functions)
            learner.fit(docs)
            with replacing(file) as scratch:
                outcome = Outcome(learner.tag(fold.held_out), counts)
                scratch.write_text(json.dumps(outcome), encoding="utf-8")


def _make_docs(fold: Fold) -> list[Doc]:
    return [make_gold_doc(english(), record, Notes()) for record in fold.labelled]


@cache
def english() -> Language:
    """A blank pipeline, which takes longer to make than a small corpus takes to learn."""
    return spacy.blank("en")


def _config(method: str, functions: tuple[int, ...], settings: Settings) -> Config:
    if method == "rules":
        return tagger_config("opinion_rules")
    if method == "hmm":
        return hmm_config()
    trainer, iterations = "lbfgs", settings.iterations
    if method == "crfsuite":  # its steps are not preconditioned, so it needs more of them
        trainer, iterations = "crfsuite", 3 * iterations
    return crf_config(functions, trainer=trainer, variance=settings.variance, iterations=iterations)


def _load(file: Path) -> Outcome:
    predictions, self_tagging = json.loads(file.read_text(encoding="utf-8"))
    annotations = [name_rows(tables) for tables in predictions]
    return Outcome(annotations, self_tagging)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]
