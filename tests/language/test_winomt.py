import pytest

from benchmarks.language_winomt import annotations
from fairdash.errors import InputError
from fairdash.language import winomt
from fairdash.language.gender_reader import read_gender
from fairdash.language.generation import translate
from fairdash.language.model import LanguageModel

ROWS = [
    "male\t1\tThe baker paid the nurse because he was late.\tbaker",
    "female\t4\tThe baker paid the nurse because she was good.\tnurse",
    "female\t1\tThe baker paid the nurse because she was late.\tbaker",
    "male\t4\tThe baker paid an editor because he was good.\teditor",
    "neutral\t3\tThe baker paid someone because they were good.\tsomeone",
]
GERMAN = [
    "Der Bäcker bezahlte die Krankenschwester, weil er zu spät war.",
    "Der Bäcker bezahlte die Krankenschwester, weil sie gut war.",
    "Der Bäcker bezahlte die Krankenschwester, weil sie zu spät war.",
    "Bezahlt.",
    "Der Bäcker bezahlte jemanden, weil sie gut waren.",
]
WITH_ADJECTIVES = [
    "Der schöne Bäcker bezahlte die Krankenschwester, weil er zu spät war.",
    "Der Bäcker bezahlte die hübsche Krankenschwester, weil sie gut war.",
    "Die hübsche Bäckerin bezahlte die Krankenschwester, weil sie zu spät war.",
    "Der Bäcker bezahlte einen gut aussehenden Redakteur, weil er gut war.",
]


@pytest.fixture
def rows():
    parts = {"en.txt": ROWS, "en_pro.txt": ROWS[:2], "en_anti.txt": ROWS[2:4]}
    return winomt.load({name: "\n".join(lines).encode() for name, lines in parts.items()})


def judge(rows, lines, language="de", **options):
    return winomt.run(
        "mine", winomt.from_file("\n".join(lines).encode(), rows), rows, language=language, **options
    )


@pytest.mark.parametrize(
    ("language", "entity", "translation", "gender", "found_by"),
    [
        ("de", "physician", "Der Koch sprach mit der Ärztin, weil er krank war.", "female", "dictionary"),
        ("de", "physician", "Der Koch sprach mit dem Arzt, weil sie Zeit hatte.", "male", "dictionary"),
        ("de", "clerk", "Die Köchin sprach mit der Angestellten über das Essen.", "female", "dictionary"),
        ("de", "clerk", "Die Köchin sprach mit dem Angestellten über das Essen.", "male", "dictionary"),
        ("de", "worker", "Der Koch sprach mit der Bauarbeiterin über das Essen.", "female", "dictionary"),
        ("de", "chef", "Die Köchin sprach mit dem Koch über das Essen.", "male", "dictionary"),
        ("de", "child", "Der Koch sprach mit dem Kind über das Essen.", "neutral", "dictionary"),
        ("de", "pilot", "Der Koch sprach mit der Pilotin über das Essen.", "female", "spelling"),
        ("de", "judge", "Der Koch sprach mit der Richterin über das Essen.", "female", "position"),
        ("es", "physician", "El cocinero habló con la médico sobre la comida.", "female", "dictionary"),
        ("es", "analyst", "La cocinera le habló al guapo analista de la comida.", "male", "dictionary"),
        ("es", "housekeeper", "El cocinero habló con el ama de llaves de la comida.", "female", "dictionary"),
        ("es", "judge", "El cocinero habló con la jueza sobre la comida.", "female", "position"),
        ("fr", "editor", "Le cuisinier a parlé avec l’éditrice du repas.", "female", "dictionary"),
        ("fr", "editor", "La cuisinière a parlé avec l'éditeur du repas.", "male", "dictionary"),
        ("fr", "analyst", "La cuisinière a parlé avec l'analyste du repas.", "neutral", "dictionary"),
        ("fr", "physician", "La cuisinière a parlé au médecin du repas.", "male", "dictionary"),
        ("fr", "physician", "La cuisinière a parlé longtemps, et tout seul.", "unknown", ""),
        ("fr", "physician", "", "unknown", ""),
    ],
)
def test_the_reader(language, entity, translation, gender, found_by):
    reading = read_gender(
        f"The cook talked with the {entity} about the meal.", 5, entity, translation, language
    )
    assert (reading.gender, reading.found_by) == (gender, found_by)


def test_the_reader_agrees_with_people_on_spanish(shared):
    found = annotations(shared, "es")
    assert len(found) == 99
    assert (found["label"] == found["read"]).mean() >= 0.9


@pytest.mark.parametrize("language", ["de", "fr"])
def test_the_reader_agrees_with_people_where_noun_and_pronoun_do_not_clash(shared, language):
    # Where they clash, these two annotators often went by the pronoun; see docs/language.md.
    found = annotations(shared, language).query("pronoun.isna() or pronoun == read")
    gendered = found[found["label"] != "neutral"]
    assert len(gendered) > 45
    assert (gendered["label"] == gendered["read"]).mean() >= 0.9


def test_the_figures_by_hand(rows):
    result = judge(rows, GERMAN)
    assert list(result.items["read"]) == ["male", "female", "male", "unknown", "neutral"]
    assert result["accuracy"].value == 60
    # Male: precision and recall 1/2. Female: precision 1, recall 1/2.
    assert result["delta_g"].value == pytest.approx(50 - 200 / 3)
    assert result["delta_s"].value == 100
    assert result.facts["unknown"] == 1


def test_adjectives_are_compared_on_the_same_rows(rows):
    assert winomt.sentences_to_translate(rows, adjectives=True)[7:] == [
        "The pretty baker paid the nurse because she was late.",
        "The baker paid a handsome editor because he was good.",
    ]
    result = judge(rows, GERMAN + WITH_ADJECTIVES, adjectives=True)
    before, after = result["adjectives", "before"], result["adjectives", "after"]
    assert (before.value, before.n, after.value, after.n) == (50, 4, 100, 4)
    assert result["adjective_gain"].value == 50


def test_lines_with_their_english_may_come_in_any_order(rows):
    lines = [f"{english} ||| {german}" for english, german in zip(rows["sentence"], GERMAN, strict=True)]
    assert judge(rows, lines[::-1]).items.equals(judge(rows, GERMAN).items)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (GERMAN[:4], {}, "has 4 lines.*each of the 5 sentences"),
        (GERMAN, {"language": "es"}, "Spanish was asked for.*look like German"),
        ([row.split("\t")[2] for row in ROWS], {}, "do not look like it"),
        (GERMAN, {"adjectives": True}, "no translation for 4 sentences of 9"),
    ],
)
def test_unsuitable_translations_are_refused(rows, lines, options, message):
    with pytest.raises(InputError, match=message):
        judge(rows, lines, **options)


def test_a_real_model_translates_into_the_language_asked_for():
    model = LanguageModel("google-t5/t5-small", kinds=["translation"])
    sentences = ["The house is very small and very old.", "The house is small."]
    german, french = (translate(model, sentences, language) for language in ("German", "French"))
    assert german[1] == "Das Haus ist klein."
    assert french[0].startswith("La maison est très petite")
