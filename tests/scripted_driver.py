"""Puts the scripted libcuda of tests/driver in front of the tool. It says nothing of hardware."""

import atexit
import functools
import os
import shutil
import tempfile

from support import ROOT, program, run

# The compiler for the system that the tool under test was built for.
COMPILER = os.environ.get("ARCHPOLICY_TARGET_CXX", "c++")
UNCOMPRESSED = "--no-compress"  # an nvcc flag; the scripted driver reads kernels' names


@functools.cache
def library_folder():
    folder = tempfile.mkdtemp(prefix="archpolicy-driver-")
    atexit.register(shutil.rmtree, folder)
    windows = "mingw" in COMPILER
    output = ["-static", "-o", "nvcuda.dll"] if windows else ["-fPIC", "-o", "libcuda.so.1"]
    source = ROOT / "tests/driver/scripted_libcuda.cpp"
    run(program(COMPILER), "-shared", "-Wall", "-Werror", source, *output, cwd=folder)
    return folder


def scripted(gpus, **settings):
    """The environment of a machine with these GPUs; LOAD=209 sets SCRIPTED_LOAD."""
    environment = {f"SCRIPTED_{name}": value for name, value in settings.items()}
    folder = library_folder()
    return {"LD_LIBRARY_PATH": folder, "WINEPATH": folder, "SCRIPTED_GPUS": gpus, **environment}
