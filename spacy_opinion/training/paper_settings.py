"""The paper's choice of functions, and ours where it names none (see docs/paper-results.md)."""

FUNCTIONS = (1, 3, 5)
NEGATION = "window"
EXPANSION = 1  # the most variants of a labelled sentence
VARIANCE = 5.0
ITERATIONS = 30
