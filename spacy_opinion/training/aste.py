"""The ASTE-Data-V2 benchmark: a transformer for each set, and a small model that it teaches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from ..corpora import aste, docbin
from ..corpora.public import PublicText
from ..corpora.reader import read_docs
from ..corpora.triplets import Labelled
from ..corpora.unlabelled import read_domains
from ..pipes.weighted import WEIGHTS_FILE
from ..records import store
from ..scoring.spans import count_triplets, triplets
from .learner import Learner, save_pipeline
from .silver import WORDS_A_SHARD, HeldOut, load_teacher, make_shards, tag_together

_RESTAURANTS = ("subjqa/restaurants", "memd/restaurant")
_LAPTOPS = ("memd/laptop", "subjqa/electronics", "hatn_amazon/electronics")
# Sets that train together, and their unlabelled domains. The restaurant sets share sentences
# between one's training part and another's test part, so no two of them are ever pooled.
GROUPS = {
    ("14res", "14lap"): (*_RESTAURANTS, *_LAPTOPS),
    ("15res",): _RESTAURANTS,
    ("16res",): _RESTAURANTS,
}
_SILVER_WORDS = 350_000
_TEACHER_EPOCHS, _STUDENT_EPOCHS = 5, 8
_TEACHER_BATCH, _STUDENT_BATCH = 360, 1500  # words
_GOLD_COPIES = 4
_MIN_CONFIDENCES = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9)


class Row(NamedTuple):
    name: str
    model: str
    min_confidence: float  # the best on dev
    dev: float
    test: float
    extra_data: str


def run_benchmark(
    public: PublicText, teacher: Path, configs: Path, folder: Path, say: Callable[[str], None]
) -> Iterator[Row]:
    """Whatever `folder` holds from an earlier run is kept."""
    domains, blank = read_domains(public), spacy.blank("en")
    for names, unlabelled in GROUPS.items():
        work = folder / "+".join(names)
        gold = list(read_docs([_file(public, name, "train") for name in names], blank))
        unseen = {
            (name, split): [each for _, each in aste.read_triplets(_file(public, name, split))]
            for name in names
            for split in ("dev", "test")
        }
        say(f"{work}: the transformer")
        start = str(teacher / "opinion_crf" / WEIGHTS_FILE)
        large = work / "transformer"
        _train(configs / "transformer.cfg", start, gold, _TEACHER_EPOCHS, _TEACHER_BATCH, large)
        if not (work / "silver.spacy").exists():
            say(f"{work}: tagging unlabelled reviews")
            held_out = HeldOut(each.text for each in chain(*unseen.values()))
            chosen = {name: domains[name] for name in unlabelled}
            shards = make_shards(chosen, dict.fromkeys(chosen, 1), held_out)
            nlp, wanted = load_teacher(large), islice(shards, _SILVER_WORDS // WORDS_A_SHARD)
            docbin.write(work / "silver.spacy", chain(*(tag_together(nlp, s) for s in wanted)))
        say(f"{work}: the small model")
        silver = list(read_docs(work / "silver.spacy", blank))
        lessons, small = silver + gold * _GOLD_COPIES, work / "small"
        _train(configs / "small.cfg", "bundled", lessons, _STUDENT_EPOCHS, _STUDENT_BATCH, small)

        n_words = sum(len(doc.text.split()) for doc in silver)
        extras = {
            large: "starts from the release's transformer",
            small: f"starts from the bundled model; {n_words:,} words tagged by the transformer",
        }
        for path, extra in extras.items():
            nlp = spacy.load(path)
            for name in names:
                pooled = "".join(f"; {other} train" for other in names if other != name)
                dev, test = (_score(nlp, unseen[name, split]) for split in ("dev", "test"))
                best = max(dev, key=dev.__getitem__)
                yield Row(name, path.name, best, dev[best], test[best], extra + pooled)


def _file(public: PublicText, name: str, split: str) -> Path:
    return public.fetch_file(f"aste_v2/{name}/{split}_triplets.txt")


def _train(
    config: Path, start: str, docs: Sequence[Doc], epochs: int, batch: int, output: Path
) -> None:
    if output.exists():
        return
    settings: Mapping[str, Any] = {
        "components.opinion_crf.negation": None,  # ASTE's opinion spans hold their negators
        "components.opinion_crf.model.start_from": start,
        "training.batcher.size": batch,
        "training.max_steps": epochs * sum(map(len, docs)) // batch,
        "training.optimizer.learn_rate.warmup_steps": 30,
    }
    learner = Learner(load_config(config, overrides=dict(settings)))
    learner.fit(docs)
    save_pipeline(learner.nlp, output)


def _score(nlp: Language, gold: Sequence[Labelled]) -> dict[float, float]:
    """F1 by `min_confidence`, against every published triplet, also those that cannot be tagged."""
    annotations = [store.read_as_spans(doc) for doc in nlp.pipe(each.text for each in gold)]
    scores = {}
    for floor in _MIN_CONFIDENCES:
        sure = (
            a._replace(links=[x for x in a.links if x.confidence >= floor]) for a in annotations
        )
        found = ([triplet for triplet in triplets(a) if triplet[0]] for a in sure)
        pairs = zip(found, (each.triplets for each in gold), strict=True)
        scores[floor] = count_triplets(pairs).scores()["f"]
    return scores
