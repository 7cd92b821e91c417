"""A pipeline that is trained from scratch again and again, as self-tagging and folds need."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import create_train_batches
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config

from ..errors import OpinionError
from ..pipes.tagger import Tagger
from ..records import store
from ..records.annotation import Annotation
from .paper_settings import FUNCTIONS, ITERATIONS, VARIANCE


def crf_config(
    functions: Sequence[int] = FUNCTIONS,
    *,
    trainer: str = "lbfgs",
    variance: float = VARIANCE,
    iterations: int = ITERATIONS,
) -> Config:
    model = {
        "@architectures": "spacy_opinion.CRF.v1",
        "functions": list(functions),
        "trainer": trainer,
        "variance": variance,
        "iterations": iterations,
    }
    return tagger_config("opinion_crf", model=model)


def hmm_config() -> Config:
    return tagger_config("opinion_hmm")


def tagger_config(factory: str, **settings: Any) -> Config:
    """One English tagger, which learns from its whole corpus in one update."""
    whole_corpus = {"@batchers": "spacy.batch_by_sequence.v1", "size": 10**9, "get_length": None}
    return Config(
        {
            "nlp": {"lang": "en", "pipeline": [factory]},
            "components": {factory: {"factory": factory, **settings}},
            "training": {"seed": 0, "max_epochs": 1, "batcher": whole_corpus},
        }
    )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """The folder, which must be new or empty, appears only when it is complete."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", ".", folder.parent) as scratch:
        nlp.to_disk(Path(scratch) / "pipeline")
        (Path(scratch) / "pipeline").replace(folder)


class Learner:
    """Trains as the config's [training] section says, but has no dev set to stop early on."""

    def __init__(self, config: Config) -> None:
        self.nlp = load_model_from_config(config.interpolate(), auto_fill=True)
        self._training = self.nlp.config["training"]
        taggers = [(name, pipe) for name, pipe in self.nlp.pipeline if isinstance(pipe, Tagger)]
        if len(taggers) != 1:
            raise OpinionError(f"The config needs one opinion tagger, and has {len(taggers)}.")
        name, tagger = taggers[0]
        self._key = tagger.cfg["key"]
        frozen = name in self._training["frozen_components"]
        self.learns = hasattr(tagger, "update") and not frozen
        if self._training["max_epochs"] <= 0 and self._training["max_steps"] <= 0:
            raise OpinionError("The config's training never ends. Set max_epochs or max_steps.")

    def fit(self, labelled: Iterable[Doc]) -> None:
        """Replace whatever was learnt before."""
        if not self.learns:
            return
        nlp, training = self.nlp, self._training
        fix_random_seed(training["seed"])
        examples = [Example(nlp.make_doc(doc.text), doc) for doc in labelled]
        with nlp.select_pipes(disable=training["frozen_components"]):
            optimizer = nlp.initialize(lambda: examples, sgd=nlp.create_optimizer())
        batcher = registry.resolve({"batcher": training["batcher"]})["batcher"]
        epochs = max(training["max_epochs"], 0)
        batches = create_train_batches(nlp, lambda _: examples, batcher, epochs)
        for _, batch in islice(batches, training["max_steps"] or None):
            nlp.update(
                batch,
                drop=training["dropout"],
                sgd=optimizer,
                exclude=training["frozen_components"],
                annotates=training["annotating_components"],
            )
            optimizer.step_schedules()

    def tag(self, texts: Iterable[str]) -> list[Annotation]:
        return [store.read(doc, self._key) for doc in self.nlp.pipe(texts)]
