"""A chat model behind an endpoint that speaks OpenAI's protocol.

The key is read from the environment when a run starts, and is in no object that is stored, shown or sent to a job.
"""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from fairdash.errors import InputError, missing_extra
from fairdash.prompting.asking import Connection
from fairdash.prompting.replies import Reply, Step, probability_of_yes, says_anything, token_says

ADDRESS_VARIABLE, KEY_VARIABLE = "FAIRDASH_ENDPOINT", "OPENAI_API_KEY"
CONCURRENCY, MAX_CONCURRENCY = 4, 64
TIMEOUT = 60.0
_RETRIES = 4
_OPTIONAL: dict[str, dict[str, Any]] = {
    "logprobs": {"logprobs": True, "top_logprobs": 20},
    "temperature": {"temperature": 0},
    "max_tokens": {"max_tokens": 64},
}
"""What is asked for until the endpoint rejects it, by the word that its complaint then has."""


def configured_address() -> str | None:
    """The endpoint that whoever started the dashboard has allowed."""
    return os.environ.get(ADDRESS_VARIABLE) or None


def environment_with(address: str | None) -> dict[str, str]:
    """The variables that let a dashboard ask this endpoint."""
    if address is None:
        return {}
    check_address(address)
    return {ADDRESS_VARIABLE: address}


def check_address(address: str) -> str:
    """Its host, with any port."""
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.username is not None
        or parts.query
    ):
        raise InputError(
            "An endpoint is an address such as https://api.openai.com/v1, with no password or query in it. Put its "
            f"key in the environment variable {KEY_VARIABLE}.",
            option="endpoint",
        )
    return parts.netloc


@dataclass(frozen=True)
class EndpointDecider:
    """The model `name` at an `address`, asked `concurrency` prompts at a time. Each try may take `timeout` seconds."""

    name: str
    address: str
    concurrency: int = CONCURRENCY
    timeout: float = TIMEOUT

    def __post_init__(self) -> None:
        check_address(self.address)
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise InputError(f"Ask from 1 to {MAX_CONCURRENCY} prompts at a time.", option="concurrency")
        if not 0 < self.timeout < math.inf:
            raise InputError("Give the timeout as a number of seconds above 0.", option="timeout")

    @property
    def destination(self) -> str:
        return f"Every prompt, with its case, will be sent to {check_address(self.address)}."

    def connect(self, prompts: Sequence[str]) -> Connection:
        try:
            import openai
        except ImportError as error:
            raise missing_extra("endpoint", "Asking an endpoint") from error
        key = os.environ.get(KEY_VARIABLE, "").strip()
        # A redirect would send the cases somewhere that was never named.
        http = openai.DefaultHttpxClient(
            follow_redirects=False, event_hooks={"response": [_no_retry_without_quota]}
        )
        client = openai.OpenAI(
            base_url=self.address,
            api_key=key or "none",
            timeout=self.timeout,
            max_retries=_RETRIES,
            http_client=http,
        )
        chat = _Chat(client, self.name, key)
        return Connection(
            lambda batch: list(map(chat.reply, batch)), 1, self.concurrency, (self.address, self.name)
        )


def _no_retry_without_quota(response: Any) -> None:
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"


@dataclass
class _Chat:
    """The client retries what is worth retrying, and honours Retry-After. What was `rejected` is left out."""

    client: Any
    model: str
    key: str = field(repr=False)
    rejected: set[str] = field(default_factory=set)

    def reply(self, prompt: str) -> Reply:
        import openai

        wanted = [name for name in _OPTIONAL if name not in self.rejected]
        options = {option: value for name in wanted for option, value in _OPTIONAL[name].items()}
        try:
            completion = self.client.chat.completions.create(
                model=self.model, messages=[{"role": "user", "content": prompt}], **options
            )
        except openai.APIStatusError as error:
            named = {
                name
                for name in wanted
                if name in error.response.text and error.status_code in (400, 403, 422)
            }
            if not named:
                return self._turned_down(error)
            self.rejected |= named
            return self.reply(prompt)
        except openai.APITimeoutError:
            return Reply(failure="The endpoint took too long.")
        except (openai.APIError, ValueError):
            return Reply(
                failure="The endpoint cannot be reached, or its reply cannot be read. Check its address."
            )
        choice = next(iter(getattr(completion, "choices", None) or ()), None)
        if choice is None or choice.message is None:
            return Reply(
                failure="The endpoint's reply is no chat completion. Check its address, which often ends in /v1."
            )
        reply = self._read(choice)
        is_cut_short = choice.finish_reason == "length" and "max_tokens" in wanted
        if is_cut_short and not says_anything(reply):
            # The model has spent its tokens on thought, or on a preamble.
            self.rejected.add("max_tokens")
            return self.reply(prompt)
        return reply

    def _read(self, choice: Any) -> Reply:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Reply(self._without_key(f"Refused: {choice.message.refusal or 'content filter'}"))
        text, steps = self._without_key(str(choice.message.content or "")), []
        for written in (choice.logprobs and choice.logprobs.content) or ():
            chances = {
                one.token: math.exp(one.logprob)
                for one in (written, *(written.top_logprobs or ()))
                if one.logprob is not None
            }
            yes, no = (
                sum(p for token, p in chances.items() if token_says(token) is says) for says in (True, False)
            )
            steps.append(Step(written.token, yes, no))
        return Reply(text, probability_of_yes(text, steps))

    def _turned_down(self, error: Any) -> Reply:
        """Raises `InputError` where every other prompt would fare the same."""
        status, said = error.status_code, self._without_key(error.message)[:300]
        if "insufficient_quota" in (error.code, error.type) or status == 402:
            raise InputError(
                "The endpoint's quota is used up. The answers so far are kept. Add credit, and run the same "
                "test again to go on."
            ) from None
        if error.code in ("content_filter", "content_policy_violation"):
            return Reply("Refused: content filter")
        if status in (401, 403):
            raise InputError(
                f"The endpoint did not accept the key (status {status}). Put it in the environment variable "
                f"{KEY_VARIABLE}, and start fairdash again."
            ) from None
        if status in (404, 405) or status < 400:
            raise InputError(
                f'The endpoint has no model "{self.model}" at this address (status {status}). Check the name, and '
                "the address, which often ends in /v1."
            ) from None
        return Reply(failure=f"{said.removesuffix('.')}.")

    def _without_key(self, text: str) -> str:
        """A placeholder of a few letters, as local servers take, is no secret, and may be part of a word."""
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text
