"""`token._.opinion_norm`, `span._.opinion_synonyms` and `span._.opinion_canonical`.

Values are worked out when they are read. The components store only what their settings add, as
plain data on the tokens concerned, so that it goes wherever the Doc goes.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from spacy.tokens import Span, Token

from ..errors import OpinionError
from ..records import store
from ..records.extensions import get_opinions

if TYPE_CHECKING:
    from ..lang.thesaurus import Match, Thesaurus

KEPT, GROUPS = "opinion_kept", "opinion_groups"
_LONGEST_PHRASE = 200  # characters; every synonym repeats the phrase, which is quadratic


def require_english(lang: str | None, name: str) -> None:
    if lang != "en":
        raise OpinionError(f"{name} knows only English, and the language here is {lang!r}.")


def get_norm(token: Token) -> str:
    from ..lang.normalize import normalize

    return token.lower_ if token._.get(KEPT) else normalize(token.text)


def get_synonyms(span: Span) -> list[str]:
    from ..lang.thesaurus import list_synonyms

    return list_synonyms(span.text, _match(span)) if len(span.text) <= _LONGEST_PHRASE else []


def get_canonical(span: Span) -> str:
    from ..lang.thesaurus import canonical_name

    return canonical_name(span.text, _match(span))


def _match(span: Span) -> "list[Match]":
    from ..lang.thesaurus import Match

    groups = {tuple(group) for token in span for group in token._.get(GROUPS) or ()}
    thesaurus = _load_thesaurus(frozenset(groups))
    if span.label:
        matches = thesaurus.match_aspect(span.text)
    elif polarity := _find_prior_polarity(span):
        matches = thesaurus.match_opinion(span.text, polarity)
    else:
        matches = thesaurus.match_aspect(span.text) or thesaurus.match_opinion(span.text)
    kept = [
        Match(
            token.idx - span.start_char, token.idx - span.start_char + len(token), token.lower_, []
        )
        for token in span
        if token._.get(KEPT) and not token._.get(GROUPS)
    ]
    apart = [m for m in matches if all(m.end <= k.start or k.end <= m.start for k in kept)]
    return sorted(apart + kept)


def _find_prior_polarity(span: Span) -> str | None:
    opinions = get_opinions(span) if store.is_annotated(span.doc) else []
    return next((o.prior_polarity for o in opinions if len(o.span) == len(span)), None)


@lru_cache(256)
def _load_thesaurus(groups: frozenset[tuple[str, ...]]) -> "Thesaurus":
    from ..lang.thesaurus import Thesaurus

    return Thesaurus(sorted(groups))


Token.set_extension(KEPT, default=False, force=True)
Token.set_extension(GROUPS, default=None, force=True)
Token.set_extension("opinion_norm", getter=get_norm, force=True)
Span.set_extension("opinion_synonyms", getter=get_synonyms, force=True)
Span.set_extension("opinion_canonical", getter=get_canonical, force=True)
