"""English word forms, from LemmInflect's dictionary."""

import re
from functools import cache
from types import ModuleType

from spacy.tokens.underscore import Underscore

NOUN, ADJECTIVE, VERB, ADVERB = "NOUN", "ADJ", "VERB", "ADV"
BASE_TAGS = {NOUN: "NN", ADJECTIVE: "JJ", VERB: "VB", ADVERB: "RB"}

_VOWEL_SOUND = re.compile(r"(?!eu|one\b|u[bcklrst][aeiou]|uni(?![mnd]))[aeiou]|hon[eo]|hour|8")
_ACRONYM = re.compile(r"[A-Z]{2,4}(?![A-Z])")
_LETTERS_SAID_WITH_A_VOWEL = "AEFHILMNORSX"
_ACCENTS = str.maketrans("àâäçèéêëîïñôöûü", "aaaceeeeiinoouu")
# A group's name replaces its ending, and other endings are dropped.
_ENDING = re.compile(
    r"""(?: (?<=.[^aeiou]) (?P<y>ies|ie)
          | (?<=.l|ni|ea|oa|ar) (?P<f>ves|ve|fe|fs) | (?<=..) (?P<man>men)
          | (?<=...) (?P<or>ours?) | (?<=ss|ch|sh|.[xzo]) es? | (?<=.[^s]) (?:ses|se|s) )$""",
    re.VERBOSE,
)


@cache
def _lemminflect() -> ModuleType:
    # Its import registers two token extensions, and fails if the user has taken their names.
    extensions = Underscore.token_extensions
    users = {name: extensions.pop(name) for name in ("lemma", "inflect") if name in extensions}
    import lemminflect

    extensions.update(users)
    return lemminflect


def find_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The word's lemmas by part of speech, the likeliest first. Empty for an unknown word."""
    return _lemminflect().getAllLemmas(word)


def inflect(lemma: str, pos: str) -> dict[str, str]:
    """The forms by Penn tag. Nouns that the dictionary lacks get a regular plural."""
    if pos == NOUN and " " in lemma:
        modifiers, head = lemma.rsplit(" ", 1)
        return {tag: f"{modifiers} {form}" for tag, form in inflect(head, pos).items()}
    known = _lemminflect().getAllInflections(lemma.lower(), pos)
    forms = {tag: spellings[0] for tag, spellings in known.items()}
    if pos == NOUN and not (forms and lemma.islower()):
        forms["NNS"] = _regular_plural(lemma)
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    return {**forms, BASE_TAGS[pos]: lemma}


def stem(word: str) -> str:
    """What a lower-case noun shares with its plural and its British spelling: not always a word.

    It needs no dictionary, which takes a second to load.
    """
    return _ENDING.sub(lambda ending: ending.lastgroup or "", word.translate(_ACCENTS))


def find_forms(word: str) -> set[str]:
    """Every form of every lemma of a lower-case word. An unknown word may be a regular noun."""
    lemmas = find_lemmas(word)
    if not lemmas:
        stems = (word[:-1], word[:-2], f"{word[:-3]}y")
        singulars = {stem for stem in stems if len(stem) > 2 and _regular_plural(stem) == word}
        return {word, *singulars, _regular_plural(word)} if len(word) > 2 else {word}
    return {word} | {
        form
        for pos in lemmas
        for lemma in lemmas[pos]
        for forms in ([lemma], *_lemminflect().getAllInflections(lemma, pos).values())
        for form in forms
    }


def _regular_plural(noun: str) -> str:
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")


def choose_article(word: str) -> str:
    """Whichever of "a" and "an" goes before the word."""
    if _ACRONYM.match(word) and not find_lemmas(word):
        return "an" if word[0] in _LETTERS_SAID_WITH_A_VOWEL else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"
