"""Cross-compiles the cffi modules, from the same sources and flags as an install does.

python -m tests.arm64.cross_build ARM64_ROOT PACKAGE_PARENT
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

# What Debian's Python adds to every extension, as far as it changes the code.
PYTHON_FLAGS = ("-O2", "-fwrapv", "-DNDEBUG", "-fstack-protector-strong", "-shared", "-fPIC")


def build(builder, root, destination):
    with tempfile.TemporaryDirectory() as folder:
        module = builder.distutils_extension(folder, verbose=False)
        headers = (*module.include_dirs, root / "usr/include/python3.11")
        command = [
            "aarch64-linux-gnu-gcc",
            *PYTHON_FLAGS,
            *module.extra_compile_args,
            *(f"-I{path}" for path in headers),
            f"-idirafter{root / 'usr/include'}",
            *module.sources,
            *(f"-l{library}" for library in module.libraries),
            f"-o{destination / module.name.replace('.', '/')}.abi3.so",
        ]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    builders = runpy.run_path("device/leafkey/native/build.py")
    for library in ("edit", "vision"):
        build(builders[library], *map(Path, sys.argv[1:]))
