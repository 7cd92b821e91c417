import pytest
import spacy

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.scoring.paper import GoldText, find_infrequent, score_fold
from spacy_opinion.scoring.significance import anova, paired_test


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "labels.txt").write_text("\n".join(lines))
        return [GoldText(doc) for doc in read_docs(tmp_path / "labels.txt", spacy.blank("en"))]

    return read


def score(predicted, gold, scoring, infrequent=()):
    return score_fold([each.annotation for each in predicted], gold, scoring, set(infrequent))


def test_tags_give_credit_for_part_of_a_phrase_and_spans_do_not(read):
    gold = read("The [lcd screen size|FE] is [very|S] [good|P].")
    predicted = read("The [lcd screen|FE] size is [very|S] [good|P].")
    by_tag, by_span = score(predicted, gold, "tag"), score(predicted, gold, "span")
    # "lcd" begins both phrases; "screen" is a middle in one and an end in the other.
    assert (
        by_tag["FEATURE"] == by_tag["phrase"] == pytest.approx({"p": 1 / 2, "r": 1 / 3, "f": 0.4})
    )
    assert by_span["FEATURE"]["f"] == by_span["phrase"]["f"] == 0
    assert by_tag["intensifier"]["f"] == by_span["intensifier"]["f"] == 1


@pytest.mark.parametrize("scoring", ["tag", "span"])
def test_type_and_negated_polarity_count(read, scoring):
    gold = read("The [zoom|FU] is not [good|P!] but [cheap|P].")
    scores = score(read("The [zoom|CO] is not [good|P] but [cheap|P]."), gold, scoring)
    assert (scores["FUNCTION"]["f"], scores["aspect"]["f"], scores["opinion"]["f"]) == (0, 1, 0.5)
    assert "COMPONENT" not in scores  # with no gold, recall has no meaning


def test_explicitness_is_part_of_the_tag_only(read):
    gold, predicted = read("It [died|Ni]."), read("It [died|N].")
    assert [score(predicted, gold, way)["opinion"]["f"] for way in ("tag", "span")] == [0, 1]


def test_infrequent_means_at_most_one_mention_in_a_hundred(read):
    corpus = read(*["[camera|CO]"] * 97, "[strap|CO]", "[Straps|CO]", "[Lens cap|CO]")
    assert find_infrequent(corpus) == {"lens cap"}


def test_hit_and_average_ratio(read):
    gold = read("[strap|CO] [straps|CO] [hood|CO] [cap|CO] [camera|CO]")
    predicted = read("[strap|CO] straps [hood|CO] cap [camera|CO]")
    ratios = score(predicted, gold, "span", {"strap", "hood", "cap"})["infrequent"]
    assert ratios == pytest.approx({"hit": 2 / 3, "average": (1 / 2 + 1 + 0) / 3})


def test_pairing_sees_a_steady_gain_that_anova_misses():
    before, after = [0.2, 0.5, 0.8, 0.4], [0.22, 0.53, 0.82, 0.43]
    assert paired_test(before, after) < 0.01 < 0.5 < anova([before, after])


def test_no_p_value_without_variation():
    assert anova([[1, 1], [1, 1]]) is None
    assert anova([[0.1, 0.2]]) is None
    assert paired_test([0.1, 0.2], [0.1, 0.2]) is None
