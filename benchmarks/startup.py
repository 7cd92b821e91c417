"""What the package costs before its first result: python benchmarks/startup.py"""

import os
import subprocess
import sys
import tempfile
import time

FIRST_RESULT = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("opinion_crf")
nlp("The lens is not very sharp.")._.opinions
"""

# This is the import that spaCy's entry points cause in any pipeline.
ADDED_TO_BLANK = """
import time, spacy, spacy.pipeline
start = time.perf_counter()
import spacy_opinion.pipes.factories
print(time.perf_counter() - start)
"""


def run(code: str, cache: str) -> tuple[float, str]:
    start = time.perf_counter()
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    return time.perf_counter() - start, output


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        added = min(float(run(ADDED_TO_BLANK, cache)[1]) for _ in range(3))
        blank = min(run("import spacy; spacy.blank('en')", cache)[0] for _ in range(3))
        first = run(FIRST_RESULT, cache)[0]
        later = min(run(FIRST_RESULT, cache)[0] for _ in range(3))
    print(f"Added to an unrelated pipeline: {added * 1000:.0f} ms")
    print(f"A process that makes a blank pipeline: {blank:.1f} s")
    print(f"The first result ever, with compilation: {first:.1f} s")
    print(f"The first result of a later process: {later:.1f} s")


if __name__ == "__main__":
    main()
