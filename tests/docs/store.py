"""A web server on the loopback address, which stands in for the store that the pages name."""

import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

URL_IN_PAGES = "https://example.org/data/"


class Store(ThreadingHTTPServer):
    """Serves the files of a folder, and notes the size of each answer by the file's name."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.answers: defaultdict[str, list[int]] = defaultdict(list)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def redirect(self, code: str) -> str:
        if "://" in code.replace(URL_IN_PAGES, ""):
            raise ValueError(f"a tested block may hold no URL outside {URL_IN_PAGES}")
        return code.replace(URL_IN_PAGES, f"http://127.0.0.1:{self.server_port}/")


class _Handler(BaseHTTPRequestHandler):
    server: Store

    def do_GET(self) -> None:
        name = Path(self.path).name
        body = whole = (self.server.folder / name).read_bytes()
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            first = int(wanted[1])
            body = whole[first : int(wanted[2]) + 1]
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{len(whole)}")
        else:
            self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        sent = body if self.command == "GET" else b""
        self.server.answers[name].append(len(sent))
        self.end_headers()
        self.wfile.write(sent)

    do_HEAD = do_GET

    def log_message(self, *arguments: object) -> None:
        pass
