"""Routes: the login, the API, the web UI and the static files of plugins."""

import asyncio
import mimetypes
import os
import re
import traceback
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from helpers import login, modules, plugins
from helpers.api import ApiHandler, Request, Response

TO_LOGIN = Response("", 302, {"Location": "/login"})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self) -> None:
        url = urlsplit(self.path)
        cookies = dict(re.findall(r"([^=; ]+)=([^;]*)", self.headers["Cookie"] or ""))
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        path = os.path.normpath(unquote(url.path))
        try:
            response = route(Request(self.command, path, dict(parse_qsl(url.query)), self.headers, cookies, body))
        except Exception:  # noqa: BLE001 - a handler that cannot be imported gives a page that does not say why
            traceback.print_exc()
            response = Response("<h1>Internal Server Error</h1>", 500)
        except SystemExit:
            print(f"ERROR:    Exception in ASGI application\n{traceback.format_exc()}", end="", flush=True)
            response = Response("Internal Server Error", 500)

        content = response.response.encode() if isinstance(response.response, str) else response.response
        self.send_response_only(response.status)
        headers = {"Content-Type": response.mimetype, "Content-Length": str(len(content)), **response.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


def route(request: Request) -> Response:
    if request.path == "/login":
        return login.log_in(request)
    if request.path == "/api/csrf_token":
        return login.grant_token(request) if login.is_logged_in(request) else TO_LOGIN
    if request.path.startswith("/api/"):
        return call_api(request, request.path.removeprefix("/api/"))
    if asset := re.fullmatch("(?:/usr)?/plugins/([^/]+)/(.+)", request.path):
        return plugin_file(asset[1], asset[2]) if login.is_logged_in(request) else TO_LOGIN
    if request.path == "/":
        return static_file("/a0/webui/index.html") if login.is_logged_in(request) else TO_LOGIN
    return static_file(f"/a0/webui{request.path}")


def call_api(request: Request, name: str) -> Response:
    """The method is checked only until the handler is cached, and a disabled plugin still answers."""
    if ("api", name) not in plugins.cache:
        in_plugin = re.fullmatch("plugins/([^/]+)/(.+)", name)
        folder, stem = (plugins.find_plugin_dir(in_plugin[1]), in_plugin[2]) if in_plugin else ("/a0", name)
        path = f"{folder}/api/{stem}.py"
        classes = modules.load_classes_from_file(path, ApiHandler) if os.path.isfile(path) else []
        if not classes:
            return Response(f"API endpoint not found: {name}", 404)
        if request.method not in classes[0].get_methods():
            return Response(f"Method {request.method} not allowed for: {name}", 405)
        plugins.cache["api", name] = classes[0]
    handler: ApiHandler = plugins.cache["api", name]()
    if handler.requires_auth() and not login.is_logged_in(request):
        return TO_LOGIN
    if handler.requires_csrf() and not login.has_token(request):
        return Response("CSRF token missing or invalid", 403)
    return asyncio.run(handler.handle_request(request))


def plugin_file(plugin: str, path: str) -> Response:
    folder = plugins.find_plugin_dir(plugin)
    if folder and not path.startswith(("webui/", "extensions/webui/")):
        return Response("Access denied", 403)
    return static_file(f"{folder}/{path}")


def static_file(path: str) -> Response:
    if not os.path.isfile(path):
        return Response("Not Found", 404)
    return Response(Path(path).read_bytes(), mimetype=mimetypes.guess_type(path)[0] or "application/octet-stream")
