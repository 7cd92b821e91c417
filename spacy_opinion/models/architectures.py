"""What configs name under `@architectures`."""

from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from spacy import registry

from .. import weights
from ..errors import OpinionError, needing
from .encoder import Encoder
from .functions import feature_set
from .opinion_crf import OpinionCRF
from .settings import CrfSettings
from .small_encoder import SmallEncoder


@registry.architectures("spacy_opinion.CRF.v1")
def build_crf(
    templates: list[str] | None = None,
    transitions: list[str] | None = None,
    encoder: Encoder | None = None,
    trainer: str = CrfSettings.trainer,
    variance: float = CrfSettings.variance,
    iterations: int = CrfSettings.iterations,
    link_width: int = CrfSettings.link_width,
    beam: float | None = CrfSettings.beam,
    functions: list[int] | None = None,
    training_beam: float | None = CrfSettings.training_beam,
    constrained: bool = CrfSettings.constrained,
    start_from: str | None = None,
) -> OpinionCRF:
    """`functions` are types of Qi and Chen's Table II; templates and transitions add to them.
    `start_from` is "bundled" or a weight file, whose encoder and linker learn the corpus's labels.
    """
    if functions is not None:
        table = feature_set(functions)
        templates = [*table.templates, *(templates or ())]
        transitions = [*table.transitions, *(transitions or ())]
    settings = CrfSettings(
        CrfSettings.templates if templates is None else templates,
        CrfSettings.transitions if transitions is None else transitions,
        trainer,
        variance,
        iterations,
        link_width,
        beam,
        training_beam,
        constrained,
    )
    if encoder is not None and (settings.is_like_crfsuite or training_beam is not None):
        raise OpinionError("trainer, constrained and training_beam are for a CRF with no encoder.")
    if start_from is not None and encoder is None:
        raise OpinionError("start_from is for a CRF with an encoder.")
    return OpinionCRF(settings, encoder, partial(_open_start, start_from) if start_from else None)


def _open_start(source: str) -> AbstractContextManager[weights.State]:
    kind = OpinionCRF.kind
    data = weights.read_bundled(kind, "en") if source == "bundled" else Path(source).read_bytes()
    return weights.loading(kind, data, source)


@registry.architectures("spacy_opinion.SmallEncoder.v1")
def build_small_encoder(
    embed_width: int, hidden_width: int, width: int, dropout: float, vectors: Path | None = None
) -> Encoder:
    """`vectors` is an .npz file of `words` and their pretrained `vectors`, read only to train."""
    return SmallEncoder(embed_width, hidden_width, width, dropout, vectors)


@registry.architectures("spacy_opinion.TransformerEncoder.v1")
def build_transformer(
    name: str, frozen_layers: int = 0, rate_scale: float = 0.03, quick: bool = False
) -> Any:
    """`rate_scale` multiplies the optimizer's learning rate for the pretrained weights.
    `quick` predicts in bfloat16 where the hardware has it, and otherwise in int8.
    """
    with needing("transformer", "This model"):
        from .transformer import TransformerEncoder
    return TransformerEncoder(name, frozen_layers, rate_scale, quick)
