"""A MediaWiki API on the loopback interface."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class WikiServer(ThreadingHTTPServer):
    """`answer(query)` gives a body, or a status, headers and a body."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.queries, self.agents = answer, [], []
        self.address = f"http://127.0.0.1:{self.server_port}/w/api.php"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.queries.append(query)
        self.server.agents.append(self.headers["User-Agent"])
        answer = self.server.answer(query)
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        data = gzip.compress(body if isinstance(body, bytes) else json.dumps(body).encode(), 1)
        self.send_response(status)
        sizes = {"Content-Encoding": "gzip", "Content-Length": len(data)}
        for name, value in (sizes | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *parts):
        pass


def every_page_exists(query):
    """Like the real one, it gives whole articles one at a time."""
    titles = query["titles"].split("|")
    start, count = int(query.get("excontinue", 0)), 20 if "exintro" in query else 1
    pages = {str(place): {"title": title} for place, title in enumerate(titles)}
    for page in list(pages.values())[start : start + count]:
        page["extract"] = f"All about {page['title']}."
    more = {"continue": {"excontinue": start + count, "continue": "||info|pageprops"}}
    return {"query": {"pages": pages}} | (
        more if start + count < len(titles) else {"batchcomplete": ""}
    )
