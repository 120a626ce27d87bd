"""Compile the kernels; everything else about the package is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("pyx/discerna/_kernels")
# One copy of Cython's memoryview code serves every kernel module.
RUNTIME = "discerna._kernels._runtime"

# Free-threaded Python has no limited API, so a build there serves that version alone.
LIMITED = not sysconfig.get_config_var("Py_GIL_DISABLED")

# `make sanitize` builds apart, with every check on.
CHECKED = os.environ.get("DISCERNA_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build"
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]

# Without contraction, every processor rounds the same way. Python's own flags let signed integers
# wrap, which MSVC does not promise and which keeps some loops from being vectorized.
if sys.platform == "win32":
    FLAGS = ["/O2", "/fp:precise"]
elif CHECKED:
    FLAGS = ["-O1", "-g1", "-ffp-contract=off", "-fno-wrapv", *SANITIZERS]
else:
    FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv"]


def extension(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=[str(KERNELS)],
        depends=[str(KERNELS / "simd.h")],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if LIMITED else [],
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS if CHECKED else [],
        py_limited_api=LIMITED,
    )


kernels = [
    extension(f"discerna._kernels.{source.stem}", [str(source)])
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        [*kernels, extension("discerna.api", ["pyx/discerna/api.pyx"]), extension(RUNTIME, [])],
        build_dir=f"{BUILD}/cython",
        include_path=["pyx", "python"],
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "initializedcheck": CHECKED,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={
        "bdist_wheel": {"py_limited_api": "cp311"} if LIMITED else {},
        "build": {"build_base": BUILD},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
