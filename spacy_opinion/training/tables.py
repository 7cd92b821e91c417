"""The results of cross-validation as Markdown, laid out like the paper's tables."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..scoring.paper import SCORINGS
from .comparison import CRF, HMM, Results, Summary

SCORING_TITLES = {"tag": "by tag", "span": "by exact span"}
_KIND_TITLES = {"overall": "Overall", "aspect": "Aspect, type ignored"}
_ABSENT = "-"


def methods_markdown(results: Results) -> str:
    sections = [_introduce("CRF, L-HMM and rules", results)]
    for scoring in SCORINGS:
        sections += _method_sections(results[scoring], results["types"], SCORING_TITLES[scoring])
    totals = [
        [
            name,
            *(str(sum(fold[count] for fold in folds)) for count in ("accepted", "rejected")),
            ", ".join(str(fold["rounds"]) for fold in folds),
        ]
        for name, folds in results["self_tagging"].items()
    ]
    header = ["Model", "Sentences accepted", "Sentences rejected", "Rounds in each fold"]
    ending = "## Self-tagging, all folds", markdown_table(header, totals)
    return "\n\n".join([*sections, *ending]) + "\n"


def functions_markdown(results: Results) -> str:
    header = ["Round", "Combination", *(f"P / R / F {SCORING_TITLES[s]}" for s in SCORINGS)]
    winners, everything = [], []
    for number, each in enumerate(results["rounds"], 1):
        for place, row in enumerate(each["feature_sets"]):
            names = [name_combination(functions) for functions in row["combinations"]]
            scores = [_means(row[scoring], "average") for scoring in SCORINGS]
            everything.append([str(number), " = ".join(names), *scores])
            if place == each["winner"]:
                tests = [row.get("paired", {}).get(scoring, {}) for scoring in SCORINGS]
                p_values = " / ".join(_p_values(test, "average", "f") for test in tests)
                winners.append([str(number), names[0], *scores, p_values])
    sections = [
        _introduce("Combinations of function types", results),
        "Scores are averaged over the entity types. The CRFs learn from the labelled two thirds, "
        "with expansion. Winners are chosen on these same scores, which flatters them.",
        "## Table III: each round's winner",
        markdown_table([*header, "Paired p of F against the round before (tag / span)"], winners),
        "## Every distinct feature set",
        markdown_table(header, everything),
    ]
    return "\n\n".join(sections) + "\n"


def name_combination(functions: Iterable[int]) -> str:
    return "+".join(map(str, functions))


def name_kind(kind: str) -> str:
    return _KIND_TITLES.get(kind, kind.capitalize())


def _introduce(title: str, results: Results) -> str:
    corpus, settings = results["corpus"], results["settings"]
    described = f" ({corpus['description']})" if corpus["description"] else ""
    lines = [
        _escape(f"Corpus: {corpus['name']}{described}."),
        f"{corpus['sentences']:,} sentences in {corpus['reviews']:,} reviews were used.",
        f"Scores are percentages, and means of {settings['folds']} folds by review "
        f"(seed {settings['seed']}, expansion cap {settings['expansion']}, prior variance "
        f"{settings['variance']:g}, at most {settings['iterations']} iterations).",
        "A fold with no gold entity of a type is left out of that type's mean.",
        *results["notes"],
    ]
    return f"# {title}\n\n" + "\n".join(lines)


def _method_sections(tables: Results, types: Sequence[str], how: str) -> Iterator[str]:
    methods = tables["methods"]
    tests = {"p, ANOVA": tables["anova"], f"p, paired {CRF} and {HMM}": tables["paired"]}

    def by_method(title: str, kind: str, measures: Iterable[str] = "prf") -> list[str]:
        return [
            title,
            *(_means(summary, kind, measures) for summary in methods.values()),
            *(_p_values(test, kind, measures) for test in tests.values()),
        ]

    header = ["P / R / F", *methods, *tests]
    kinds = [*types, "overall", "aspect", "opinion", "intensifier"]
    yield f"## Table IV, {how}"
    yield markdown_table(header, [by_method(_escape(name_kind(kind)), kind) for kind in kinds])
    yield (
        "Overall is the mean of the aspect types; the rules have no types, so theirs ignores type. "
        f"The ANOVA compares {CRF}, {HMM} and, where they have a score, the rules. "
        f"{CRF} is 1+3+5; the first-order CRFs learn from the sentences that it self-tagged."
    )
    yield f"## Table V, {how}"
    phrases = by_method("Phrase: P / R / F", "phrase")
    infrequent = by_method("Infrequent: hit / average ratio", "infrequent", ("hit", "average"))
    yield markdown_table(["", *header[1:]], [phrases, infrequent])
    yield f"## Expansion and self-tagging, {how}"
    yield markdown_table(
        ["Training data", "Average P / R / F", "Against", "Paired p of F"],
        [
            _ablation_row(f"{name}, {step}", row, "average")
            for name, steps in tables["training"].items()
            for step, row in steps.items()
        ],
    )
    yield f"## Negation mode for the {CRF}, {how}"
    yield markdown_table(
        ["Mode", "Opinion P / R / F", "Against", "Paired p of F"],
        [_ablation_row(mode, row, "opinion") for mode, row in tables["negation"].items()],
    )


def _ablation_row(title: str, row: Results, kind: str) -> list[str]:
    p_value = _p_values(row.get("paired", {}), kind, "f")
    return [title, _means(row["scores"], kind), row.get("against", _ABSENT), p_value]


def _means(summary: Summary, kind: str, measures: Iterable[str] = "prf") -> str:
    if kind not in summary:
        return _ABSENT
    return " / ".join(f"{100 * summary[kind][measure]['mean']:.1f}" for measure in measures)


def _p_values(test: Results, kind: str, measures: Iterable[str]) -> str:
    if kind not in test:
        return _ABSENT
    return " / ".join(
        _ABSENT if p is None else "<.001" if p < 0.001 else f"{p:.3f}".removeprefix("0")
        for p in (test[kind][measure] for measure in measures)
    )


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _escape(text: str) -> str:
    """Names from a user's corpus stay text."""
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
