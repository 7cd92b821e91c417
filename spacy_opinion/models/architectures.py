"""What configs name under `@architectures`."""

from pathlib import Path
from typing import Any

from spacy import registry

from ..errors import OpinionError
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
) -> OpinionCRF:
    """`functions` are types of Qi and Chen's Table II; templates and transitions add to them."""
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
    return OpinionCRF(settings, encoder)


@registry.architectures("spacy_opinion.SmallEncoder.v1")
def build_small_encoder(
    embed_width: int, hidden_width: int, width: int, dropout: float, vectors: Path | None = None
) -> Encoder:
    """`vectors` is an .npz file of `words` and their pretrained `vectors`, read only to train."""
    return SmallEncoder(embed_width, hidden_width, width, dropout, vectors)


@registry.architectures("spacy_opinion.TransformerEncoder.v1")
def build_transformer(
    name: str, frozen_layers: int = 0, rate_scale: float = 0.03, int8: bool = False
) -> Any:
    """`rate_scale` multiplies the optimizer's learning rate for the pretrained weights.
    `int8` predicts with quantised weights where there is no GPU.
    """
    try:
        from .transformer import TransformerEncoder
    except ImportError as error:
        raise OpinionError("This model needs spacy-opinion[transformer] installed.") from error
    return TransformerEncoder(name, frozen_layers, rate_scale, int8)
