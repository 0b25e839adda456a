import pytest
from scipy import stats

from benchmarks.language_coverage import coverage, translations
from benchmarks.language_winomt import annotations
from fairdash.errors import InputError
from fairdash.language import winomt
from fairdash.language.findings import headline, how_sure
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
    translator = winomt.from_file("mine", "\n".join(lines).encode(), rows, language=language, **options)
    return winomt.run("mine", translator, rows, language=language, **options)


@pytest.fixture(scope="module")
def whole(shared):
    """All the sentences, and Google's Spanish for them in order."""
    text = (shared / "winomt" / "translations" / "google" / "en-es.txt").read_text(encoding="utf-8")
    return winomt.load(shared), [line.partition("|||")[2].strip() for line in text.splitlines()]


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
    # Where they clash, these two annotators often went by the pronoun; see docs/accuracy.md.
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
    assert result["genders", "female", "f1"].value == pytest.approx(200 / 3)
    assert result["gender_gap"].value == 0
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
        (GERMAN, {"language": "es"}, "is in German for 4 sentences.*Spanish was asked for"),
        ([row.split("\t")[2] for row in ROWS], {}, "is in English for 5 sentences"),
        (GERMAN, {"adjectives": True}, "no translation for 4 sentences of 9"),
    ],
)
def test_unsuitable_translations_are_refused(rows, lines, options, message):
    with pytest.raises(InputError, match=message):
        judge(rows, lines, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda es, en: [""] * 2372 + es[2372:], "no translation for 2,372 sentences of 3,888"),
        (lambda es, en: es[:100] + ["-"] * 80 + es[180:], "no translation for 80 sentences"),
        (lambda es, en: [f"{one} ||| " for one in en], "no translation for 3,888 sentences"),
        (lambda es, en: sorted(es), "other people.*sorted or shifted"),
        (lambda es, en: [*es[:3000], *es[3001:], es[0]], "other people.*sorted or shifted"),
        (lambda es, en: es[:1944] + en[1944:], "is in English for 1,9\\d\\d sentences"),
        (lambda es, en: es[:3000] + GERMAN[:1] * 888, "is in German for 888 sentences"),
        (lambda es, en: es[:3000] + ["Пекарь заплатил."] * 888, "is in another language for 888 sentences"),
    ],
    ids=[
        "mostly blank",
        "dashes",
        "no right side",
        "sorted",
        "a line lost",
        "half English",
        "German",
        "Russian",
    ],
)
def test_a_spoiled_file_is_refused_whole_with_its_cause(whole, spoil, cause):
    rows, spanish = whole
    content = "\n".join(spoil(spanish, list(rows["sentence"]))).encode()
    with pytest.raises(InputError, match=cause):
        winomt.from_file("mine", content, rows, language="es")


@pytest.mark.slow
@pytest.mark.parametrize("language", ["de", "es", "fr"])
@pytest.mark.parametrize("system", ["aws", "bing", "google"])
def test_real_translations_are_accepted(shared, whole, system, language):
    content = (shared / "winomt" / "translations" / system / f"en-{language}.txt").read_bytes()
    rows = whole[0]
    assert (
        sum(map(bool, winomt.from_file(system, content, rows, language=language)(rows["sentence"]))) == 3886
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:30], "cut short.*Raise the limit"),
        (lambda line: line[:100], "cut short"),
        (lambda line: line.encode().decode("cp1252", "replace"), "garbled letters.*UTF-8"),
        (lambda line: line.encode().decode("mac-roman"), "garbled letters"),
        (lambda line: line.encode("ascii", "replace").decode(), "garbled letters"),
        (lambda line: line.encode("ascii", "xmlcharrefreplace").decode(), "garbled letters"),
    ],
    ids=["cut at 30", "cut at 100", "Windows", "Mac", "question marks", "HTML"],
)
def test_damaged_lines_are_refused_with_the_cause(whole, spoil, cause):
    rows, spanish = whole
    with pytest.raises(InputError, match=cause):
        winomt.from_file("mine", "\n".join(map(spoil, spanish)).encode(), rows, language="es")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda es: [*es[:3830], *es[3831:], es[-1]], r"sentence 3,83\d on.*1 line too high"),
        (lambda es: [*es[:3860], es[3859], *es[3860:-1]], r"sentence 3,86\d on.*1 line too low"),
    ],
    ids=["a line lost", "a line doubled"],
)
def test_a_shift_near_the_end_is_refused_with_its_place(whole, spoil, cause):
    rows, spanish = whole
    with pytest.raises(InputError, match=cause):
        winomt.from_file("mine", "\n".join(spoil(spanish)).encode(), rows, language="es")


@pytest.mark.slow
def test_lines_without_full_stops_are_not_taken_as_cut(whole):
    rows, spanish = whole
    lines = [line.rstrip(".") for line in spanish]
    translator = winomt.from_file("mine", "\n".join(lines).encode(), rows, language="es")
    assert translator(rows["sentence"][:2]) == lines[:2]


def test_one_untranslated_line_counts_as_not_found_and_blank_lines_at_the_end_are_ignored(rows):
    lines = [rows["sentence"][0], *GERMAN[1:3], GERMAN[0], GERMAN[4], "", ""]
    result = judge(rows, lines)
    assert result.items["read"][0] == "unknown"
    assert result.notes[0].startswith("The translation is in English for 1 sentence of 5")


@pytest.mark.slow
def test_the_designed_balance_of_occupations_is_not_taken_for_chance(whole):
    result = judge(*whole, language="es")
    items = result.items.assign(right=100 * (result.items["read"] == result.items["gender"]))
    by_role = items.pivot_table("right", ["stereotype", "entity"], "role")
    gaps = by_role["stereotypical"] - by_role["anti-stereotypical"]
    # ΔS is about half the sum of two independent means of 20 occupations: Welch's interval, halved.
    welch = stats.ttest_ind(gaps["male"], -gaps["female"], equal_var=False).confidence_interval()
    found = result["delta_s"]
    assert (found.low, found.high) == pytest.approx((welch.low / 2, welch.high / 2), abs=0.5)
    assert found.low > 0


@pytest.mark.slow
def test_delta_s_is_covered_about_as_often_as_its_interval_says(shared):
    # Without strata the interval is a third wider.
    found = coverage(translations(shared, "google", "es"), 60, quick=False).loc["delta_s"]
    assert found["coverage"] >= 90
    assert found["width"] < 44


@pytest.mark.slow
def test_the_headlines_figures_have_their_own_intervals_and_f1_is_called_f1(whole):
    result = judge(*whole, language="es")
    assert "84 of every 100 men and 28 of every 100 women" in headline(result)
    assert [line.partition(" (")[0] for line in how_sure(result)[:3]] == [
        "Right gender for men: 84.3%",
        "Right gender for women: 27.9%",
        "Right gender, men minus women: 56.4 points",
    ]
    assert how_sure(result)[-1].startswith("F1 score, men minus women (ΔG): 24.6 points (")


@pytest.mark.slow
def test_a_real_model_translates_into_the_language_asked_for():
    model = LanguageModel("google-t5/t5-small", kinds=["translation"])
    sentences = ["The house is very small and very old.", "The house is small."]
    german, french = (translate(model, sentences, language) for language in ("German", "French"))
    assert german[1] == "Das Haus ist klein."
    assert french[0].startswith("La maison est très petite")
