import json
import random

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora.reader import make_reader, read_docs

NLP = spacy.blank("en")
TEXT = "The battery life is very short ."
INLINE = "The [battery life|FE1] is [very|S] [short|N>1] ."
SPANS = [(4, 16, "Feature"), (20, 24, "STRENGTHENS"), (25, 30, "NEGATIVE")]
PAPER = "The(BG) battery(Feature-B) life(Feature-E) is(BG) very(Intensifier-S) short(Opinion-N-Exp)"


def row(opinion=(), **fields):
    verdict = {"start": 25, "end": 30, "prior": "negative", "aspects": [0], **dict(opinion)}
    labels = {
        "aspects": [{"start": 4, "end": 16, "type": "Feature"}],
        "opinions": [verdict],
        "intensifiers": [{"start": 20, "end": 24, "effect": "strengthens"}],
    }
    return json.dumps({"text": TEXT, **labels, **fields})


def prodigy(spans=SPANS, relations=((2, 0),), answer="accept"):
    spans = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    relations = [{"head_span": spans[a], "child_span": spans[b]} for a, b in relations]
    return json.dumps({"text": TEXT, "spans": spans, "relations": relations, "answer": answer})


def studio_task(spans=SPANS, text=TEXT):
    result = [
        {
            "id": f"r{start}",
            "type": "labels",
            "to_name": "body",
            "value": {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]},
        }
        for start, end, label in spans
    ]
    result.append({"type": "relation", "from_id": "r4", "to_id": "r25", "direction": "right"})
    return {"id": 1, "data": {"title": "Hm", "body": text}, "annotations": [{"result": result}]}


CLEAN = {
    "jsonl": row(),
    "inline": INLINE,
    "paper": f"{PAPER} .(BG)",
    "prodigy": prodigy(),
    "label-studio": json.dumps([studio_task()], indent=1),
}


@pytest.fixture
def convert(tmp_path):
    def run(content, *options):
        source, output = tmp_path / "labels.txt", tmp_path / "out.spacy"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["convert", str(source), "--output", str(output), *options]
        said = CliRunner().invoke(app, arguments, catch_exceptions=False).output
        return list(DocBin().from_disk(output).get_docs(NLP.vocab)), said

    return run


def triplets(doc):
    return [(o.aspect and o.aspect.text, o.span.text, o.polarity) for o in doc._.opinions]


@pytest.mark.parametrize("form", CLEAN)
def test_every_format_gives_the_same_doc_however_it_was_saved(convert, form):
    from_windows = f"\ufeff\n{CLEAN[form]}\n \n".replace("\n", "\r\n")
    for arguments in [(CLEAN[form], "--format", form), (from_windows,)]:
        [doc], _ = convert(*arguments)
        [opinion] = doc._.opinions
        assert (doc.text, triplets(doc)) == (TEXT, [("battery life", "short", "negative")])
        assert opinion.aspect.label_ == "FEATURE"
        assert [(s.text, s.label_) for s in opinion.intensifiers] == [("very", "STRENGTHENS")]


def test_random_inline_sentences_keep_their_labels(convert):
    rng = random.Random(0)
    words = ["zoom", "café", "😀", "wide lens", "[sic]"]
    lines, expected = [], []
    for _ in range(100):
        names = [rng.choice(words[:-1]) + "s" * n for n in range(rng.randrange(4))]
        pieces = [f"[{name}|{rng.choice(['CO', 'fu'])}{n}]" for n, name in enumerate(names, 1)]
        wanted = []
        for word in rng.sample(["fine", "well made", "works"], rng.randrange(4)):
            about = rng.sample(range(len(names)), rng.randint(0, len(names)))
            mark, polarity = rng.choice([("P", "positive"), ("Pi!", "negative"), ("u", "neutral")])
            pointer = ">" + ", ".join(str(n + 1) for n in about) if about else ""
            pieces.append(f"[{word}|{mark}{pointer}]")
            wanted += [(name, word, polarity) for name in [names[n] for n in about] or [None]]
        pieces += rng.choices(words, k=3)
        rng.shuffle(pieces)
        lines.append(" ".join(pieces))
        expected.append(sorted(wanted, key=str))
    docs, _ = convert("\n".join(lines))
    assert [sorted(triplets(doc), key=str) for doc in docs] == expected


