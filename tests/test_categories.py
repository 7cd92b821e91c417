"""Categories, inferred categories, rivals and the category file. All text is model-written."""

import random
import re

import polars as pl
import pytest

from spacy_opinion.analysis.categories import OTHER, OVERALL, check_file, find_categories
from spacy_opinion.analysis.extract import SCHEMA
from spacy_opinion.errors import OpinionError
from spacy_opinion.lang.inflection import NOUN, inflect, stem

_MARK = re.compile(r"\[(?P<aspect>.*?)\]|\{(?P<opinion>.*?)(?P<minus>-?)\}")
CANON = "Canon PowerShot A620"
CAMERAS = [
    *["This [camera] is {great}."] * 6,
    "The [battery] is {poor-}.",
    "The [Batteries] are {poor-}.",
    "The [battery life] is {short-}.",
    "The [lens] is {good}.",
    "The [zoom lens] is {good}.",
    "The [screen] is {dim-}.",
    "The [LCD] is {dim-}.",
    "The [strap] is {good}.",
    "The [neck straps] are {good}.",
    "The [strap length] is {good}.",
    "It is {expensive-}.",
    "It is {flimsy-}.",
    "I {love} it.",
]


def frames(sentences, products=None):
    """One review for each sentence, whose [aspect] and {opinion} or {complaint-} are marked."""
    records = []
    for row, marked in enumerate(sentences, 1):
        record, text, done = {"row": row, "sentence_start": 100}, "", 0
        for mark in _MARK.finditer(marked):
            kind = "opinion" if mark["aspect"] is None else "aspect"
            text += marked[done : mark.start()]
            record |= {kind: mark[kind], f"{kind}_start": 100 + len(text)}
            text, done = text + mark[kind], mark.end()
            record[f"{kind}_end"] = 100 + len(text)
            if kind == "opinion":
                record["prior_polarity"] = "negative" if mark["minus"] else "positive"
        records.append(record | {"sentence": text + marked[done:]})
    reviews = {"row": range(1, len(records) + 1), "product": products or [None] * len(records)}
    return (
        pl.LazyFrame(records, SCHEMA),
        pl.LazyFrame(reviews, {"row": pl.Int64, "product": pl.String}),
    )


def assign(sentences, lang="en", file=None, products=None, save=None):
    opinions, reviews = frames(sentences, products)
    categories = find_categories(opinions, reviews, lang, file)
    if save:
        categories.save(save)
    return categories.assign(opinions).collect()


def by_aspect(sentences, **settings):
    return dict(assign(sentences, **settings).select("aspect", "category").rows())


def named(*aspects):
    return [f"The [{aspect}] is {{good}}." for aspect in aspects]


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.txt").write_bytes(text.encode(encoding))
        return tmp_path / "mine.txt"

    return write


@pytest.mark.parametrize(
    "aspects",
    [
        ("battery", "BATTERIES", "battery life", "spare battery", "charger"),
        ("screen", "LCD", "touch-screens", "screen size"),
        ("viewfinder", "view finder", "electronic view-finders"),
        ("color", "colours"),
        ("decor", "décor"),
        ("strap", "neck straps", "strap quality", "the strap's length"),
        ("pump", "pump", "pumping"),
    ],
)
def test_aspects_share_a_category(aspects):
    found = by_aspect(named(*aspects, *["hinge"] * 3)[::-1])
    assert found.pop("hinge") == "hinge"
    assert set(found.values()) == {aspects[0]}


def test_the_head_decides_and_compounds_stay_whole():
    aspects = "zoom", "zoom lens", "room", "room service", "service", "cream", *["ice cream"] * 6
    found = by_aspect(named(*aspects))
    assert found == {aspect: aspect for aspect in aspects} | {"zoom lens": "lens"}


def test_similar_words_join_and_related_ones_do_not():
    found = by_aspect(
        named("refrigerator", "refrigerator", "fridge", "towel", "window", "xqzt", "zqxt")
    )
    assert found["fridge"] == "refrigerator"
    assert len(set(found.values())) == 5


def test_a_word_with_two_senses_follows_the_reviews():
    assert by_aspect(named("photo", "photos", "shot"))["shot"] == "photo"
    assert by_aspect(named("beer", "wine", "shot"))["shot"] == "shot"


def test_stems_join_plurals_and_keep_other_words_apart():
    nouns = (
        "battery movie lens glass box dish knife shelf menu bus case shoe tomato key size doorman"
    )
    for noun in nouns.split():
        plural = inflect(noun, NOUN)["NNS"]
        assert stem(noun) == stem(plural), plural
    others = ["suit", "suite", "plan", "plane", "base", "bass", "car", "care", "win", "wine"]
    assert len(set(map(stem, others))) == len(others)


