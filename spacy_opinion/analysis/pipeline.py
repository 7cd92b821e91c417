"""Which pipeline analyses the reviews, in a form that other processes can be sent."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import OpinionError
from ..pipes.tagger import Tagger
from ..pipes.trained import TrainedTagger
from ..records.store import DEFAULT_KEY

Model = Language | str | os.PathLike[str] | None


@dataclass(frozen=True)
class Recipe:
    """How a process gets the pipeline, once: by name or path, or else the bundled one."""

    model: str | None = None
    lang: str | None = None
    digest: str | None = None  # what its weights must be

    def load(self) -> Language:
        return _load(self)


def prepare_pipeline(model: Model, lang: str | None) -> tuple[Language, Recipe | None]:
    """The pipeline as it is now, and a recipe for the very same unless it came loaded."""
    if isinstance(model, Language):
        return _check(model, lang), None
    name = None if model is None else os.fspath(model)
    recipe = Recipe(str(Path(name).resolve()) if name and Path(name).exists() else name, lang)
    nlp = _build(recipe)
    return nlp, replace(recipe, digest=digest_pipeline(nlp))


def digest_pipeline(nlp: Language) -> str:
    """The same for pipelines with the same settings, opinion weights and release."""
    digest = hashlib.sha256(f"{version('spacy-opinion')} {nlp.config['components']}".encode())
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, TrainedTagger):
            digest.update(pipe.to_bytes())
    return digest.hexdigest()


def find_key(nlp: Language) -> str:
    """Where the pipeline stores its opinions."""
    keys = [pipe.cfg["key"] for _, pipe in nlp.pipeline if isinstance(pipe, Tagger)]
    if not keys:
        raise OpinionError(
            f"This pipeline has no component that finds opinions (it has {nlp.pipe_names}). "
            'Add one with nlp.add_pipe("opinion_crf"), or name no model to use the bundled one.'
        )
    return DEFAULT_KEY if DEFAULT_KEY in keys else keys[-1]


@lru_cache(maxsize=2)
def _load(recipe: Recipe) -> Language:
    nlp = _build(recipe)
    if recipe.digest not in (None, digest_pipeline(nlp)):
        raise OpinionError(
            "A worker's pipeline differs from this machine's. Give every worker the same model "
            "and the same release of spacy-opinion."
        )
    return nlp


def _build(recipe: Recipe) -> Language:
    try:
        if recipe.model is not None:
            nlp = spacy.load(recipe.model)
        else:
            nlp = spacy.blank(recipe.lang or "en")
            nlp.add_pipe("opinion_crf")
    except (OSError, ValueError, ImportError) as error:
        name = recipe.model or f"for the language {recipe.lang!r}"
        raise OpinionError(f"Cannot load the pipeline {name}: {error}") from None
    return _check(nlp, recipe.lang)


def _check(nlp: Language, lang: str | None) -> Language:
    if lang not in (None, nlp.lang):
        raise OpinionError(f"The pipeline is for the language {nlp.lang!r}, not {lang!r}.")
    find_key(nlp)
    return nlp
