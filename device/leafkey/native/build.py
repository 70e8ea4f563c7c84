"""How cffi builds `leafkey.native._edit` and `leafkey.native._vision` from csrc/, for setup.py."""

from pathlib import Path

from cffi import FFI

_PROCESSORS = """
    typedef enum { LK_SCALAR, LK_NEON, LK_AVX2 } lk_isa;
    bool lk_isa_available(lk_isa isa);
    lk_isa lk_best_isa(void);
"""
_VISION = ["vision.h", "network.h", "pieces.h", "curves.h", "outline.h", "surface.h", "dots.h"]


def _builder(library: str, headers: list[str], optimisation: str) -> FFI:
    """The extension that holds one folder of csrc/, and declares what its headers mark for cffi."""
    folder, builder = Path("csrc", library), FFI()
    builder.cdef(_PROCESSORS)
    for name in headers:
        text = (folder / name).read_text(encoding="utf-8")
        builder.cdef(text.split("/* cffi begin */")[1].split("/* cffi end */")[0])
    builder.set_source(
        f"leafkey.native._{library}",
        "\n".join(f'#include "{library}/{name}"' for name in headers),
        sources=["csrc/cpu.c", *sorted(map(str, folder.glob("*.c")))],
        depends=["csrc/cpu.h", *sorted(map(str, folder.glob("*.h")))],
        include_dirs=["csrc"],
        libraries=["m"],
        extra_compile_args=["-std=c11", optimisation, "-ffp-contract=off", "-fno-math-errno"],
    )
    return builder


edit = _builder("edit", ["edit.h", "motifs.h"], "-O2")
vision = _builder("vision", _VISION, "-O3")
