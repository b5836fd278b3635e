"""Stand-ins for outside services, each on a loopback port."""

import asyncio
import base64
import json
import socket
import ssl
import threading
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from benchmarks.services import free_port

AUTHORITY = trustme.CA()
USER, PASSWORD = "aside@example.org", "s3cret#/?@: $x"


def certified(host="127.0.0.1", authority=AUTHORITY):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


class MailServer:
    """It takes mail only over TLS and after a sign-in. `replies` refuses chosen addresses."""

    def __init__(self, scheme="smtp+tls", context=None):
        self.mail, self.replies, self.logins, self.scan_seconds = [], {}, 0, 0
        self.password, self.token, self.port = PASSWORD, None, free_port()
        self.url = f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        context = context or certified()
        tls = {
            "smtp+tls": {"tls_context": context, "require_starttls": True},
            "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
            "smtp": {},
        }[scheme]
        self.controller = Controller(
            self, "127.0.0.1", self.port, ready_timeout=60, authenticator=self.check, **tls
        )

    def check(self, server, session, envelope, mechanism, given):
        self.logins += 1
        is_right = (given.login.decode(), given.password.decode()) == (USER, self.password)
        refusal = None if is_right else f"535 5.7.8 {given.password.decode()} is wrong"
        return AuthResult(success=is_right, handled=False, message=refusal)

    async def auth_XOAUTH2(self, server, arguments):
        await server.push("334 ")
        proof = base64.b64decode(await server._reader.readline()).decode()
        is_right = proof == f"user={USER}\1auth=Bearer {self.token}\1\1"
        return AuthResult(success=is_right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        if not session.authenticated:
            return "530 5.7.0 Sign in first"
        return "250 OK" if address == USER else "553 5.7.1 Not your address"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.replies.get(address) == "hang up":
            server.transport.abort()
        envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        await asyncio.sleep(self.scan_seconds)
        return "250 OK"

    @property
    def recipients(self):
        return [each["To"] for each in self.mail]

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()


class TokenHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.asked.append(dict(parse_qsl(sent)))
        status, body = self.server.answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


class TokenServer(HTTPServer):
    def __init__(self, token):
        super().__init__(("127.0.0.1", 0), TokenHandler)
        self.socket = certified().wrap_socket(self.socket, server_side=True)
        self.url, self.asked = f"https://127.0.0.1:{self.server_port}/token", []
        self.answer = 200, {"access_token": token, "token_type": "Bearer", "expires_in": 3599}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def silent_server():
    """The system accepts connections for it, and it never says a word."""
    return socket.create_server(("127.0.0.1", 0), backlog=100)


class Drip(BaseRequestHandler):
    def handle(self):
        self.server.held += 1
        with suppress(OSError):
            if self.server.context:
                self.request = self.server.context.wrap_socket(self.request, server_side=True)
            self.request.sendall(self.server.start)
            while not self.server.released.wait(0.2):
                self.request.sendall(b"2")


class EndlessServer(ThreadingTCPServer):
    """It never finishes what it starts, and never pauses for long enough to time out."""

    def __init__(self, start=b"", context=None):
        super().__init__(("127.0.0.1", 0), Drip)
        self.start, self.context = start, context
        self.port, self.held, self.released = self.server_address[1], 0, threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
