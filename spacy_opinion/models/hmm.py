"""The lexicalised hidden Markov model that Qi and Chen compare with (section IV.A.2).

    p(words, parts of speech, tags)
        = product of  p(s_i | w_i-1, t_i)  p(w_i | w_i-1, s_i, t_i)  p(t_i | w_i-1, t_i-1)

The logarithms of the factors are scores on the same chain that the CRF uses.
"""

from collections.abc import Sequence

import numpy as np

from ..chain.jit import Array
from ..records.annotation import Annotation
from ..weights import State, take_array
from . import linker
from .backoff import Emission, estimate, set_observed
from .crf import CRF, Features
from .found import Found
from .gold import Gold, align
from .hashing import MISSING
from .linking import fit_links, link_spans
from .pos_source import PosSource
from .scheme import Scheme
from .templates import Templates
from .words import Words

_UNSEEN_POS, _UNSEEN_WORD = 1 / 50, 1 / 20_000  # uniform over a tag set and a vocabulary
_UNSEEN_TRANSITION = 0.1  # added to the count of every well-formed one
_BEAM = 12.0  # as accurate as exact decoding on the development set


class OpinionHMM:
    kind = "hmm"
    learns_in_steps = False

    def predict(self, words: Words) -> Found:
        posterior = self._chain.decode(*self._score(words, self.pos_source.read(words)), _BEAM)
        return Found(self.scheme, *link_spans(words, self.scheme, posterior, self.params))

    def fit(self, words: Words, annotations: Sequence[Annotation]) -> tuple[float, Gold]:
        """Count a whole corpus. The loss is -log p(tags | words), as it is for the CRF."""
        self._build(Scheme.from_annotations(annotations))
        gold = align(words, annotations, self.scheme)
        gold.require_complete()
        self.pos_source = PosSource.of(words)
        pos = self.pos_source.read(gold.words)
        self._pos.fit(gold.words, pos, gold.path)
        self._word.fit(gold.words, pos, gold.path)
        self._fit_transitions(gold)
        self.params = fit_links(gold, self.scheme)
        self.set_state(self.get_state())  # round as saving does, so that it changes no result
        features, emissions = self._score(gold.words, pos)
        return self._chain.gradient(features, gold.path, emissions)[0], gold

    def get_state(self) -> State:
        return {
            "labels": [list(label) for label in self.scheme.labels],
            "pos_source": self.pos_source.value,
            "pos": self._pos.get_state(),
            "word": self._word.get_state(),
            "chain": self._chain.get_state(),
            "params": self.params,
        }

    def set_state(self, state: State) -> None:
        self._build(Scheme(state["labels"]))
        self.pos_source = PosSource(state["pos_source"])
        self._pos.set_state(state["pos"])
        self._word.set_state(state["word"])
        self._chain.set_state(state["chain"])
        self.params = {
            name: take_array(state["params"], name, np.float32, shape)
            for name, shape in linker.param_shapes(0, 0).items()
        }

    def _build(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._pos = Emission("pos[0]", ["bias", "norm[-1]"], scheme.n_tags)
        self._word = Emission("norm[0]", ["bias", "pos[0]", "norm[-1]+pos[0]"], scheme.n_tags)
        templates = Templates(["norm[0]", "norm[-1]@previous"])
        self._chain = CRF(templates, ["previous"], scheme.constraints())

    def _fit_transitions(self, gold: Gold) -> None:
        """p(t | w, t') = p(t | t') * (1 - kept) * (1 + own / ((1 - kept) * p(t | t')))

        The first term scores an arc. The second is the same for every t, so it scores the tag t' at
        the word w. The third is 1 unless (w, t', t) was seen, so local scores stay sparse.
        """
        chain, lattice, sentences = self._chain, self._chain.lattice, gold.words.sentences
        arcs, parts = lattice.arcs_along(gold.path, sentences), lattice.parts["previous"]
        sources = lattice.histories[:, 0] + 1  # the start is 0
        counts = np.bincount(arcs, minlength=len(parts)) + _UNSEEN_TRANSITION
        p_arc = counts / np.bincount(sources, counts)[sources]

        word, word_before = chain.templates.keys(gold.words).T
        contexts, events = (word_before + x.astype(np.uint64) for x in (sources[arcs], arcs))
        own, kept = estimate(contexts, events)
        followed = np.setdiff1d(np.arange(len(arcs)), sentences[1:] - 1)
        set_observed(
            chain,
            np.append(word[followed], word_before),
            np.append(gold.path[followed], parts[arcs]),
            np.append(np.log1p(-kept[followed + 1]), np.log1p(own / (1 - kept) / p_arc[arcs])),
        )
        chain.weights[len(chain.slots) + parts] = np.log(p_arc)

    def _score(self, words: Words, pos: Array) -> tuple[Features, Array]:
        """The features of the third factor, and [N, tags] the logarithm of the other two."""
        features = self._chain.featurize(self._chain.templates.keys(words), words.sentences)
        features.rows[words.sentences[1:] - 1] = MISSING  # no transition leaves the last word
        p_pos = self._pos.probabilities(words, pos, _UNSEEN_POS)
        return features, np.log(p_pos * self._word.probabilities(words, pos, _UNSEEN_WORD))
