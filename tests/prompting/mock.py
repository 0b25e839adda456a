"""An endpoint on loopback that speaks OpenAI's protocol, and misbehaves when told to."""

import json
import math
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(text, *, chances=None, refusal=None, finish="stop"):
    """`chances` are those of the first token."""
    tokens = [{"token": token, "logprob": math.log(chance)} for token, chance in (chances or {}).items()]
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, "refusal": refusal},
        "logprobs": {"content": [{**tokens[0], "top_logprobs": tokens}]} if tokens else None,
    }
    return Response({"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})


def error(status, message, code=None, **headers):
    return Response({"error": {"message": message, "code": code}}, status, {"retry-after-ms": "1", **headers})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = request["messages"][0]["content"]
        with server.lock:
            server.prompts.append(prompt)
            server.keys.add(self.headers["Authorization"])
            server.open += 1
            server.most_open, tries = max(server.most_open, server.open), server.prompts.count(prompt)
        response = server.answer(prompt, tries, request)
        with server.lock:
            server.open -= 1
        content = json.dumps(response.body).encode()
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **response.headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def mock_endpoint(answer=None):
    """`answer(prompt, tries, request)` gives the `Response`. To hang, it waits for the server's `closing`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answer, server.prompts, server.keys, server.open, server.most_open = answer, [], set(), 0, 0
    server.lock, server.closing = threading.Lock(), threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
