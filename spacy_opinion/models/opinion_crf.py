"""The opinion tagger: a CRF finds the spans, and a linker pairs verdicts with aspects.

A word's tag scores are sparse features plus, if there is an encoder, a linear map of its vector.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from thinc.api import Optimizer

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.annotation import Annotation
from ..weights import State, take_array
from . import linker
from .candidates import find_choices
from .crf import CRF, Features
from .crfsuite import fit_with_crfsuite
from .dense import affine
from .encoder import Encoder, random_weights
from .found import Found
from .gold import Gold, align
from .linking import fit_links, link_spans
from .pos_source import PosSource
from .scheme import Scheme
from .settings import CrfSettings
from .small_encoder import SmallEncoder
from .templates import Templates
from .unconstrained import Unconstrained
from .words import Words


class OpinionCRF:
    kind = "crf"

    def __init__(
        self,
        settings: CrfSettings | None = None,
        encoder: Encoder | None = None,
        read_start: Callable[[], AbstractContextManager[State]] | None = None,
    ) -> None:
        """`read_start` opens a saved model, whose encoder and linker training starts from."""
        self.settings, self._is_configured = settings or CrfSettings(), settings is not None
        self.encoder, self._read_start = encoder, read_start
        self._gradients: dict[str, Any] = {}

    @property
    def learns_in_steps(self) -> bool:
        return self.encoder is not None

    def predict(self, words: Words) -> Found:
        vectors = self.encoder.predict(words) if self.encoder else None
        dense = None if vectors is None else self._tag_scores(vectors)
        posterior = self.crf.decode(self._featurize(words), dense, self.settings.beam_width)
        spans, links = link_spans(words, self.scheme, posterior, self.params, vectors)
        confidences = self._calibrate(links.probabilities)
        return Found(self.scheme, spans, links._replace(probabilities=confidences))

    def fit(self, words: Words, annotations: Sequence[Annotation]) -> tuple[float, Gold]:
        """Learn all weights from a whole corpus, without an encoder."""
        gold = self.begin(words, annotations)
        gold.require_complete()
        settings = self.settings
        budget = settings.variance, settings.iterations, settings.training_beam_width
        if settings.is_like_crfsuite:
            twin = Unconstrained(self.crf, self._keys(gold.words), gold)
            if settings.trainer == "crfsuite":
                loss = fit_with_crfsuite(twin, settings.variance, settings.iterations)
            else:
                loss = twin.fit(*budget)
            twin.hand_back()
        else:
            loss = self.crf.fit(self._featurize(gold.words), gold.path, *budget)
        self.params |= fit_links(gold, self.scheme)
        self.set_state(self.get_state())  # round as saving does, so that it changes no result
        return loss, gold

    def begin(self, words: Words, annotations: Sequence[Annotation]) -> Gold:
        """Take the labels and features from a corpus, and start the weights afresh."""
        self._build(Scheme.from_annotations(annotations))
        gold = align(words, annotations, self.scheme)
        self.pos_source = PosSource.of(words) if self.crf.templates.uses_pos else PosSource.BUNDLED
        pairs = self.crf.gold_pairs(self._keys(gold.words), gold.path, gold.words.sentences)
        self.crf.set_features(*pairs.T)
        if self._read_start:
            with self._read_start() as saved:
                self._load_encoder(saved["model"]["encoder"] or {"kind": None})
        elif self.encoder:
            self.encoder.initialize(X=gold.words)
        self.calibration = np.array([1.0, 0.0])
        self.params = {n: random_weights(n, shape) for n, shape in self._param_shapes().items()}
        if (
            self._read_start
            and saved["model"]["settings"]["link_width"] == self.settings.link_width
        ):
            self.params |= self._take_params(saved["model"], "link_")
        return gold

    def accumulate(self, words: Words, annotations: Sequence[Annotation]) -> float:
        """Add a batch's gradient to what `finish_update` will apply, and return its loss."""
        words, spans, path, links, _, allowed = align(words, annotations, self.scheme)
        if not len(words):
            return 0.0
        vectors, backprop = self.encoder.begin_update(words) if self.encoder else (None, None)
        dense = None if vectors is None else self._tag_scores(vectors)
        path = path if allowed is None else allowed
        tag_loss, d_weights, d_scores = self.crf.gradient(self._featurize(words), path, dense)
        choices = find_choices(words, spans, self.scheme.roles[spans.labels])
        logits = linker.sparse_logits(self.params, choices)
        if vectors is not None:
            more, backprop_links = linker.dense_logits(self.params, choices, spans, vectors)
            logits += more
        link_loss, d_logits = linker.log_loss(logits, linker.right_choices(choices, links))

        gradients = {
            "crf": d_weights,
            "link_features": linker.sparse_gradient(choices.features, d_logits),
        }
        if vectors is not None and backprop is not None:
            d_scores = d_scores.astype(np.float32)
            d_link_params, d_vectors = backprop_links(d_logits)
            gradients |= d_link_params
            gradients |= {"tag_project": vectors.T @ d_scores, "tag_bias": d_scores.sum(axis=0)}
            backprop(d_vectors + d_scores @ self.params["tag_project"].T)
        for name, gradient in gradients.items():
            self._gradients[name] = self._gradients.get(name, 0) + gradient.astype(np.float32)
        return tag_loss + link_loss

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self._gradients:
            return
        params: dict[str, Any] = {**self.params, "crf": self.crf.weights.astype(np.float32)}
        for name, gradient in self._gradients.items():
            params[name], _ = optimizer((id(self), name), params[name], gradient)
        self.crf.weights = params.pop("crf").astype(np.float64)
        self.params, self._gradients = params, {}
        if self.encoder:
            self.encoder.finish_update(optimizer)

    def get_state(self) -> State:
        return {
            "settings": asdict(self.settings),
            "labels": [list(label) for label in self.scheme.labels],
            "pos_source": self.pos_source.value,
            "crf": self.crf.get_state(),
            "params": self.params,
            "calibration": self.calibration,
            "encoder": self.encoder.get_state() if self.encoder else None,
        }

    def set_state(self, state: State) -> None:
        saved = CrfSettings(**state["settings"])
        self.settings = replace(saved, beam=self.settings.beam) if self._is_configured else saved
        self._build(Scheme(state["labels"]))
        self.pos_source = PosSource(state["pos_source"])
        self.crf.set_state(state["crf"])
        if state["encoder"] is None:
            self.encoder = None
        else:
            self._load_encoder(state["encoder"])
        self.calibration = take_array(state, "calibration", np.float64, (2,))
        self.params = self._take_params(state)

    def _load_encoder(self, state: State) -> None:
        self.encoder = self.encoder or SmallEncoder()
        if state["kind"] != self.encoder.name:
            raise OpinionError("These weights need the encoder of the config that trained them.")
        self.encoder.set_state(state)

    def _take_params(self, state: State, prefix: str = "") -> linker.Params:
        return {
            name: take_array(state["params"], name, np.float32, shape)
            for name, shape in self._param_shapes().items()
            if name.startswith(prefix)
        }

    def _build(self, scheme: Scheme) -> None:
        self.scheme = scheme
        templates = Templates(self.settings.templates)
        self.crf = CRF(templates, self.settings.transitions, scheme.constraints())

    def _param_shapes(self) -> dict[str, tuple[int, ...]]:
        width = self.encoder.width if self.encoder else 0
        shapes = linker.param_shapes(width, self.settings.link_width)
        if width:
            shapes |= {
                "tag_project": (width, self.scheme.n_tags),
                "tag_bias": (self.scheme.n_tags,),
            }
        return shapes

    def _keys(self, words: Words) -> Array:
        pos = self.pos_source.read(words) if self.crf.templates.uses_pos else None
        return self.crf.templates.keys(words, pos)

    def _featurize(self, words: Words) -> Features:
        return self.crf.featurize(self._keys(words), words.sentences)

    def _tag_scores(self, vectors: Array) -> Array:
        return affine(vectors, self.params["tag_project"], self.params["tag_bias"])

    def _calibrate(self, probabilities: Array) -> Array:
        """Platt scaling: a straight line in log odds."""
        slope, shift = self.calibration
        return linker.sigmoid(slope * linker.log_odds(probabilities) + shift)
