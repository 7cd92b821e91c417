"""The one error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class OpinionError(ValueError):
    """Input, settings or weights that the user can put right. The message names the cause."""


@contextmanager
def needing(extra: str, purpose: str = "This command") -> Iterator[None]:
    """Around the import of a library that only an extra installs."""
    try:
        yield
    except ImportError as error:
        raise OpinionError(
            f'{purpose} needs an extra: pip install "spacy-opinion[{extra}]" ({error}).'
        ) from error
