"""Compiles each module that has a .pxd beside it. Without a C compiler the same files run as Python."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # C types live in the .pxd files; annotations are for mypy
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "embedsignature": True,  # for help() and inspect
    "embedsignature.format": "clinic",
    "initializedcheck": False,
    "wraparound": False,
}
# Fused multiply-add would round differently from Python, and change what a seed gives.
FLAGS = ["/fp:strict"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]
if sys.platform == "linux":
    FLAGS += ["-fno-plt"]
SHARED = "lootwright._cython_support"


class AllOrNothing(build_ext):
    """Compiled modules call each other in C, so a partly compiled package could not be imported."""

    def run(self):
        self.parallel = self.parallel or os.cpu_count()
        built = [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            self.warn(f"lootwright will run uncompiled: {error}")
            for path in built:
                path.unlink(missing_ok=True)
            self.extensions = []


def hot_modules():
    if os.environ.get("LOOTWRIGHT_UNCOMPILED"):
        return []
    sources = [path.with_suffix(".py") for path in sorted(Path("src").rglob("*.pxd"))]
    extensions = [
        Extension(".".join(path.with_suffix("").parts[1:]), [path.as_posix()], extra_compile_args=FLAGS)
        for path in sources
    ]
    support = Extension(SHARED, ["src/lootwright/_cython_support.c"], extra_compile_args=FLAGS)
    return cythonize(
        [*extensions, support],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
    )


setup(ext_modules=hot_modules(), cmdclass={"build_ext": AllOrNothing})