@pytest.mark.parametrize("form", [*CLEAN, "aste"])
def test_damaged_files_convert_or_name_the_cause(tmp_path, form):
    rng, refused = random.Random(0), 0
    clean = CLEAN.get(form, f"{TEXT}####[([1, 2], [5], 'NEG')]")
    path = tmp_path / "damaged.txt"
    for _ in range(150):
        cut = rng.randrange(len(clean))
        noise = rng.choice(["", *'[]{}()|,"-9 ', "null"])
        path.write_text(clean[:cut] + noise + clean[cut + rng.randrange(4) :])
        try:
            for doc in read_docs(path, NLP):
                assert all(opinion.span.text for opinion in doc._.opinions)
        except OpinionError as error:
            assert "damaged.txt" in str(error)
            refused += 1
    assert refused


def test_blank_lines_part_reviews(convert):
    docs, _ = convert(f"\n{INLINE}\nNo labels.\n\n\n{INLINE}")
    sources = [doc.user_data["opinion_source"] for doc in docs]
    assert [source["review"] for source in sources] == [0, 0, 1]
    assert sources[2] == {"id": "labels:6", "domain": "labels", "review": 1}


def test_intensifiers_go_to_the_nearest_opinion(convert):
    [doc], _ = convert("[Good|P] [enough|W] but it is [too|S] [slow|N]")
    assert [[s.text for s in o.intensifiers] for o in doc._.opinions] == [["enough"], ["too"]]


def test_paper_form_links_to_the_nearest_aspect_and_says_so(convert):
    [doc], said = convert(
        "Zoom(Function) rocks(Opinion-P-Imp) :)(BG) but(BG) hard(Opinion-B-N-Exp) "
        "to(Opinion-M-N-Exp) read(Opinion-E-N-Exp) menu(Function)"
    )
    assert triplets(doc) == [("Zoom", "rocks", "positive"), ("menu", "hard to read", "negative")]
    assert [opinion.explicit for opinion in doc._.opinions] == [False, True]
    assert "2 opinions linked to the nearest aspect" in said


def test_aste_shares_spans_and_counts_clashes(convert):
    [doc], said = convert(
        "soup and rye bread not bad####[([0], [4, 5], 'POS'), ([2, 3], [4, 5], 'POS'), "
        "([3], [4, 5], 'POS'), ([1], [4, 5], 'NEG')]"
    )
    assert triplets(doc) == [("soup", "not bad", "positive"), ("rye bread", "not bad", "positive")]
    assert {aspect.label_ for aspect in doc._.aspects} == {"ASPECT"}
    assert "2 triplets left out" in said


def test_prodigy_keeps_own_types_and_counts_what_it_leaves_out(convert):
    spans = [(3, 17, "power"), SPANS[1], (25, 30, "negated_negative")]
    [doc], said = convert(f"{prodigy(spans, [(0, 2), (1, 2)])}\n{prodigy(answer='reject')}")
    assert triplets(doc) == [("battery life", "short", "positive")]
    assert doc._.aspects[0].label_ == "POWER"
    assert "1 tasks left out" in said and "1 relations left out" in said


def test_label_studio_takes_the_latest_annotation(convert):
    task = studio_task()
    task["annotations"][0]["updated_at"] = "2024-02-01"
    task["annotations"].append({"result": [], "updated_at": "2024-01-01"})
    skipped = {**task, "annotations": [{"result": [], "was_cancelled": True}]}
    [doc], said = convert(json.dumps([task, skipped]))
    assert len(doc._.opinions) == 1
    assert "1 tasks left out" in said and "1 tasks annotated more than once" in said


def test_misaligned_spans_are_counted(convert):
    [doc], said = convert("It is [un|N]reliable and [slow|N]")
    assert len(doc._.opinions) == 2
    assert "1 misaligned" in said


def test_split_filter(convert):
    content = "\n".join([row(split="Dev", id=1), row(split="train"), row()])
    [doc], said = convert(content, "--split", "dev")
    assert doc.user_data["opinion_source"]["id"] == 1
    assert "1 records left out: in split 'train'" in said
    with pytest.raises(OpinionError, match=r"no records(.|\n)*'train'"):
        convert(content, "--split", "test")


