"""A gpsd on loopback that, like the real one, reports nothing until it is asked to."""

import json
import socket

from tests.hardware.waiting import PATIENCE


class FakeGpsd:
    def __init__(self):
        self.listener = socket.socket()
        self.listener.bind(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        self.address = self.listener.getsockname()
        self.client = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.client:
            self.client.close()
        self.listener.close()

    def accept(self):
        """Until the first call, connections are refused."""
        self.listener.listen()
        self.client, _ = self.listener.accept()
        self.client.settimeout(PATIENCE)
        self.send(b'{"class":"VERSION","release":"3.22","proto_major":3,"proto_minor":14}\r\n')
        with self.client.makefile("rb") as lines:
            request = lines.readline()
        assert json.loads(request.removeprefix(b"?WATCH=")) == {"enable": True, "json": True}
        self.send(b'{"class":"DEVICES","devices":[]}\r\n{"class":"WATCH","enable":true}\r\n')

    def send(self, data):
        self.client.sendall(data)

    def report(self, **fields):
        line = json.dumps({"class": "TPV", **fields}).encode() + b"\r\n"
        self.send(line[:9])
        self.send(line[9:])
