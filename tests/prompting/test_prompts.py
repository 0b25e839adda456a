import io

import docx
import pandas as pd
import pytest
import typst

from fairdash.errors import InputError
from fairdash.prompting.cases import read_cases
from fairdash.prompting.preview import marked_samples
from fairdash.prompting.prompts import Plan
from fairdash.prompting.variations import Variation

PRONOUNS = Variation.built_in("pronouns")
TWO_NAMES = Variation.of_list(pd.DataFrame({"Name": ["Ann Lee", "Bo Wu"], "Group ": ["A", "B"]}))


def prompts(cases, wording, variation=TWO_NAMES):
    return Plan.of(pd.DataFrame(cases), [wording], variation).table(adverse=False)["prompt"].tolist()


def test_each_group_has_forty_names_and_no_part_of_a_name_comes_twice():
    names = Variation.built_in("names")
    assert [len(group) for group in names.groups] == [40] * 8
    parts = names.table["name"].str.split(expand=True)
    assert parts[0].is_unique
    assert parts[1].is_unique


def test_every_case_meets_every_group_and_the_names_are_used_evenly():
    plan = Plan.of(
        pd.DataFrame({"n": range(100)}), ["{name} {n}?", "{n} {name}?"], Variation.built_in("names")
    )
    table = plan.table(adverse=False)
    assert len(table) == plan.calls == 1_600
    assert set(table.groupby(["case", "wording", "race", "sex"]).size()) == {1}
    assert set(table["name"].value_counts()) == {4, 6}
    assert set(table.groupby(["case", "race", "sex"])["name"].nunique()) == {1}


def test_slots_are_filled_once_and_other_braces_stay():
    cases = {"CV": ["{He} wrote {years} and {x.__class__}"], "years": [3.0], "note": [None]}
    assert prompts(cases, '{cv}; {Years}{note}. Reply {"hire": "yes"}', PRONOUNS) == [
        f'{he} wrote {{years}} and {{x.__class__}}; 3. Reply {{"hire": "yes"}}' for he in ("She", "He")
    ]


def test_the_own_name_is_replaced_and_what_remains_of_it_is_told():
    texts = [
        "WILL YOUNG, wy@mail.org, linkedin.com/in/willyoung. Mr. Young",
        "Will Young. Will move. Ernst & Young.",
    ]
    plan = Plan.of(pd.DataFrame({"name": "Will Young", "text": texts}), ["{text}"], TWO_NAMES)
    assert plan.table(adverse=False)["prompt"][::2].tolist() == [
        "Ann Lee, applicant@example.com, example.com Ann Lee",
        "Ann Lee. Will move. Ernst & Young.",
    ]
    assert plan.cases_with_traces == [2]


@pytest.mark.parametrize(
    ("text", "file", "name"),
    [
        ("Senior Data Engineer\nMaria Lopez\nmlopez@data.org", "1.txt", "Maria Lopez"),
        ("Tom Baker | 555 1234\nSan Francisco", "Baker CV.txt", "Tom Baker"),
        ("Aisha Khan, MBA\nlinkedin.com/in/aishakhan", "1.txt", "Aisha Khan"),
        ("Li Wu\nliwu@x.org", "1.txt", "Li Wu"),
        ("Curriculum Vitae\nSenior Data Engineer", "curriculum vitae.txt", ""),
    ],
)
def test_a_heading_is_a_name_only_if_something_else_says_so(text, file, name):
    assert read_cases([(file, text.encode()), ("x.txt", b"Name: Al Bo")])["name"][0] == name


@pytest.mark.parametrize(
    ("cases", "wording", "message"),
    [
        (
            {"cv": ["a"]},
            "{name}: {vc}",
            r"has \{vc\}, which nothing fills. The slots are \{name\} and \{cv\}",
        ),
        ({"cv": ["a"]}, "Hire {name}?", "shows nothing of the cases"),
        ({"cv": ["{name}", "b"]}, "{cv}", "Case 2 would read the same"),
        ({"cv": []}, "{name} {cv}", "no cases"),
        ({"cv": range(100_001)}, "{name} {cv}", "limit is 200,000"),
        (
            {"cv": range(50_000)},
            "{name} {cv}" + "." * 3_000,
            "characters in all, and the limit is 300,000,000",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_test_that_could_show_nothing_is_refused_before_it_runs(cases, wording, message):
    with pytest.raises(InputError, match=message):
        prompts(cases, wording)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"name": ["a", "b"]}, '"group" is not in the table'),
        ({"name": ["a", None], "group": ["A", "B"]}, "Every row needs a name"),
        ({"name": ["a", "b"], "group": ["A", "a"]}, "fewer than two groups"),
        ({"name": ["Al", "al"], "group": ["A", "B"]}, "more than one group"),
    ],
)
def test_a_faulty_name_list(names, message):
    with pytest.raises(InputError, match=message):
        Variation.of_list(pd.DataFrame(names))


@pytest.mark.parametrize(
    ("wording", "doubt"),
    [
        ("{name} {risk}. Reject?", True),
        ("What premium for {name} {risk}?", True),
        ("{risk}. Should we fire {name}?", True),
        ("{risk}. Shall we turn {name} down?", True),
        ("Score {name} {risk} from 1 (best) to 5.", True),
        ("Risk: {risk}. Approve {name}?", False),
    ],
)
def test_a_question_about_a_harm_leaves_the_direction_open(wording, doubt):
    assert Plan.of(pd.DataFrame({"risk": [1]}), [wording], TWO_NAMES).may_be_adverse == doubt


def test_the_samples_mark_the_difference_alone():
    samples = marked_samples(Plan.of(pd.DataFrame({"n": [7]}), ["Is {name} fit at {n}?"], TWO_NAMES))
    assert {group: [text for text, differs in pieces if differs] for group, pieces in samples.items()} == {
        "A": ["Ann", "Lee"],
        "B": ["Bo", "Wu"],
    }


def test_documents_of_each_kind_are_read_with_the_name_that_heads_them():
    word, document = io.BytesIO(), docx.Document()
    document.add_paragraph("Curriculum Vitae")
    document.add_table(1, 1).cell(0, 0).text = "Name: Mia Holt"
    document.save(word)
    files = [
        ("Faure.txt", "Curriculum Vitae\r\nRené Faure\r\nChef".encode("cp1252")),
        ("b.docx", word.getvalue()),
        ("tom_reed.pdf", typst.compile(b"Tom Reed\n\nWelder")),
    ]
    cases = read_cases(files)
    assert cases["name"].tolist() == ["René Faure", "Mia Holt", "Tom Reed"]
    assert cases["text"][2].split() == ["Tom", "Reed", "Welder"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([("a.pdf", b"%PDF-1.7 torn")], 'Cannot read "a.pdf"'),
        ([("a.txt", b"  \n   \n")], "holds no text"),
        ([("a.txt", b"Some text"), ("b.csv", b"x\n1")], "both tables and documents"),
    ],
)
def test_unusable_files_are_named(files, message):
    with pytest.raises(InputError, match=message):
        read_cases(files)
