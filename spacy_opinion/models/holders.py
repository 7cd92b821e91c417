"""Who holds a sentence's view and what it is about: a CRF with the tags O, H and T (Meng and Wang,
section 5).

With the extended features the CRF learns from opinionated sentences alone, and so reads every
sentence as one. Its probabilities are averaged with those of a recurrent network, and a sentence
classifier tells whose voice it is, if anyone's.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.sentence_labels import AUTHOR, EARLIER, NAMED, Labels, Offsets
from ..weights import State
from .clues import count, share
from .context import Context
from .sentence_classifier import UNLABELLED, Recipe, SentenceClassifier
from .subtask import EXTENDED, PAPER, Columns, Subtask, window
from .word_network import WordNetwork
from .word_tagger import WordTagger
from .words import Words

_OTHER, _HOLDER, _TARGET = range(3)
_ROLES = {"holders": _HOLDER, "targets": _TARGET}
_VOICES = (None, AUTHOR, EARLIER, NAMED)

_TEMPLATES = {
    PAPER: (*window("word", 4), *window("pos", 4), *window("proposal", 4), "unmarked[0]"),
    EXTENDED: (
        "unmarked[0]", *window("word", 2), *window("pos", 2), *window("cluster", 1),
        *window("subcluster", 1), "sign[0]", "sign[-1]", "sign[1]", "suffix1[0]", "prefix1[0]",
        "pos[-1]+pos[0]", "pos[0]+pos[1]", "pos[-2]+pos[-1]", "pos[1]+pos[2]",
        "shape[-1]+shape[0]+shape[1]", "word[-1]+pos[0]", "pos[0]+word[1]",
        "quoted[0]+pos[0]", "place[0]", "repeats[0]+pos[0]", "in_lead[0]+pos[0]",
        "to_proposal[0]+quoted[0]", "from_proposal[0]+quoted[0]", "to_proposal[0]+pos[0]",
        "from_proposal[0]+pos[0]", "next_proposal[0]", "last_proposal[0]",
        "to_opinion[0]", "from_opinion[0]", "to_verb[0]", "from_verb[0]",
        "next_verb[0]", "last_verb[0]", "to_pause[0]", "from_pause[0]+last_pause[0]",
    ),
}  # fmt: skip
_VARIANCE = {PAPER: 1.0, EXTENDED: 0.2}
_VOICE_RECIPE = Recipe(
    templates=("row[0]", "pos[0]", "cluster[0]", "subcluster[0]"),
    clues=("number", "proposal", "positive", "negative", "quoted", "vectors"),
    around=("proposal", "quoted"),
    chained=True,
)
# The probability that a sentence's likeliest word needs, to be taken as a target or holder. A
# holder's is first multiplied by the probability that the sentence names one.
_LEAST_PEAK = 0.15
_SURE = 0.7  # what any further one needs
_OF_PEAK = 0.6  # the share of the peak which the words beside it need


class _Aids(NamedTuple):
    network: WordNetwork
    voices: SentenceClassifier


class Holders(Subtask):
    kind, fields, classes = "holders", tuple(_ROLES), ("O", "H", "T")
    _aids: _Aids | None

    def _fit(self, context: Context, labels: Sequence[Labels]) -> float:
        words, is_extended = context.words, self.features == EXTENDED
        self._tagger = WordTagger(_TEMPLATES[self.features], len(self.classes))
        voices = np.array([_voice(each) for each in labels])
        is_taught = (voices > 0 if is_extended else voices != UNLABELLED)[words.sentence_of]
        if not is_taught.any():
            raise OpinionError("No sentence of the training corpus has a holder or a target.")
        path = np.where(is_taught, _encode(context, labels), UNLABELLED)
        # Where a corpus marks only one role, this feature takes the blame for the other's absence.
        unmarked = [(each.holders is None) + 2 * (each.targets is None) for each in labels]
        context.unmarked = np.array(unmarked)[words.sentence_of]
        keys = context.keys(self._tagger.templates)
        loss = self._tagger.fit(keys, words.sentences, path, _VARIANCE[self.features])
        self._aids = None
        if is_extended:
            network = WordNetwork.trained(context, path, len(self.classes))
            self._aids = _Aids(network, SentenceClassifier(_VOICE_RECIPE, len(_VOICES)))
            loss += self._aids.voices.fit(context, voices)
        return loss

    def _predict(self, context: Context) -> Columns:
        words = context.words
        posterior = self._tagger.decode(context.keys(self._tagger.templates), words.sentences)
        runs_on = share(context, context["quoted"]) > 0.5
        if self._aids:
            nobody, author, earlier, named = self._aids.voices.probabilities(context).T
            marginals = (posterior.unary + self._aids.network.probabilities(context)) / 2
            path = _pick_peaks(words, marginals, named)
            voiced, runs_on = nobody < 0.5, runs_on | (earlier > author)
        else:
            path = posterior.path
            voiced = count(context, path != _OTHER) > 0
        return {
            **{field: _decode(words, path == tag) for field, tag in _ROLES.items()},
            "holder_source": [EARLIER if each else AUTHOR for each in runs_on.tolist()],
            "voiced": voiced.tolist(),
        }

    def _get_parts(self) -> State:
        aids = self._aids and {name: aid.get_state() for name, aid in self._aids._asdict().items()}
        return {"tagger": self._tagger.get_state(), "aids": aids}

    def _set_parts(self, state: State) -> None:
        self._tagger = WordTagger.from_state(state["tagger"], len(self.classes))
        aids = state["aids"]
        self._aids = aids and _Aids(
            WordNetwork.from_state(aids["network"], len(self.classes)),
            SentenceClassifier.from_state(aids["voices"], len(_VOICES)),
        )


def _voice(labels: Labels) -> int:
    if labels.holders is None and labels.targets is None:
        return UNLABELLED
    is_voiced = labels.opinionated or labels.targets
    return _VOICES.index(labels.holder_source or (AUTHOR if is_voiced else None))


def _encode(context: Context, labels: Sequence[Labels]) -> Array:
    """[N] the tag of each word. A word that a span only touches counts as part of it."""
    words, path = context.words, np.full(len(context.words), _OTHER)
    for first, last, each in zip(words.sentences, words.sentences[1:], labels, strict=False):
        starts, ends = words.starts[first:last], words.ends[first:last]
        for field, tag in _ROLES.items():
            for start, end in getattr(each, field) or ():
                path[first:last][(starts < end) & (start < ends)] = tag
    return path


def _pick_peaks(words: Words, marginals: Array, named: Array) -> Array:
    """[N] tags. Most views have one target, but its probability is spread over several phrases, so
    the best path has none. This takes the likeliest of them, and any other that is sure.
    """
    path, firsts = np.full(len(words), _OTHER), words.sentences[:-1]
    for tag, trust in ((_TARGET, 1.0), (_HOLDER, named[words.sentence_of])):
        probabilities = marginals[:, tag]
        peaks = np.maximum.reduceat(probabilities, firsts)[words.sentence_of]
        is_near = probabilities >= _OF_PEAK * peaks
        is_core = (probabilities >= np.minimum(peaks, _SURE)) & (peaks * trust > _LEAST_PEAK)
        runs = _opens(words, is_near).cumsum()
        path[is_near & (np.bincount(runs, is_core & is_near)[runs] > 0)] = tag
    return path


def _opens(words: Words, flags: Array) -> Array:
    """[N] whether a run of flagged words starts here. No run goes on into the next sentence."""
    goes_on = np.roll(flags, 1)
    goes_on[words.sentences[:-1]] = False
    return flags & ~goes_on


def _decode(words: Words, flags: Array) -> list[tuple[Offsets, ...]]:
    """The runs of flagged words in each sentence, but for those of punctuation alone."""
    runs = _opens(words, flags).cumsum()
    flags = flags & (np.bincount(runs, flags & words.describe(_describe_wordlike))[runs] > 0)
    opens = _opens(words, flags)
    firsts = opens.nonzero()[0]
    lasts = (flags & np.roll(opens | ~flags, -1)).nonzero()[0]
    spans = tuple(zip(words.starts[firsts].tolist(), words.ends[lasts].tolist(), strict=True))
    bounds = firsts.searchsorted(words.sentences).tolist()
    return [spans[first:last] for first, last in pairwise(bounds)]


def _describe_wordlike(spellings: list[str]) -> Array:
    return np.array([any(map(str.isalnum, text)) for text in spellings], bool)
