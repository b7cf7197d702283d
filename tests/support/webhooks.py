"""A real webhook receiver on loopback, which checks signatures with the Standard Webhooks library."""

import base64
import contextlib
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks.webhooks import Webhook

SECRET = "whsec_" + base64.b64encode(b"a secret that only tests use").decode()


@dataclass(frozen=True)
class Post:
    path: str
    headers: dict[str, str]
    event: dict


class WebhookReceiver:
    """Use as a context manager. `posts` has every request whose signature was good."""

    def __init__(self, status=204, headers=None):
        self.posts, self.status, self.headers = [], status, headers or {}
        self._answering = threading.Event()
        self._answering.set()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with contextlib.suppress(ConnectionError):
                    receiver._answer(self)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook?key=hush"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.recover()
        self._server.shutdown()
        self._server.server_close()

    def stall(self):
        """Read requests and answer none."""
        self._answering.clear()

    def recover(self):
        self._answering.set()

    def _answer(self, request):
        size = int(request.headers["Content-Length"])
        if len(body := request.rfile.read(size)) < size:
            return  # the sender was killed
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.posts.append(Post(request.path, headers, Webhook(SECRET).verify(body, headers)))
        self._answering.wait()
        request.send_response(self.status)
        for name, value in self.headers.items():
            request.send_header(name, value)
        request.end_headers()