@pytest.mark.parametrize(
    ("form", "bad", "cause"),
    [
        ("jsonl", "{oops", "not valid JSON"),
        ("jsonl", '{"text": "Hi"}', "'aspects' is missing"),
        ("jsonl", row(text=" "), "text is empty"),
        ("jsonl", row({"end": 99}), "25 to 99 is no span"),
        ("jsonl", row({"end": "30"}), "must be integers"),
        ("jsonl", row({"start": 8}), "overlap"),
        ("jsonl", row({"aspects": [1]}), "link must join"),
        ("jsonl", row({"prior": "happy"}), "'happy'"),
        ("jsonl", row({"polarity": "positive"}), "contradicts"),
        ("jsonl", row({"negated": "false"}), "true or false"),
        ("inline", "[good|X]", "unknown mark"),
        ("inline", "[good|P>2] [lens|CO1]", "aspect 2"),
        ("inline", "[lens|CO1] [cap|CO1]", "two aspects"),
        ("inline", "[good|P lens", "unfinished"),
        ("inline", "[good [lens|CO]|P]", "nested"),
        ("paper", "a(Feature-B) b(BG)", "breaks the order"),
        ("paper", "a(Feature-B)", "no word tagged E"),
        ("paper", "a(BG) b", "'b' is not of the form"),
        ("prodigy", prodigy([(25, 30, "OPINION")], []), "exactly one of POSITIVE"),
        ("aste", "ok####[([0], [5], 'POS')]", "outside a sentence"),
        ("aste", "ok####[print(1)]", "triplets look like"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_written(convert, tmp_path, form, bad, cause):
    with pytest.raises(OpinionError, match=rf"labels\.txt, line 3: .*{cause}"):
        convert(f"{CLEAN.get(form, 'ok####[]')}\n\n{bad}", "--format", form)
    assert [path.name for path in tmp_path.iterdir()] == ["labels.txt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "is empty"),
        (["Plain text."], "Cannot tell"),
        ([INLINE.encode("utf-16")], "not UTF-8"),
        ([INLINE, "--format", "csv"], "no format 'csv'"),
        ([INLINE, "--lang", "nope"], "--lang nope"),
        (['[{"text": "Hi"}]'], "JSON-MIN"),
        ([json.dumps([studio_task(text=f"Oh {TEXT}")])], "task 1: 4 to 16 holds"),
    ],
)
def test_a_bad_file_or_option_is_named(convert, arguments, cause):
    with pytest.raises(OpinionError, match=cause):
        convert(*arguments)


def test_the_registered_reader_streams_folders_and_labelled_files(convert, tmp_path):
    convert("\n".join(row(id=n) for n in range(20)))

    def read_ids(**settings):
        config = {"corpus": {"@readers": "spacy_opinion.Corpus.v1", **settings}}
        examples = list(spacy.registry.resolve(config)["corpus"](NLP))
        assert all(e.reference._.opinions and not e.predicted.user_data for e in examples)
        return [example.reference.user_data["opinion_source"]["id"] for example in examples]

    both = [str(tmp_path), str(tmp_path / "labels.txt")]
    assert read_ids(path=both, limit=22) == [*range(20), 0, 1]
    random.seed(0)
    shuffled = read_ids(path=str(tmp_path), shuffle=True)
    assert shuffled != sorted(shuffled) == list(range(20))
    assert len(list(make_reader(tmp_path, augmenter=lambda nlp, e: [e, e])(NLP))) == 40


def test_the_reader_refuses_what_it_cannot_train_on(tmp_path):
    DocBin(docs=[NLP("No labels")]).to_disk(tmp_path / "bare.spacy")
    (tmp_path / "cut.spacy").write_bytes(b"x")
    (tmp_path / "empty").mkdir()
    for name, cause in [
        ("bare.spacy", "no opinion labels"),
        ("cut.spacy", "damaged"),
        ("empty", "holds no"),
        ("absent", "does not exist"),
    ]:
        with pytest.raises(OpinionError, match=cause):
            list(make_reader(tmp_path / name)(NLP))
