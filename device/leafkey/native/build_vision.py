"""Builds `leafkey.native._vision` from csrc/vision/. Paths are relative to the project's root."""

from pathlib import Path

from cffi import FFI

SOURCES = Path("csrc/vision")

builder = FFI()
builder.cdef(
    (SOURCES / "vision.h").read_text().split("/* cffi begin */")[1].split("/* cffi end */")[0]
)
builder.set_source(
    "leafkey.native._vision",
    '#include "vision.h"',
    sources=[str(path) for path in sorted(SOURCES.glob("*.c"))],
    include_dirs=[str(SOURCES)],
    # Fused multiply-adds would make ARM and x86-64 round differently.
    extra_compile_args=["-O3", "-ffp-contract=off", "-fno-math-errno"],
)
