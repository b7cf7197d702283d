"""Stands where inbound would for a relay, and answers as it is told."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

JSON, PROBLEM = "application/json", "application/problem+json"
ACCEPTED = json.dumps({"duplicate": False, "id": 7})
TOO_LARGE = json.dumps({"type": "urn:inbound:problem:too-large"})
EMPTY = json.dumps({"type": "urn:inbound:problem:empty"})


def answer(status, media_type, body, *headers):
    lines = [f"HTTP/1.1 {status} Whatever", f"Content-Type: {media_type}", *headers]
    return "\r\n".join([*lines, "", body]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        self.wfile.write(self.server.answers.pop(0) if self.server.answers else self.server.answer)

    do_GET = do_POST


@contextmanager
def receiving():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = [], []  # `answers` are given first, once each
        server.answer = answer(202, JSON, ACCEPTED)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()
