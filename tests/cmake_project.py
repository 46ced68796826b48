"""A small CUDA project in a scratch folder, for the tests of the CMake module."""

import json
import re
from pathlib import Path

from support import ROOT, TOOL, Case, program, run

KERNEL = "__global__ void kernel(int *out) { *out = 1; }\n"
MODULE = f'include("{ROOT}/cmake/ArchPolicy.cmake")\n'
PROJECT = "project(app CUDA)\n"
LIBRARY = "add_library(kernels SHARED kernel.cu)\n"
ONNXRUNTIME = "75-real;80-real;90a-real;90a-virtual"
# Each target's final list goes to <target>.list in the build folder.
RECORD = """
function(record target)
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/${target}.list"
         CONTENT "$<TARGET_PROPERTY:${target},CUDA_ARCHITECTURES>")
endfunction()
"""


class ProjectCase(Case):
    """Uses the cmake and nvcc on PATH, and the built tool, unless a test sets others."""

    def setUp(self):
        super().setUp()
        self.cmake = Path(program("cmake"))
        self.nvcc = Path(program("nvcc"))
        self.generator = "Unix Makefiles"
        self.executable = TOOL
        self.source = self.folder / "source"
        self.build_folder = self.folder / "build"

    def project(self, *parts, minimum="3.20"):
        self.write("source/kernel.cu", KERNEL)
        text = f"cmake_minimum_required(VERSION {minimum})\n{RECORD}" + "\n".join(parts)
        self.write("source/CMakeLists.txt", text + "\n")

    def configure(self, *arguments, code=0, env=None):
        """Returns all that CMake printed, on one line."""
        if not (self.build_folder / "CMakeCache.txt").exists():
            arguments = ("-G", self.generator, *arguments)
            if self.executable:
                arguments += (f"-DARCHPOLICY_EXECUTABLE={self.executable}",)
        env = {"CUDACXX": self.nvcc, "CUDAARCHS": None, **(env or {})}
        folders = ["-S", self.source, "-B", self.build_folder]
        result = run(self.cmake, *folders, *arguments, code=code, env=env)
        return re.sub(r"\s+", " ", result.stdout + result.stderr)

    def build(self, *arguments, code=0):
        return run(self.cmake, "--build", self.build_folder, *arguments, code=code)

    def ctest(self, *arguments, code=0, env=None):
        """Returns each test's outcome, and the whole output under "output"."""
        command = [self.cmake.with_name("ctest"), "-V", *arguments]
        output = run(*command, cwd=self.build_folder, code=code, env=env).stdout
        outcomes = re.findall(r"Test +#\d+: (\S+) [ .*]+(\w+)", output)
        return {**dict(outcomes), "output": output}

    def final_list(self, target="kernels"):
        return (self.build_folder / f"{target}.list").read_text()

    def suggested(self, *arguments):
        return self.report("suggest", "--nvcc", self.nvcc, *arguments)

    def images_in(self, name):
        report = json.loads(self.tool("inspect", "--json", self.build_folder / name).stdout)
        return sorted(report["files"][0]["images"])
