"""Has CMake build the Python module's native library. All else is in pyproject.toml."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

NEEDS = (
    "trackmesh is built with CMake and a C compiler, and needs jansson, libcsv, expat, minizip, "
    "libpng, libjpeg and libexif. On Debian: apt install cmake gcc make libjansson-dev libcsv-dev "
    "libexpat1-dev libminizip-dev libpng-dev libjpeg-dev libexif-dev"
)


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        folder = Path(self.build_temp).resolve()
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
        source = Path(__file__).resolve().parent / "python"
        build_type = os.environ.get("CMAKE_BUILD_TYPE") or "Release"
        try:
            for arguments in (
                ["-S", source, "-B", folder, f"-DCMAKE_BUILD_TYPE={build_type}"],
                ["--build", folder, "--parallel", jobs, "--target", "trackmesh_python"],
            ):
                subprocess.run(["cmake", *arguments], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise SystemExit(f"{error}\n{NEEDS}") from error
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "trackmesh" / "_native.so", target)


setup(
    ext_modules=[Extension("trackmesh._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build/wheel"}},
)
