from collections import Counter

import pytest

from spacy_opinion.corpora.unlabelled import detokenize
from spacy_opinion.training import silver
from spacy_opinion.training.silver import HeldOut, make_shards

HELD_OUT = HeldOut(["It does n't fit my old kitchen tap at all .", "Love it !"])


@pytest.mark.parametrize(
    "review, left",
    [
        ("Shiny.IT DOESN’T FIT my old kitchen tap at all!", ""),
        ("Shiny. Love it. Easy to fit.", "Shiny. Easy to fit."),
        ("I love it to bits.", "I love it to bits."),
    ],
)
def test_held_out_sentences_are_removed(review, left):
    assert HELD_OUT.remove_from(review) == left


def test_shards_are_balanced_distinct_and_repeatable(monkeypatch):
    monkeypatch.setattr(silver, "WORDS_A_SHARD", 400)
    domains = {name: [f"{name} {n % 300}" for n in range(600)] for name in ("taps", "pans")}
    domains["pans"].append("love it")
    shards = list(make_shards(domains, {"taps": 3, "pans": 1}, HELD_OUT))
    assert Counter(review.split()[0] for review in shards[0]) == {"taps": 150, "pans": 50}
    reviews = [review for shard in shards for review in shard]
    assert len(reviews) == len(set(reviews)) == 600
    assert shards == list(make_shards(domains, {"taps": 3, "pans": 1}, HELD_OUT))


def test_tokenised_text_is_put_back_together():
    tokenised = "It is n't `` cheap '' ( $ 5 ) , & # 34 ; Al 's & # 34 ; !"
    assert detokenize(tokenised) == 'It isn\'t "cheap" ($5), " Al\'s "!'
