"""The corpora of the sentence-level subtasks, each as parts named `LANGUAGE/PART`."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from ..lang.zh import fold_script
from . import news_inline, newssd, nlpcc, opener_sentences, polnear
from .articles import check_sentence, make_article
from .gold import Article, Notes
from .lines import read_json_lines, read_json_list, reporting
from .public import PublicText
from .standoff import split_marks

Reader = Callable[[Path, Notes], Iterator[Article]]
Parts = Iterator[tuple[str, list[Article], Notes]]

_LANGUAGES = ("en", "zh")
_NLPCC_TEST_TOPICS = slice(0, None, 5)


def _news(public: PublicText) -> Parts:
    for lang in _LANGUAGES:
        labels = public.assets / "labels" / f"news_{lang}.jsonl"
        for split in ("train", "test"):
            yield from _gather(f"{lang}/{split}", partial(_join, public, split), [labels])


def _join(public: PublicText, split: str, path: Path, notes: Notes) -> Iterator[Article]:
    """Labels without text, joined again to ECOB's documents.

    A line is a document. Each sentence is a list of passes, such as "Y NEG/A 69-82:T": the start
    of a line of the inline form, and character offsets with their marks.
    """

    @cache
    def index(name: str) -> dict[int, dict]:
        return {each["Doc"]["doc_id"]: each for each in read_json_list(public.fetch_file(name))}

    for number, row in read_json_lines(path):
        if row["split"] == split:
            documents = index(row["file"])
            with reporting(path, number):
                document = documents[row["id"]]
                topic, sentences = document["Descriptor"]["text"].strip(), []
                for line, passes in zip(document["Doc"]["content"], row["sentences"], strict=True):
                    labels = [
                        news_inline.make_labels(head, split_marks(marks), topic)
                        for head, marks in map(news_inline.split_head, passes)
                    ]
                    sentences.append(check_sentence(line["sent_text"], labels, notes))
            yield make_article(sentences, {**row, "topic": topic})


def _written(public: PublicText) -> Parts:
    for lang in _LANGUAGES:
        files = sorted((public.assets / "news" / lang).glob("*.txt"))
        yield from _gather(f"{lang}/written", news_inline.read, files)


def _nlpcc(public: PublicText) -> Parts:
    topics = sorted(public.fetch_source("nlpcc2012_weibo"))
    test = topics[_NLPCC_TEST_TOPICS]
    yield from _gather("zh/nlpcc_train", nlpcc.read, [file for file in topics if file not in test])
    yield from _gather("zh/nlpcc_test", nlpcc.read, test)


def _newssd(public: PublicText) -> Parts:
    for split, name in {"train": "train", "dev": "val", "test": "test"}.items():
        file = public.fetch_file(f"newssd_eng/{name}.csv")
        yield from _gather(f"en/newssd_{split}", newssd.read, [file])


def _polnear(public: PublicText) -> Parts:
    files = sorted(public.fetch_source("polnear"))
    for split in ("dev", "test"):
        # A few articles were labelled by several people, and count once.
        labels = {polnear.find_text(f): f for f in files if f.match(f"{split}/attributions/*")}
        yield from _gather(f"en/polnear_{split}", polnear.read, labels.values())


def _opener(public: PublicText) -> Parts:
    for file in public.fetch_source("opener_en"):
        yield from _gather(f"en/opener_{file.stem}", opener_sentences.read, [file])


def _gather(name: str, read: Reader, files: Iterable[Path]) -> Parts:
    """One part and, if it is Chinese, its twin in Traditional characters."""
    notes = Notes()
    articles = [article for file in files for article in read(file, notes)]
    yield name, articles, notes.copy()
    if name.startswith("zh/"):
        yield f"{name}_hant", _to_traditional(articles), notes


def _to_traditional(articles: list[Article]) -> list[Article]:
    """As Taiwan would print them, with the same words, so that the offsets hold."""
    fold_script("")  # names the extra if OpenCC is missing
    from opencc import OpenCC

    convert, quotes = OpenCC("s2tw").convert, str.maketrans("“”‘’", "「」『』")
    return [each._replace(text=convert(each.text).translate(quotes)) for each in articles]


CORPORA = {
    "news": _news,
    "written": _written,
    "nlpcc": _nlpcc,
    "newssd": _newssd,
    "polnear": _polnear,
    "opener": _opener,
}
