"""What pyproject.toml cannot say: the cffi modules, and that models/ ships inside the package."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages("device"), "leafkey.models"],
    package_dir={"": "device", "leafkey.models": "models"},
    include_package_data=True,
    cffi_modules=[
        "device/leafkey/native/build_edit.py:builder",
        "device/leafkey/native/build_vision.py:builder",
    ],
)
