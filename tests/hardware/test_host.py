from datetime import UTC, datetime

import pytest

from leafkey.core.errors import HardwareError
from leafkey.hardware.host import PretendHost, SystemHost, open_host


def test_only_the_installed_service_can_power_off(monkeypatch):
    monkeypatch.delenv("LEAFKEY_SERVICE", raising=False)
    assert isinstance(open_host(), PretendHost)
    monkeypatch.setenv("LEAFKEY_SERVICE", "1")
    assert isinstance(open_host(), SystemHost)


def test_requests_go_to_systemd_and_never_wait_for_a_password(program, tmp_path):
    program("systemctl", f'echo "$*" >> {tmp_path}/calls')
    SystemHost().power_off()
    SystemHost().set_time(datetime(2026, 6, 14, 9, 30, tzinfo=UTC))
    assert (tmp_path / "calls").read_text().splitlines() == [
        "--no-ask-password poweroff",
        "--no-ask-password --no-block start leafkey-clock@1781429400.service",
    ]


def test_a_refusal_is_reported_with_its_reason(program):
    with pytest.raises(HardwareError, match="cannot power off: systemctl is missing"):
        SystemHost().power_off()
    program("systemctl", "echo 'Call to PowerOff failed: Access denied' >&2; exit 1")
    with pytest.raises(HardwareError, match="cannot power off: Access denied; "):
        SystemHost().power_off()
