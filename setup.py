"""What pyproject.toml cannot say: the cffi modules, and that models/ ships inside the package."""

from setuptools import find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError


class BuildNamingWhatItNeeds(build_ext):
    def build_extensions(self) -> None:
        try:
            super().build_extensions()
        except (CCompilerError, ExecError) as error:
            raise SystemExit(
                f"{error}\n\nleafkey needs a C compiler and Python's headers; "
                "on Debian, run: sudo apt install gcc libc6-dev python3-dev"
            ) from None


setup(
    packages=[*find_namespace_packages("device", ["*__pycache__", "*.egg-info"]), "leafkey.models"],
    package_dir={"": "device", "leafkey.models": "models"},
    include_package_data=True,
    cmdclass={"build_ext": BuildNamingWhatItNeeds},
    cffi_modules=[
        "device/leafkey/native/build.py:edit",
        "device/leafkey/native/build.py:vision",
    ],
)
