"""Where a labelled Doc came from."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

SOURCE_KEY = "opinion_source"  # in doc.user_data: a dict of those _FIELDS that are known
_FIELDS = ("id", "domain", "review", "split", "topic")


def pick_source(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in _FIELDS if fields.get(name) is not None}


def judged_topic(doc: Doc) -> str | None:
    """The one topic against which a gold Doc's sentences were judged, if any."""
    return doc.user_data.get(SOURCE_KEY, {}).get("topic")
