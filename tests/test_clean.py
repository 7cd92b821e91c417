import html
import random
import time

import pytest

from spacy_opinion import OpinionError, clean


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("<p>Great <b>zoom</b>.</p><P>Poor<BR/>grip", "Great zoom.\nPoor\ngrip"),
        ("don&#39;t &amp; won&#x27;t&nbsp;buy the caf&eacute;", "don't & won't buy the café"),
        ('<a href="x?a>b" target=_blank>link</a>', "link"),
        ("a<!-- <b> note -->b<script>if (a<b) go()</script><style>p {}</style>c", "abc"),
        ("<td>lens</td><td>strap</td>", "lens\nstrap\n"),
        ("&lt;b&gt; is a tag", "<b> is a tag"),
    ],
)
def test_markup_is_removed(raw, text):
    assert clean(raw).text == text


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "I <3 it >:(",
        "a < b > c",
        "if a<b and c>d",
        "<sigh>",
        "<me@example.com>",
        "AT&T; R&Bs; A+",
    ],
)
def test_what_only_looks_like_markup_stays(raw):
    assert clean(raw).text == raw


def test_offsets_lead_back_to_the_raw_words():
    rng = random.Random(0)
    words = ["zoom", "caf&eacute;", "&quot;big&quot;", "isn&#39;t", "<3", "😀", "&nvlt;"]
    gaps = [" ", "<br>", " <i>", "</i> <b>", "&nbsp;", "<!-- x --> ", "</p><p>", "\r\n"]
    for _ in range(300):
        chosen = rng.choices(words, k=rng.randrange(1, 7))
        raw, places = "", []
        for word in chosen:
            raw += rng.choice(gaps)
            places.append((len(raw), len(raw) + len(word)))
            raw += word
        cleaned, end = clean(raw + rng.choice(gaps)), 0
        for word, place in zip(map(html.unescape, chosen), places, strict=True):
            start = cleaned.text.index(word, end)
            end = start + len(word)
            assert cleaned.raw_offsets(start, end) == place


@pytest.mark.parametrize(
    "piece",
    ["<", "<a ", '<a b="', "<!--", "<script>", "</script ", "&", "&#9", " b", " ", "<b>", '"'],
)
@pytest.mark.parametrize("opening", ["", "<a", "<a b=", "<script>"])
def test_unfinished_markup_takes_linear_time(opening, piece):
    started = time.process_time()
    clean(opening + piece * 30_000)
    assert time.process_time() - started < 1


def test_bad_arguments_are_named():
    with pytest.raises(OpinionError, match="not bytes"):
        clean(b"<b>")
    with pytest.raises(OpinionError, match="no span"):
        clean("<b>a</b>").raw_offsets(0, 2)
