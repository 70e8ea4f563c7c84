import socket
import uuid
from types import SimpleNamespace

import pytest

from leafkey.core import process
from leafkey.core.process import Watchdog


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_hears_of_readiness_and_of_life_a_few_times_a_timeout(
    tmp_path, monkeypatch, abstract
):
    monkeypatch.chdir(tmp_path)
    name = f"@{uuid.uuid4()}" if abstract else "notify"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    monkeypatch.setenv("WATCHDOG_USEC", "20000000")
    monkeypatch.setattr(process, "time", SimpleNamespace(monotonic=iter(range(99)).__next__))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as systemd:
        systemd.bind(name.replace("@", "\0"))
        watchdog = Watchdog()
        watchdog.ready()
        for _ in range(11):
            watchdog.pulse()
        watchdog.status("no camera\nREADY=0")
        watchdog.stopping()
        heard = [systemd.recv(99) for _ in range(6)]
    assert heard == [b"READY=1", *[b"WATCHDOG=1"] * 3, b"STATUS=no camera READY=0", b"STOPPING=1"]


def test_it_is_silent_outside_systemd_and_survives_a_lost_socket(tmp_path, monkeypatch, caplog):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    Watchdog().ready()
    assert not caplog.records
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    Watchdog().ready()
    assert "cannot reach systemd" in caplog.text