@pytest.mark.parametrize(
    ("sentence", "category"),
    [
        ("It is {expensive-}.", "price"),
        ("It is {flimsy-}.", "durability"),
        ("It is {loud-}.", "noise"),
        ("It was {cheap}.", "price"),
        ("It feels {cheap-}.", "durability"),
        ("It is {easy to use}.", "ease of use"),
        ("It is {easy to carry}.", "size"),
        ("This [camera] is {too heavy-}.", "weight"),
        ("A {big mistake-}.", OVERALL),
        ("Not a {big deal-}.", OVERALL),
        ("A {big-} [problem].", OVERALL),
        ("I {love} it.", OVERALL),
        ("The [D7100] is {great}.", OVERALL),
    ],
)
def test_an_opinion_implies_a_category(sentence, category):
    last = assign([*CAMERAS, sentence]).row(-1, named=True)
    assert (last["category"], last["inferred"]) == (category, category != OVERALL)


def test_a_generic_aspect_belongs_to_what_it_is_of():
    sentences = "The [size] of the screen is {good}.", "The [size] of this camera is {good}."
    assert assign([*CAMERAS, *sentences])["category"].tail(2).to_list() == ["screen", "size"]


def test_a_named_aspect_outranks_what_the_opinion_implies():
    last = assign([*CAMERAS, "The [lens] is {expensive-}."]).row(-1, named=True)
    assert (last["category"], last["inferred"]) == ("lens", False)


@pytest.mark.parametrize("product", ["blender", "phone", "hotel"])
def test_the_product_is_found_from_the_reviews(product):
    reviews = [f"I {{love}} this [{product}]."] * 4 + named(product, *["camera", "motor"] * 8)
    assert by_aspect(reviews) == {product: OVERALL, "camera": "camera", "motor": "motor"}


def test_few_reviews_show_the_product_outside_their_opinions():
    reviews = ["I got this kettle and the [lid] {broke-}.", "With this kettle it is {fine}."]
    assert by_aspect(reviews + named("kettle"))["kettle"] == OVERALL


RIVALS = {
    "My old [Sony] was {terrible-}.": True,
    "My old Zorki had {awful-} [battery life].": True,
    "I {loved} my previous [camera].": True,
    "It replaced my old camera, which was {slow-}.": True,
    "The [zoom] on my last camera was {slow-}.": True,
    "Other cameras are {slow-}.": True,
    "The Sony has a {better} [screen].": True,
    "The [A520] was {slow-}.": True,
    "My old Sony died, but this [camera] is {great}.": False,
    "It is {better} than my old Sony.": False,
    "Compared to my old Sony the [zoom] is {great}.": False,
    "Unlike other cameras it is {fast}.": False,
    "The [Canon] is {great}.": False,
    "The [a620] is {great}.": False,
    "This Canon A610 is {great}.": False,
    "The [A610] is {great}.": False,
    "The [Sony sensor] is {great}.": False,
    "My old [memory card] works {fine}.": False,
    "At ISO800 the [pictures] are {clean}.": False,
}


def test_verdicts_on_other_products_are_flagged():
    sentences = [*CAMERAS, "This Sony is {fine}.", *RIVALS]
    products = [CANON] * len(CAMERAS) + ["Sony DSC-W55"] + [CANON] * len(RIVALS)
    flags = assign(sentences, products=products)["rival"].to_list()
    assert dict(zip(RIVALS, flags[-len(RIVALS) :], strict=True)) == RIVALS
    assert not any(flags[: -len(RIVALS)])


@pytest.mark.parametrize("product", [None, "B000123456"])
def test_a_brand_is_no_rival_unless_the_product_has_another(product, write):
    sentences = ["The [Sony] is {great}.", "My old [Sony] was {terrible-}."]
    file = write("price\nknown brands: Sony, Canon")
    assert assign(sentences, file=file, products=[product] * 2)["rival"].to_list() == [False, True]
    assert assign(sentences, file=file, products=[CANON] * 2)["rival"].to_list() == [True, True]


def test_chinese_in_either_script():
    pytest.importorskip("opencc")
    reviews = {
        "这款[手机]{不错}": (OVERALL, False, False),
        "[電池]很{差-}": ("電池", False, False),
        "[電池]很{好}": ("電池", False, False),
        "[电池续航]很{差-}": ("電池", False, False),
        "[按鍵]很{好}": ("按鍵", False, False),
        "[音量按鍵]很{好}": ("按鍵", False, False),
        "[按键质量]很{差-}": ("按鍵", False, False),
        "{太貴了-}": ("價格", True, False),
        "以前的[手機]很{差-}": (OVERALL, False, True),
        "比以前的手機{好}": (OVERALL, False, False),
    }
    found = assign(reviews, "zh").select("category", "inferred", "rival").rows()
    assert dict(zip(reviews, found, strict=True)) == reviews


def test_a_language_without_word_lists_groups_by_head():
    assert by_aspect(named("Akku", "neuer Akku"), lang="de") == {
        "Akku": "akku",
        "neuer Akku": "akku",
    }


