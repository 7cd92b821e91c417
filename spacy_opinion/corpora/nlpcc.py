"""The microblog XML of the NLP&CC 2012 evaluation: a topic to a file, and a Doc to a post."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..errors import OpinionError
from ..records.sentence_labels import NO_OPINION, Labels, Offsets
from .articles import check_sentence, make_article
from .gold import Article, Notes, choose
from .lines import reporting
from .news_inline import POLARITIES


def read(path: Path, notes: Notes) -> Iterator[Article]:
    try:
        posts = list(ElementTree.parse(path).iter("weibo"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise OpinionError(f"{path} is not valid XML in UTF-8 or UTF-16: {error}") from None
    if not posts:
        raise OpinionError(f"{path} has no <weibo> elements, so it is not an NLPCC file.")
    for number, post in enumerate(posts, 1):
        with reporting(path, number, "post"):
            sentences, start = [], 0
            whole = "".join(element.text or "" for element in post.iter("sentence"))
            for element in post.iter("sentence"):
                text = element.text or ""
                targets = list(_find_targets(element.attrib, whole, start, len(text), notes))
                labels = _parse(element.attrib, targets, notes)
                sentences.append(check_sentence(text, [labels], notes))
                start += len(text)
            article = make_article(sentences, {"id": post.get("id"), "domain": path.stem})
        yield article


def _parse(fields: dict[str, str], targets: list[Offsets], notes: Notes) -> Labels:
    if choose(fields["opinionated"], "YN", "'opinionated'") == "N":
        return Labels(False, NO_OPINION, targets=targets)
    polarity = choose(fields["polarity"], [*POLARITIES, "OTHER"], "the polarity")
    if polarity == "OTHER":
        notes["polarities left out: OTHER"] += 1
    return Labels(True, POLARITIES.get(polarity), targets=targets)


def _find_targets(
    fields: dict[str, str], post: str, offset: int, length: int, notes: Notes
) -> Iterator[Offsets]:
    """The file's offsets count from the start of the post, and include the last character."""
    for name, words in fields.items():
        if name.startswith("target_word_"):
            begin = fields[name.replace("word", "begin")]
            if not begin.isdecimal() or not post.startswith(words, int(begin)):
                raise OpinionError(f"the target {words!r} is not at offset {begin} of the post")
            start = int(begin) - offset
            if 0 <= start <= length - len(words):
                yield start, start + len(words)
            else:
                notes["targets left out: they are in another sentence"] += 1
