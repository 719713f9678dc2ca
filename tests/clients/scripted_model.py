"""A server on the loopback address that stands in for a model, and gives fixed turns in order."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(body.decode())
        turn = next(self.server.turns, None)
        if turn is None:
            self.send_error(400, "The script has ended.")
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in turn:
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_model(turns):
    """A turn is a list of events to stream. Gives the URL, and the list that gets each request."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.turns = iter(turns)
        server.requests = []
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
