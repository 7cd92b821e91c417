"""From a chain's best tags to linked spans with confidences, for the CRF and the HMM alike."""

import numpy as np

from ..chain import Posterior
from ..chain.jit import Array
from ..records.annotation import NOTHING
from . import linker
from .candidates import find_choices
from .gold import Gold
from .linker import Links, Params
from .scheme import Scheme, Spans
from .words import Words


def link_spans(
    words: Words, scheme: Scheme, posterior: Posterior, params: Params, vectors: Array | None = None
) -> tuple[Spans, Links]:
    """A link's probability is that of the whole record: the link and both of its spans."""
    spans = scheme.decode(posterior.path)
    choices = find_choices(words, spans, scheme.roles[spans.labels])
    logits = linker.sparse_logits(params, choices)
    if vectors is not None:
        logits += linker.dense_logits(params, choices, spans, vectors)[0]
    verdicts, aspects, p_link = linker.choose(choices, logits)
    # A span is no likelier than the tags at its two ends.
    ends = np.array([spans.firsts, spans.lasts - 1])
    p_span = posterior.unary[ends, posterior.path[ends]].min(axis=0)
    p_record = p_link * p_span[verdicts] * np.where(aspects == NOTHING, 1, p_span[aspects])
    return spans, Links(verdicts, aspects, p_record)


def fit_links(gold: Gold, scheme: Scheme) -> Params:
    """The weights of a linker that has no encoder."""
    choices = find_choices(gold.words, gold.spans, scheme.roles[gold.spans.labels])
    return {"link_features": linker.fit_sparse(choices, linker.right_choices(choices, gold.links))}
