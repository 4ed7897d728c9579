"""A stand-in for a model server that fails. While it is well, it takes the first plan offered."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def _completion(request: dict[str, Any]) -> dict[str, Any]:
    if request.get("logprobs"):
        listed = [{"token": "Yes", "logprob": -0.1}, {"token": "No", "logprob": -2.5}]
        return {"message": {"content": "Yes"}, "logprobs": {"content": [{"top_logprobs": listed}]}}
    plans = request["response_format"]["json_schema"]["schema"]["properties"]["plan"]["enum"]
    return {"message": {"content": json.dumps({"plan": plans[0]})}}


class FailingServer(ThreadingHTTPServer):
    """`fault` is hangs, out_of_memory, nonsense, or empty."""

    daemon_threads = True

    def __init__(self, host: str = "127.0.0.1") -> None:
        super().__init__((host, 0), _Handler)
        self.fault, self.url = "", f"http://{host}:{self.server_port}/v1"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: dict[str, Any], key: str) -> tuple[int, bytes]:
        if self.fault == "hangs":
            self.closing.wait(60)
        if self.fault == "out_of_memory":
            return 500, b'{"error": {"message": "CUDA out of memory"}}'
        nonsense = {"message": {"content": "Full speed ahead!"}}
        choice = nonsense if self.fault == "nonsense" else _completion(request)
        return 200, json.dumps({"choices": [choice]}).encode()

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: FailingServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.answer(request, self.headers.get("Authorization", ""))
        with contextlib.suppress(OSError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Says nothing."""
