"""How cffi builds `leafkey.native._vision` from csrc/vision/.

setup.py uses `builder`. Run this file from the project's root to build the module in place.
"""

from pathlib import Path

from cffi import FFI

_FOLDER = Path("csrc/vision")
_HEADERS = ("vision.h", "curves.h", "surface.h")

builder = FFI()
builder.cdef("""
    typedef enum { LK_SCALAR, LK_NEON, LK_AVX2 } lk_isa;
    lk_isa lk_best_isa(void);
""")
for _name in _HEADERS:
    _text = (_FOLDER / _name).read_text(encoding="utf-8")
    builder.cdef(_text.split("/* cffi begin */")[1].split("/* cffi end */")[0])
builder.set_source(
    "leafkey.native._vision",
    "\n".join(f'#include "vision/{name}"' for name in _HEADERS),
    sources=["csrc/cpu.c", *sorted(map(str, _FOLDER.glob("*.c")))],
    depends=["csrc/cpu.h", *sorted(map(str, _FOLDER.glob("*.h")))],
    include_dirs=["csrc"],
    libraries=["m"],
    extra_compile_args=["-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno"],
)

if __name__ == "__main__":
    from setuptools import Distribution

    extension = builder.distutils_extension(tmpdir="build/vision", verbose=False)
    folders = {"build_lib": "build/vision", "build_temp": "build/vision"}
    options = {"build_ext": {"force": True, **folders}}
    Distribution({"ext_modules": [extension], "options": options}).run_command("build_ext")
    # A rename, because writing over a module would crash every process that has it loaded.
    for module in Path("build/vision/leafkey/native").glob("_vision.*so"):
        module.replace(Path(__file__).with_name(module.name))
