"""Builds the package for pip, with the project's CMake files. CMAKE_ARGS adds options for CMake."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PROJECT = Path(__file__).resolve().parents[2]


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        build = Path(self.build_temp)
        options = ["-DBURNSCAPE_SERVER=OFF", f"-DPython_EXECUTABLE={sys.executable}"]
        options += [
            "-DCMAKE_REQUIRE_FIND_PACKAGE_pybind11=ON",
            *shlex.split(os.environ.get("CMAKE_ARGS", "")),
        ]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        subprocess.run(["cmake", "-S", PROJECT, "-B", build, *options], check=True)
        subprocess.run(
            ["cmake", "--build", build, "--parallel", jobs, "--target", "burnscape-python"], check=True
        )
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / "python/burnscape" / module.name, module)


setup(
    version=re.findall(r"project\(burnscape VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("burnscape._native", [])],
    cmdclass={"build_ext": BuildWithCMake},
)
