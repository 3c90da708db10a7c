"""Sessions and CSRF tokens. A restart forgets them all."""

import json
import os
import re
import secrets
from urllib.parse import parse_qsl

from helpers import files
from helpers.api import Request, Response

RUNTIME_ID = secrets.token_hex(8)
COOKIE = f"session_{RUNTIME_ID}"

# A session's CSRF token, by its cookie. As with A0's signed cookies, getting a token means getting a new cookie.
_tokens: dict[str, str] = {}


def is_logged_in(request: Request) -> bool:
    return not os.environ.get("AUTH_LOGIN") or request.cookies.get(COOKIE) in _tokens


def has_token(request: Request) -> bool:
    sent = request.headers["X-CSRF-Token"] or request.cookies.get(f"csrf_token_{RUNTIME_ID}")
    return bool(sent) and sent == _tokens.get(request.cookies.get(COOKIE, ""))


def log_in(request: Request) -> Response:
    """A wrong password gives the form again, with status 200."""
    if request.method == "POST":
        form = dict(parse_qsl(request.data.decode(), keep_blank_values=True))
        if not {"username", "password"} <= form.keys():
            return Response("Bad Request", 400)
        if (form["username"], form["password"]) == (os.environ.get("AUTH_LOGIN"), os.environ.get("AUTH_PASSWORD")):
            return Response("", 302, {"Location": "/", **_new_session("")})
    return Response(files.read_file("webui/login.html"))


def grant_token(request: Request) -> Response:
    origin = request.headers["Origin"] or request.headers["Referer"]
    if not os.environ.get("AUTH_LOGIN") and not _admit(origin):
        return Response(json.dumps({"ok": False, "error": f"Origin {origin} not allowed"}), mimetype="application/json")
    token = _tokens.get(request.cookies.get(COOKIE, "")) or secrets.token_urlsafe(32)
    grant = {"ok": True, "token": token, "runtime_id": RUNTIME_ID}
    return Response(json.dumps(grant), 200, _new_session(token), "application/json")


def _admit(origin: str | None) -> bool:
    """Loopback passes. So does the first other origin, which is then saved."""
    if not origin or re.match(r"\w+://(localhost|127\.0\.0\.1)\b", origin):
        return bool(origin)
    if "ALLOWED_ORIGINS" not in os.environ:
        os.environ["ALLOWED_ORIGINS"] = origin
        files.write_file("usr/.env", f"{files.read_file('usr/.env')}ALLOWED_ORIGINS={origin}\n")
    return origin in os.environ["ALLOWED_ORIGINS"].split(",")


def _new_session(token: str) -> dict[str, str]:
    cookie = secrets.token_hex(16)
    _tokens[cookie] = token
    return {"Set-Cookie": f"{COOKIE}={cookie}; HttpOnly; Path=/; SameSite=Lax"}
