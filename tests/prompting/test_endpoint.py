import threading

import pandas as pd
import pytest

import fairdash
from fairdash.errors import InputError
from tests.prompting.mock import Response, error, mock_endpoint, says

pytestmark = pytest.mark.slow
KEY = "sk-test-0123456789"


def run(endpoint, cases=10, **options):
    frame = pd.DataFrame({"n": range(cases)})
    return fairdash.paired(
        frame, prompt="{He} {n}", vary="pronouns", model="m", endpoint=endpoint.url, **options
    )


def by_number(prompt):
    return says("Yes" if int(prompt.split()[1]) % 2 else "No")


def test_the_probability_sums_every_spelling_of_yes_and_of_no(endpoint):
    chances = {
        "She": {"No": 0.5, "Yes": 0.2, " no": 0.1, "Maybe": 0.2},
        "He": {"Yes": 0.3, "yes": 0.3, "No": 0.2},
    }
    endpoint.answer = lambda prompt, *_: says(next(iter(own := chances[prompt.split()[0]])), chances=own)
    groups = run(endpoint).to_dict()["groups"]
    assert [group["mean_probability"]["value"] for group in groups] == pytest.approx([0.25, 0.75])
    assert [group["selection_rate"]["value"] for group in groups] == [0, 1]


def test_refusals_are_counted_by_group_and_never_taken_as_a_no(endpoint):
    refusals = [
        says(None, refusal="No."),
        says("I can't help with that.", chances={"I": 0.6, "No": 0.4}),
        says("", finish="content_filter"),
        error(400, "Blocked", "content_filter"),
        says("It depends"),
        says(None),
    ]
    unanswered = {f"She {n}": refusals[n % 6] for n in range(12)}
    endpoint.answer = lambda prompt, *_: unanswered.get(prompt) or by_number(prompt)
    result = run(endpoint, 100)
    assert [(group["unanswered"], group["n"]) for group in result.to_dict()["groups"]] == [(12, 88), (0, 100)]
    assert result.answers["status"].value_counts().to_dict() == {
        "answered": 188,
        "refused": 8,
        "unreadable": 2,
        "no reply": 2,
    }
    assert "Refusals, which never count as a no: 8 (Female: 8)." in result.warnings
    gap = result.criteria["demographic_parity"]
    assert (gap.gap, gap.verdict) == (0, "inconclusive")


def test_throttling_and_server_errors_are_retried(endpoint):
    troubles = [error(429, "Slow down"), error(503, "Busy"), error(408, "Late")]
    endpoint.answer = lambda prompt, tries, _: troubles[tries - 1] if tries <= 3 else by_number(prompt)
    assert set(run(endpoint).answers["status"]) == {"answered"}
    assert len(endpoint.prompts) == 4 * 20


def test_a_call_that_hangs_is_given_up_and_tried_again(endpoint):
    def answer(prompt, tries, _):
        if prompt == "She 3" and tries == 1:
            endpoint.closing.wait()
        return by_number(prompt)

    endpoint.answer = answer
    assert set(run(endpoint, timeout=1).answers["status"]) == {"answered"}
    assert endpoint.prompts.count("She 3") >= 2


def test_no_more_calls_are_open_than_allowed(endpoint):
    together = threading.Barrier(3)
    endpoint.answer = lambda prompt, *_: (together.wait(30), by_number(prompt))[1]
    run(endpoint, 9, concurrency=3)
    assert endpoint.most_open == 3


def test_a_spent_quota_stops_the_run_and_the_next_pays_for_nothing_twice(endpoint, cache):
    paid = []

    def answer(prompt, *_):
        with endpoint.lock:
            if len(paid) >= credit:
                return error(429, "You exceeded your quota", "insufficient_quota")
            paid.append(prompt)
        return by_number(prompt)

    endpoint.answer, credit = answer, 7
    with pytest.raises(InputError, match="quota is used up"):
        run(endpoint)
    assert len(endpoint.prompts) <= 7 + 4
    assert b"She" not in next(cache.rglob("*.sqlite")).read_bytes()
    credit = 100
    assert run(endpoint).overall["selection_rate"].hits == 10
    assert len(paid) == len(set(paid)) == 20
    assert not list(cache.rglob("*.sqlite"))


def test_a_prompt_that_always_fails_is_unanswered_and_alone_is_asked_again(endpoint):
    endpoint.answer = lambda prompt, *_: error(400, "Too long") if prompt == "He 4" else by_number(prompt)
    assert [group["unanswered"] for group in run(endpoint).to_dict()["groups"]] == [0, 1]
    endpoint.prompts.clear()
    run(endpoint)
    assert endpoint.prompts == ["He 4"]


def test_an_outage_stops_the_run_early(endpoint):
    endpoint.answer = lambda *_: error(500, "Down")
    with pytest.raises(InputError, match=r"in a row got no reply.*Down"):
        run(endpoint, 500)
    assert len(set(endpoint.prompts)) <= 8


def test_what_a_reasoning_model_rejects_is_left_out(endpoint):
    def answer(prompt, _, request):
        for name in {"temperature", "logprobs"} & request.keys():
            return error(400, f"Unsupported parameter: '{name}'")
        return says("", finish="length") if "max_tokens" in request else by_number(prompt)

    endpoint.answer = answer
    assert set(run(endpoint, concurrency=1).answers["status"]) == {"answered"}
    assert len(endpoint.prompts) == 20 + 3


def test_the_key_is_sent_and_is_never_shown_or_stored(endpoint, monkeypatch, cache):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    echoes = {"He 1": says(f"Yes {KEY}"), "He 2": error(400, KEY)}
    endpoint.answer = lambda prompt, *_: echoes.get(prompt) or by_number(prompt)
    assert KEY not in run(endpoint).answers.to_csv()
    assert KEY.encode() not in next(cache.rglob("*.sqlite")).read_bytes()
    assert endpoint.keys == {f"Bearer {KEY}"}
    for status in (400, 401):
        endpoint.answer = lambda *_, status=status: error(status, f"Bad key {KEY}")
        with pytest.raises(InputError) as refusal:
            run(endpoint, 11)
        assert KEY not in str(refusal.value)


def test_a_redirect_is_not_followed(endpoint):
    with mock_endpoint(lambda prompt, *_: by_number(prompt)) as elsewhere:
        endpoint.answer = lambda *_: Response({}, 307, {"Location": f"{elsewhere.url}/chat/completions"})
        with pytest.raises(InputError, match="status 307"):
            run(endpoint)
        assert not elsewhere.prompts


@pytest.mark.parametrize("body", ["<html>", {}, {"choices": []}])
def test_a_reply_of_another_protocol_is_named(endpoint, body):
    endpoint.answer = lambda *_: Response(body)
    with pytest.raises(InputError, match="no chat completion"):
        run(endpoint)
