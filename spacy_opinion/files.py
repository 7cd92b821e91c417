"""Output that is either whole or absent."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

UNFINISHED = "UNFINISHED"  # a file of this name marks a folder that is still being filled


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """`replacing` for files that belong together: old and new ones never stand side by side.

    The first is the first to go and the last to come, so it is there only if the others are.
    """
    with ExitStack() as stack:
        yield [stack.enter_context(replacing(path)) for path in paths]
        for path in paths:
            path.unlink(missing_ok=True)
