"""Builds the programs in programs/ with csrc/Makefile, and runs them here or as a Cortex-A53."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

CSRC = Path(__file__).parents[2] / "csrc"
EMULATOR = ("qemu-aarch64", "-cpu", "cortex-a53")


def missing_cross_tools():
    return [tool for tool in ("aarch64-linux-gnu-gcc", EMULATOR[0]) if not shutil.which(tool)]


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]

    def run(self, *arguments, stdin=b""):
        """Its output. A failed check or a sanitizer's report fails the test."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)], input=stdin, capture_output=True, timeout=600
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def count_instructions(self, *arguments, stdin=b""):
        """Exactly how many the whole run takes. Emulated only; the log grows with each jump."""
        with tempfile.NamedTemporaryFile() as log:
            logged = (*EMULATOR, "-d", "in_asm,exec,nochain", "-D", log.name, self.command[-1])
            Program(logged).run(*arguments, stdin=stdin)
            return _count_in_log(log)


def _count_in_log(log):
    """qemu lists a block's instructions just before its first run, and logs a line for each run."""
    block_sizes, listed, count = {}, 0, 0
    for line in log:
        if line.startswith(b"0x"):
            listed += 1
        elif line.startswith(b"Trace"):
            if listed:
                block_sizes[line], listed = listed, 0
            count += block_sizes[line]
    return count


def build(name, target, folder):
    """programs/<name>.c for one of the Makefile's targets, with warnings as errors."""
    out = Path(folder) / target
    make = ["make", "-s", "-C", CSRC, f"TARGET={target}", f"OUT={out}", "CFLAGS=-Werror"]
    done = subprocess.run([*make, out / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    emulator = EMULATOR if target == "cortex-a53" else ()
    return Program((*emulator, str(out / name)))