def test_no_opinions(tmp_path):
    found = assign([], save=tmp_path / "none.txt")
    assert found.is_empty()
    assert found.schema == {
        **SCHEMA,
        "category": pl.String,
        "inferred": pl.Boolean,
        "rival": pl.Boolean,
    }
    check_file(tmp_path / "none.txt", "en")


@pytest.mark.parametrize("seed", range(6))
def test_the_written_file_gives_the_same_result_in_any_order(seed, tmp_path, write):
    rng, lang = random.Random(seed), "en" if seed % 3 else "zh"
    words = "battery lenses life Sony x20 cheap other overall camera light known brands implied by "
    words += "(+) # a:b 1) é 電池 价格 贵 = İ ½ ,"

    def phrase():
        return " ".join(rng.choices(words.split(), k=rng.randint(1, 3)))

    patterns = "this [%s] is {%s}", "My old [%s] was {%s-}", "%s is {%s}", "so the [%s] is {%s}"
    sentences = [rng.choice(patterns) % (phrase(), phrase()) for _ in range(rng.choice([3, 150]))]
    given = write("Power: battery, cheap\nprice\nsize and weight") if seed % 2 else None
    first, second, third = (tmp_path / name for name in "123")
    found = assign(sentences, lang, given, save=first)
    assert found["row"].is_sorted()
    assert assign(sentences, lang, first, save=second).equals(found)
    assert (
        assign(sentences[::-1], lang, given, save=third)
        .reverse()
        .drop("row")
        .equals(found.drop("row"))
    )
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()


def test_parts_are_filed_like_the_whole():
    opinions, reviews = frames([*CAMERAS, *RIVALS], [CANON] * (len(CAMERAS) + len(RIVALS)))
    categories = find_categories(opinions, reviews, "en")
    parts = [categories.assign(part.lazy()) for part in opinions.collect().iter_slices(5)]
    assert pl.concat(parts).collect().equals(categories.assign(opinions).collect())


def test_edits_take_effect(tmp_path, write):
    assign(CAMERAS, save=tmp_path / "written.txt")
    text = (tmp_path / "written.txt").read_text("utf-8")
    text = text.replace("\nscreen:", "\nDisplay: strap,").replace("\nstrap: strap", "")
    found = assign(CAMERAS, file=write(text.replace("price (implied by): expensive", "")))
    assert set(found.filter(pl.col("aspect").str.contains("strap|LCD"))["category"]) == {"Display"}
    assert found.filter(opinion="expensive")["category"].item() == OVERALL


@pytest.mark.parametrize(
    "text",
    [
        "Power: battery\nOptics: lens, screen\nCost: price",
        "\ufeffPower : BATTERIES\r\n\r\nOptics: Lenses; Screens;\r\nCost = prices  # and so on\r\n",
        "Power\tbattery\t\nOptics\tlens\tscreen\nCost\tprice\t\n\t\t\n",
        '"Power","battery"\n"Optics","lens"\n"optics","screen"\n"Cost","price"',
        "Power:\n- battery\nOptics:\n  - lens\n  - screen\n-----\nCost\n    price",
        "  - Power: battery\n  - Optics: [lens, “screen”]\n  - Cost：price",
        "9. Power: battery\rOptics: lens,\r  screen\r10. Cost: price",
    ],
)
def test_a_file_written_from_scratch(text, write):
    found = assign(CAMERAS, file=write(text))["category"].to_list()
    expected = [OVERALL] * 6 + ["Power"] * 3 + ["Optics"] * 3 + [OTHER] * 4
    assert found == [*expected, "Cost", OVERALL, OVERALL]


def test_bare_names_get_their_synonyms_and_terms_imply_too(write):
    file = write("9. Display\n10. Battery and price\nBuild: flimsy")
    found = assign(CAMERAS, file=file)
    assert found.filter(aspect="LCD")["category"].item() == "Display"
    assert found["category"].tail(3).to_list() == ["Battery and price", "Build", OVERALL]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: battery\n\nb: Batteries", r"line 3: 'Batteries' is under 'b' here.*'a' on line 1"),
        ("a (implied by): cheap\nb (implies): cheap (+)", "line 2.*on line 1"),
        ("price: cost\nsize: bulk, weight: heft", "line 2: expected one category"),
        ("price: cost\n: bulk", "line 2: expected one category"),
        ("price: cost, ???", "line 1: '\\?+' holds no word"),
        ("# spacy-opinion categories, format 2\nprice", "line 1: format 2 is newer"),
        ("# nothing\n\n", "names no category"),
        ("price\n" * 1_000_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_name_their_line(text, message, write):
    with pytest.raises(OpinionError, match=message):
        check_file(write(text), "en")


def test_unreadable_files(tmp_path, write):
    with pytest.raises(OpinionError, match="UTF-8"):
        check_file(write("décor", "utf-16"), "en")
    with pytest.raises(OpinionError, match="Cannot read"):
        check_file(tmp_path / "absent.txt", "en")
