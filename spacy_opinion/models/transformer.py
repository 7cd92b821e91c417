"""A Hugging Face transformer as the CRF's encoder. A word's vector is that of its first piece."""

import copy
import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tokenizers
import torch
import transformers
from thinc.api import NumpyOps, Optimizer

from ..chain.jit import Array
from ..weights import State
from .encoder import Encoder, learning_rate
from .int8 import quantise
from .words import Words

# With these limits any sentence fits into 512 positions, so none is truncated.
_PIECES_A_WORD = 4
_WORDS_A_ROW = 127
_PIECES_A_PASS = 2048
_TYPICAL = (
    "I ordered this last week, and it isn't as sturdy as the old one, but the price was really "
    "good and the staff answered all of my questions quickly. Would buy again!"
)


class TransformerEncoder(Encoder):
    def __init__(self, name: str, frozen_layers: int, rate_scale: float, quick: bool) -> None:
        super().__init__("transformer", _forward, init=_download, ops=NumpyOps())
        self.source, self.frozen_layers, self.rate_scale = name, frozen_layers, rate_scale
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.quick, self.has_bfloat16 = quick, _has_bfloat16(self.device)

    def attach(self, network: Any, tokenizer: tokenizers.Tokenizer) -> None:
        self.network, self.tokenizer = network.to(self.device), tokenizer
        self.opener, self.closer = tokenizer.encode("").ids
        self.width = network.config.hidden_size
        frozen = ("embeddings.", *(f"layer.{n}." for n in range(self.frozen_layers)))
        for name, param in network.named_parameters():
            param.requires_grad_(not any(part in name for part in frozen))
        self._adam: torch.optim.AdamW | None = None
        self._rounded: Any = None

    def choose_network(self, is_train: bool) -> Any:
        self.network.train(is_train)
        if is_train or not self.quick:
            self._rounded = None
            return self.network
        if self._rounded is None:
            self._rounded = self._round()
        return self._rounded

    def _round(self) -> Any:
        """A copy of the network in the quickest number format that the hardware has."""
        if self.has_bfloat16 or self.device.type == "cuda":
            return copy.deepcopy(self.network).to(torch.bfloat16)
        sample = torch.tensor([self.tokenizer.encode(_TYPICAL).ids])
        return quantise(self.network, lambda network: network(input_ids=sample))

    def split(self, spellings: list[str]) -> Array:
        """[types, _PIECES_A_WORD] piece numbers, padded with -1."""
        pieces = np.full((len(spellings), _PIECES_A_WORD), -1)
        texts = [" " + text.replace("’", "'") for text in spellings]
        encodings = self.tokenizer.encode_batch(texts, add_special_tokens=False)
        for row, encoding in zip(pieces, encodings, strict=True):
            ids = encoding.ids[:_PIECES_A_WORD] or [self.closer]
            row[: len(ids)] = ids
        return pieces

    def finish_update(self, optimizer: Optimizer) -> None:
        """Follows the optimizer's schedule, but with torch's fused Adam, which is far quicker."""
        params = [param for param in self.network.parameters() if param.requires_grad]
        self._adam = self._adam or torch.optim.AdamW(params, fused=True)
        self._adam.param_groups[0]["lr"] = learning_rate(optimizer) * self.rate_scale
        torch.nn.utils.clip_grad_norm_(params, 1.0)
        self._adam.step()
        self._adam.zero_grad()

    def get_state(self) -> State:
        return {
            "kind": self.name,
            "config": self.network.config.to_json_string(use_diff=False),
            "tokenizer": self.tokenizer.to_str(),
            "params": {name: p.cpu().numpy() for name, p in self.network.state_dict().items()},
        }

    def set_state(self, state: State) -> None:
        config = transformers.AutoConfig.for_model(**json.loads(state["config"]))
        network = transformers.AutoModel.from_config(config, trust_remote_code=False)
        network.load_state_dict({name: torch.tensor(p) for name, p in state["params"].items()})
        self.attach(network, tokenizers.Tokenizer.from_str(state["tokenizer"]))


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware it takes a third of the time of float32; emulated, it takes longer."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _download(model: TransformerEncoder, X: Any = None, Y: Any = None) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.source).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    model.attach(transformers.AutoModel.from_pretrained(model.source), tokenizer)


def _forward(
    model: TransformerEncoder, words: Words, is_train: bool
) -> tuple[Array, Callable[[Array], None]]:
    pieces = words.describe(model.split)
    is_piece = pieces >= 0
    flat, first_piece = pieces[is_piece], np.append(0, is_piece.sum(axis=1).cumsum())
    bounds = np.union1d(words.sentences, _extra_cuts(words.sentences))
    lengths = np.diff(first_piece[bounds]) + 2
    halved = torch.autocast(model.device.type, torch.bfloat16, is_train and model.has_bfloat16)
    with torch.set_grad_enabled(is_train), halved:
        network = model.choose_network(is_train)
        vectors = torch.zeros(len(words), model.width, device=model.device)
        for rows in _passes(lengths, 0.6 if is_train else 0.93):
            ids = np.full((len(rows), lengths[rows].max()), model.network.config.pad_token_id)
            inside = [np.arange(bounds[row], bounds[row + 1]) for row in rows]
            for n, row in enumerate(rows):
                body = flat[first_piece[bounds[row]] : first_piece[bounds[row + 1]]]
                ids[n, : lengths[row]] = [model.opener, *body, model.closer]
            mask = np.arange(ids.shape[1]) < lengths[rows, None]
            hidden = network(
                input_ids=torch.tensor(ids, device=model.device),
                attention_mask=torch.tensor(mask, device=model.device).long(),
            ).last_hidden_state
            which = np.arange(len(rows)).repeat([len(run) for run in inside])
            places = np.concatenate([first_piece[run] - first_piece[run[0]] + 1 for run in inside])
            vectors[np.concatenate(inside)] = hidden[which, places].float()

    def backprop(d_vectors: Array) -> None:
        vectors.backward(torch.tensor(d_vectors, device=model.device))

    return vectors.detach().cpu().numpy(), backprop


def _extra_cuts(sentences: Array) -> Array:
    """Keeping gold spans whole can join sentences into one that is too long for a row."""
    long = np.flatnonzero(np.diff(sentences) > _WORDS_A_ROW)
    cuts = [np.arange(sentences[n], sentences[n + 1], _WORDS_A_ROW) for n in long]
    return np.concatenate([sentences[:1], *cuts])


def _passes(lengths: Array, least_fill: float) -> Iterator[Array]:
    """Groups of rows of about one length, so that little work goes on padding."""
    waiting = np.argsort(-lengths, kind="stable")
    while len(waiting):
        longest = lengths[waiting[0]]
        size = min((lengths[waiting] >= least_fill * longest).sum(), _PIECES_A_PASS // longest)
        yield waiting[:size]
        waiting = waiting[size:]
