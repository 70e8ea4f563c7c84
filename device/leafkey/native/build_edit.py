"""How cffi builds `leafkey.native._edit` from csrc/edit/.

setup.py uses `builder`. Run this file from the project's root to build the module in place.
"""

from pathlib import Path

from cffi import FFI

_HEADER = Path("csrc/edit/edit.h").read_text(encoding="utf-8")

builder = FFI()
builder.cdef("""
    typedef enum { LK_SCALAR, LK_NEON, LK_AVX2 } lk_isa;
    bool lk_isa_available(lk_isa isa);
""")
builder.cdef(_HEADER.split("/* cffi begin */")[1].split("/* cffi end */")[0])
builder.set_source(
    "leafkey.native._edit",
    '#include "edit/edit.h"',
    sources=["csrc/cpu.c", *sorted(map(str, Path("csrc/edit").glob("*.c")))],
    depends=["csrc/cpu.h", *sorted(map(str, Path("csrc/edit").glob("*.h")))],
    include_dirs=["csrc"],
    libraries=["m"],
    extra_compile_args=["-std=c11", "-O2", "-ffp-contract=off", "-fno-math-errno"],
)

if __name__ == "__main__":
    from setuptools import Distribution

    extension = builder.distutils_extension(tmpdir="build/edit", verbose=False)
    options = {"build_ext": {"force": True, "build_lib": "build/edit", "build_temp": "build/edit"}}
    Distribution({"ext_modules": [extension], "options": options}).run_command("build_ext")
    # A rename, because writing over a module would crash every process that has it loaded.
    for module in Path("build/edit/leafkey/native").glob("_edit.*so"):
        module.replace(Path(__file__).with_name(module.name))
