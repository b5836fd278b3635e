"""A small OpenID Connect provider on a loopback port. It signs in whoever `claims` says."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from joserfc import jwt
from joserfc.jwk import RSAKey

KEY = RSAKey.generate_key(2048, {"kid": "sample"})
CLIENT, SECRET = "aside", "a sample secret"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/authorize":
            asked = self.server.asked = dict(parse_qsl(url.query))
            back = urlencode({"code": "sample", "state": asked["state"]})
            self.reply({}, 302, Location=f"{asked['redirect_uri']}?{back}")
        elif url.path == "/keys":
            self.reply({"keys": [KEY.as_dict(private=False)]})
        else:
            paths = {
                "authorization_endpoint": "authorize",
                "token_endpoint": "token",
                "jwks_uri": "keys",
            }
            self.reply(
                {"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in paths.items()}
            )

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        if proof.decode().rstrip("=") != self.server.asked["code_challenge"]:
            return self.reply({"error": "invalid_grant"}, 400)
        now, nonce = int(time.time()), self.server.asked["nonce"]
        usual = {
            "iss": self.server.issuer,
            "aud": CLIENT,
            "iat": now,
            "exp": now + 60,
            "nonce": nonce,
        }
        token = jwt.encode(
            {"alg": "RS256", "kid": "sample"}, usual | self.server.claims, self.server.key
        )
        return self.reply({"id_token": token, "access_token": "unused", "token_type": "Bearer"})

    def reply(self, body, status=200, **headers):
        status, body = self.server.oddities.get(self.path, (status, body))
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


class LocalProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer, self.key, self.claims = f"http://127.0.0.1:{self.server_port}", KEY, {}
        self.oddities = {}  # by path, a status and a body to give in place of the right ones
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def environment(self):
        env, values = environ.Env(), {"ISSUER": self.issuer, "CLIENT_ID": CLIENT, "SECRET": SECRET}
        env.ENVIRON = {
            f"ASIDE_{provider}_{name}": value
            for provider in ("GOOGLE", "MICROSOFT")
            for name, value in values.items()
        }
        return env

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
