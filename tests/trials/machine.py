"""A virtual machine under qemu, with a root shell on its serial port and a screen to read."""

import base64
import json
import re
import socket
import subprocess
import time

# Of the host's time, which may be shared with much else.
PATIENCE_SECONDS = 1200
# Makes a guest's clock count 4 ns an instruction, so that the host's load trips no timeout in it.
COUNTED_CLOCK = "-icount shift=2"
# The defences against speculation are slow to emulate, and qemu does not speculate.
KERNEL = "rw mitigations=off"


def passed(claim):
    print(f"{time.strftime('%T')}  ok  {claim}", flush=True)


def not_checked(what):
    print(f"{time.strftime('%T')}  NOT CHECKED  {what}", flush=True)


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(2)
    return value


def new_disk(folder):
    """A disk that starts as installed.img, and holds writes in qemu's cache until a flush."""
    command = "qemu-img create -q -f qcow2 -b installed.img -F raw disk.qcow2"
    subprocess.run(command.split(), cwd=folder, check=True)


class Machine:
    """Boots on entry. Leaving cuts the power.

    `options` are qemu's, and must put `chardev:shell` on the port of guest/trial-shell.service.
    """

    def __init__(self, folder, program, options, kernel_options):
        self.folder = folder
        self._command = [
            *(program, "-accel", "tcg,thread=single"),
            *("-nic", "none", "-display", "none", "-no-reboot"),
            *("-kernel", "kernel", "-initrd", "initrd", "-append", f"{KERNEL} {kernel_options}"),
            *("-chardev", "socket,id=shell,path=shell,logfile=shell.log,logappend=on"),
            *("-qmp", "unix:monitor", "-qtest", "unix:wires", "-qtest-log", "none"),
            *options.split(),
        ]

    def __enter__(self):
        listeners = [self._listen(name) for name in ("shell", "monitor", "wires")]
        self._qemu = subprocess.Popen(self._command, cwd=self.folder)
        try:
            self._shell, self._monitor, self._wires = map(self._accept, listeners)
            self.monitor("qmp_capabilities")
            self.finish()
        except BaseException:
            self.cut_power()
            raise
        return self

    def __exit__(self, *_):
        self.cut_power()

    def cut_power(self):
        self._qemu.kill()
        self._qemu.wait()

    def await_power_off(self):
        assert self._qemu.wait(PATIENCE_SECONDS) == 0

    def run(self, script):
        """The output of a shell script, which must succeed."""
        self.start(script)
        return self.finish()

    def start(self, script):
        _send(self._shell, base64.b64encode(script.encode()).decode())

    def line(self):
        """The next line that the running script prints."""
        line = self._shell.readline()
        assert line, "the machine has stopped"
        return line.rstrip()

    def finish(self):
        output = ""
        while not (end := re.search(r"@status (\d+)$", line := self.line())):
            output += line + "\n"
        output += line[: end.start()]
        assert end[1] == "0", output
        return output.strip()

    def monitor(self, command, **arguments):
        """The result of a QMP command."""
        _send(self._monitor, json.dumps({"execute": command, "arguments": arguments}))
        while "return" not in (reply := json.loads(self._monitor.readline())):
            assert "error" not in reply, reply
        return reply["return"]

    def wires(self, command):
        """The result of a qtest command, which reaches the devices behind the kernel's back."""
        _send(self._wires, command)
        status, _, result = self._wires.readline().strip().partition(" ")
        assert status == "OK", result
        return result

    def press(self, *keys):
        self.monitor("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def screen(self, name):
        """The screen as a PNG, which is kept under `name`."""
        self.monitor("screendump", filename=f"{name}.png", format="png")
        return (self.folder / f"{name}.png").read_bytes()

    def await_words(self, words, name):
        """The screen, once Tesseract reads `words` on it."""
        read = set()

        def showing():
            if (dump := self.screen(name)) in read:
                return None
            read.add(dump)
            command = ["tesseract", "-", "-", "--psm", "11"]
            text = subprocess.run(command, input=dump, capture_output=True, check=True).stdout
            return dump if words in " ".join(text.decode().split()) else None

        return wait_for(showing, f"{words!r} in {name}.png")

    def _listen(self, name):
        (path := self.folder / name).unlink(missing_ok=True)
        listener = socket.create_server(str(path), family=socket.AF_UNIX)
        listener.settimeout(60)
        return listener

    @staticmethod
    def _accept(listener):
        with listener, listener.accept()[0] as connection:
            connection.settimeout(PATIENCE_SECONDS)
            return connection.makefile("rw", errors="replace")


def _send(stream, line):
    stream.write(line + "\n")
    stream.flush()


def run_handheld(machine, keys, arguments=""):
    """Presses keys on the handheld, in its unit's sandbox. Gives its peak memory in MiB."""
    kilobytes = machine.run(f"""
        cd /run/systemd/system && mkdir -p leafkey-handheld.service.d
        cat >leafkey-handheld.service.d/trial.conf <<END
[Service]
Restart=no
NotifyAccess=all
ExecStart=
ExecStart=/usr/bin/time -f peak=%%M /opt/leafkey/current/bin/leafkey run --keys {keys} {arguments}
END
        systemctl daemon-reload
        systemctl start --wait leafkey-handheld || {{ journalctl -n 40; exit 1; }}
        rm leafkey-handheld.service.d/trial.conf
        journalctl --sync
        journalctl -u leafkey-handheld -o cat | sed -n 's/^peak=//p' | tail -n 1
    """)
    return int(kilobytes.split()[-1]) / 1024
