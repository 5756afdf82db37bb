"""A web server on the loopback interface, and fictional feeds and pages for it to serve."""

import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    # Seconds before the status line, and between the bytes of the body.
    delay: float = 0
    drip: float = 0
    # Sent in place of all the above, after which the connection is closed.
    raw: bytes | None = None


STALL = Reply(delay=3600)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


@dataclass(frozen=True)
class Request:
    # As sent: with the query, or a whole address if the server is used as a proxy.
    path: str
    headers: Message
    time: float


class Server:
    """Serves `routes` while used as a context manager, and keeps the `requests` it gets.

    A route is a text, bytes, a Reply, or a function from a Request to one of those or None.
    The route "*" takes every other path but /robots.txt; without it they get 404.
    """

    def __init__(self, routes=None, *, tls=None):
        self.routes = dict(routes or {})
        self.requests = []
        self.closing = threading.Event()
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self._scheme = "https" if tls else "http"
        self.port = self._http.server_port

    def __enter__(self):
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._thread.join()
        self._http.server_close()

    def url(self, path="/", host="127.0.0.1"):
        return f"{self._scheme}://{host}:{self.port}{path}"

    @property
    def paths(self):
        """What was asked for, in order, robots.txt aside."""
        return [each.path for each in self.requests if not each.path.endswith("/robots.txt")]

    def _accept(self):
        while not self.closing.is_set():
            self._http.handle_request()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 512

    def server_bind(self):
        # HTTPServer's own version looks the machine's name up.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server.owner
        request = Request(self.path, self.headers, time.monotonic())
        server.requests.append(request)
        reply = server.routes.get(
            self.path, server.routes.get("*") if self.path != "/robots.txt" else None
        )
        if callable(reply):
            reply = reply(request)
        if not isinstance(reply, Reply):
            reply = Reply(status=404) if reply is None else Reply(reply)
        if server.closing.wait(reply.delay) or reply.raw is not None:
            self.wfile.write(reply.raw or b"")
            self.close_connection = True
        else:
            self._send(reply, server.closing)

    do_CONNECT = do_GET

    def _send(self, reply, closing):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        usual = {"Content-Type": "text/html", "Content-Length": str(len(body))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if not reply.drip:
            self.wfile.write(body)
            return
        for byte in body:
            self.wfile.write(bytes([byte]))
            if closing.wait(reply.drip):
                return


def item(title, link, *, summary=None, text=None, published=None, guid=None):
    """An RSS item. With `text` it has its full text, so its page is not needed."""
    fields = {
        "title": title,
        "link": link,
        "guid": guid,
        "description": summary,
        "content:encoded": text,
        "pubDate": published,
    }
    tags = (f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items() if value)
    return f"<item>{''.join(tags)}</item>"


def rss(*items, title="Вестник Заречья"):
    return (
        '<?xml version="1.0" encoding="utf-8"?>'
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>{escape(title)}</title>{''.join(items)}</channel></rss>"
    )


def article_page(title, paragraphs, published="2026-10-05T09:30:00+03:00"):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return _page(
        title,
        '<meta property="og:type" content="article">'
        f'<meta property="article:published_time" content="{published}">',
        f"<article><h1>{escape(title)}</h1>{body}</article>",
    )


def navigation_page(links, head=""):
    """A list of teasers, from a mapping of addresses to headlines."""
    teasers = "".join(
        f'<li class="card"><h3><a href="{escape(link)}">{escape(headline)}</a></h3></li>'
        for link, headline in links.items()
    )
    return _page("Новости", head, f"<h1>Новости</h1><ul>{teasers}</ul>")


def _page(title, head, main):
    return (
        f'<!doctype html><html lang="ru"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'{head}</head><body><nav><a href="/">Главная</a></nav><main>{main}</main>'
        "<footer>© Вестник Заречья</footer></body></html>"
    )
