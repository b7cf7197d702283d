"""Microsoft's sign-in service as its manual describes it, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

CLIENT_ID = "11111111-2222-3333-4444-555555555555"
SCOPE = "https://outlook.office.com/IMAP.AccessAsUser.All offline_access"


class Authority:
    """Each refresh token works once. `errors` are played, in order, before the next tokens are given."""

    def __init__(self, access_tokens):
        self.access_tokens, self.errors, self.issued = access_tokens, [], 0

    def answer(self, endpoint, form):
        if form.pop("client_id") != CLIENT_ID:
            return 400, {"error": "unauthorized_client", "error_description": "AADSTS700016: No such app."}
        if endpoint == "devicecode" and form == {"scope": SCOPE}:
            code = {"device_code": "device", "user_code": "WDJB-MJHT", "expires_in": 900, "interval": 0}
            return 200, code | {"verification_uri": "https://login.example/device"}
        if self.errors:
            error = self.errors.pop(0)
            return (error, "<h1>Down</h1>") if isinstance(error, int) else (400, {"error": error})
        if form not in (
            {"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": "device"},
            {"grant_type": "refresh_token", "refresh_token": f"refresh-{self.issued}", "scope": SCOPE},
        ):
            return 400, {"error": "invalid_grant", "error_description": "AADSTS700082: The token expired."}
        self.issued += 1
        self.access_tokens.clear()
        self.access_tokens.add(f"access-{self.issued}")
        return 200, {"access_token": f"access-{self.issued}", "refresh_token": f"refresh-{self.issued}"}


@contextmanager
def authority_for(imap_server):
    authority = Authority(imap_server.access_tokens)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            status, document = authority.answer(self.path.removeprefix("/common/oauth2/v2.0/"), form)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(document).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        authority.url = f"http://127.0.0.1:{server.server_port}/common/oauth2/v2.0"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield authority
        finally:
            server.shutdown()
