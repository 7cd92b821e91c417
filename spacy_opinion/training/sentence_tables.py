"""The sentence components' results as Markdown, beside Meng and Wang's."""

from collections.abc import Iterable, Sequence

from ..scoring.sentences import Scores
from .sentence_results import BUNDLED, DRAFTS, FOLDS, METHODS, PIPELINES, Results
from .tables import markdown_table

_TEST_SETS = {
    "zh/test_hant": "Traditional Chinese",
    "zh/test": "Simplified Chinese",
    "en/test": "English",
}
_OPINIONATED = {
    f"{title} {measure.upper()}": f"opinionated{infix}_{measure}"
    for title, infix in (("Lenient", ""), ("Strict", "_strict"))
    for measure in "prf"
}
_SUBTASKS = {
    "Opinionated F": "opinionated{}_f",
    "Polarity macro F": "polarity{}_macro_f",
    "Holder F": "holder{}_f",
    "Target F": "target{}_f",
}
# Their Tables 1 and 2, in the order of _OPINIONATED.
_PUBLISHED = {
    "zh/test_hant": ((0.70, 0.63, 0.66, 0.86, 0.70, 0.77), (0.58, 0.74, 0.65, 0.74, 0.79, 0.76)),
    "zh/test": ((0.48, 0.80, 0.60, 0.45, 0.82, 0.58), (0.44, 0.80, 0.57, 0.40, 0.83, 0.54)),
}
_PUBLISHED_RUNS = ("Published on NTCIR-7: maximum entropy", "Published on NTCIR-7: word CRF")
_NOTE = (
    "The news sentences are model-labelled. NTCIR's own data is licensed and is not used here, so "
    "the published rows come from other text and other labels, and are no like-for-like comparison."
)


def sentences_markdown(results: Results) -> str:
    sections = ["# The sentence-level subtasks", _NOTE]
    for test, title in _TEST_SETS.items():
        sections += [f"## Opinionated sentences: {title}", _opinionated(results, test)]
    sections += ["## Methods and document context", _context(results)]
    sections += ["## All subtasks, lenient / strict", _subtasks(results)]
    sections += ["## Relevance of drafted patterns, lenient / strict", _relevance(results)]
    sections += ["## Other corpora", _other_corpora(results)]
    return "\n\n".join(sections) + "\n"


def _opinionated(results: Results, test: str) -> str:
    rows = [
        [variant, *_cells(results[test][variant], _OPINIONATED.values())]
        for variant, config in METHODS.items()
        if config["context"]
    ]
    for run, values in zip(_PUBLISHED_RUNS, _PUBLISHED.get(test, ()), strict=False):
        rows.append([run, *(f"{value:.2f}" for value in values)])
    return markdown_table(["Method", *_OPINIONATED], rows)


def _context(results: Results) -> str:
    columns = {
        f"{title}, {part}": f"{lang}/{test}"
        for lang, title in (("zh", "Chinese"), ("en", "English"))
        for part, test in (("cross-validated", FOLDS), ("test", "test"))
    }
    rows = [
        [variant, *(f"{results[test][variant]['opinionated_f']:.3f}" for test in columns.values())]
        for variant in METHODS
    ]
    return markdown_table(["Lenient F", *columns], rows)


def _subtasks(results: Results) -> str:
    rows = [
        [title, variant, *(_both(results[test][variant], key) for key in _SUBTASKS.values())]
        for test, title in _TEST_SETS.items()
        for variant in (*PIPELINES, BUNDLED)
    ]
    return markdown_table(["Test set", "Pipeline", *_SUBTASKS], rows)


def _relevance(results: Results) -> str:
    keys = ("relevance{}_f", "relevance{}_macro_f")
    rows = [
        [title, *(_both(results[test][DRAFTS], key) for key in keys)]
        for test, title in _TEST_SETS.items()
    ]
    return markdown_table(["Test set", "F", "Macro F"], rows)


def _other_corpora(results: Results) -> str:
    keys = ("opinionated_f", "opinionated_macro_f", "polarity_macro_f", "target_f")
    rows = [
        [title, variant, *_cells(scores, keys)]
        for test, title in (("zh/nlpcc_test", "NLPCC"), ("en/newssd_test", "NewsSD"))
        for variant, scores in results[test].items()
    ]
    measures = ["Opinionated F", "Opinionated macro F", "Polarity macro F", "Target F"]
    return markdown_table(["Test set", "Pipeline", *measures], rows)


def _both(scores: Scores, key: str) -> str:
    return " / ".join(_cells(scores, (key.format(""), key.format("_strict"))))


def _cells(scores: Scores, keys: Iterable[str]) -> Sequence[str]:
    return ["-" if scores[key] is None else f"{scores[key]:.3f}" for key in keys]
