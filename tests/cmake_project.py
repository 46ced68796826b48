"""A small CUDA project in a scratch folder, for the tests of the CMake module."""

import json
import os
import re
import shlex
from pathlib import Path

from support import BUILD, ROOT, TOOL, Case, program, provided, run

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

# With these CMake still identifies the compiler and reads the same modules, but does not test it.
UNTESTED = ["-DCMAKE_CUDA_ABI_COMPILED=ON", "-DCMAKE_CUDA_ARCHITECTURES_NATIVE=none"]

# CMake identifies nvcc by building a program, which is most of a first configure. This stands in
# front of nvcc, and repeats its answer if the program and the flags are those of an earlier test.
REMEMBERING_NVCC = """#!/bin/sh
nvcc={nvcc} answers={answers}
case "$*" in *CMakeCUDACompilerId.cu*) ;; *) exec "$nvcc" "$@" ;; esac
answer=$answers/$({{
    echo "$* $PATH $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS"
    ls -lL "$nvcc"
    cat CMakeCUDACompilerId.cu
}} | sha256sum | cut -c -32).tar
if [ -f "$answer" ]; then
    tar -xf "$answer"
elif "$nvcc" "$@" >printed 2>&1; then
    mkdir -p "$answers" && tar -cf "$answer.$$" printed a.out && mv "$answer.$$" "$answer"
else
    cat printed
    exit 1
fi
cat printed
rm printed
"""


def images_of(entries):
    """The sorted images of a CMake list of numbers."""
    images = set()
    for entry in entries.split(";"):
        number, _, kind = entry.partition("-")
        images |= {f"sm_{number}"} if kind != "virtual" else set()
        images |= {f"compute_{number}"} if kind != "real" else set()
    return sorted(images)


class ProjectCase(Case):
    """Uses the built tool, the nvcc on PATH, and CMake $ARCHPOLICY_CMAKE or the one on PATH."""

    # A class that only configures sets this to False, which makes its first configures much faster.
    builds = True

    def setUp(self):
        super().setUp()
        version = os.environ.get("ARCHPOLICY_CMAKE")
        self.cmake = provided("cmake", version) / "bin/cmake" if version else Path(program("cmake"))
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
            arguments += ("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "--no-warn-unused-cli")
            if not self.builds:
                arguments += (*UNTESTED,)
            if self.executable:
                arguments += (f"-DARCHPOLICY_EXECUTABLE={self.executable}",)
        nvcc = self.nvcc if self.builds else self.remembering_nvcc()
        env = {"CUDACXX": nvcc, "CUDAARCHS": None, "TORCH_CUDA_ARCH_LIST": None, **(env or {})}
        folders = ["-S", self.source, "-B", self.build_folder]
        result = run(self.cmake, *folders, *arguments, code=code, env=env)
        return re.sub(r"\s+", " ", result.stdout + result.stderr)

    def remembering_nvcc(self):
        paths = {"nvcc": self.nvcc, "answers": BUILD / "tests/nvcc-answers"}
        quoted = {name: shlex.quote(str(path)) for name, path in paths.items()}
        script = self.write("remembering/nvcc", REMEMBERING_NVCC.format(**quoted))
        script.chmod(0o755)
        return script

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

    def compile_command(self, target="kernels", source="kernel.cu"):
        (command,) = [
            entry["command"]
            for entry in json.loads((self.build_folder / "compile_commands.json").read_text())
            if f"/{target}.dir/" in entry["command"] and entry["file"].endswith(source)
        ]
        return command

    def compiled(self, target="kernels", source="kernel.cu"):
        """The sorted images that nvcc is told to build, read from the compile command."""
        codes = re.findall(r"arch=\w+,code=(\S+)", self.compile_command(target, source))
        return sorted(set(re.findall(r"(?:sm|compute|lto)_\w+", " ".join(codes))))

    def cmake_is(self, *version):
        """Whether CMake is that version or a later one."""
        words = run(self.cmake, "--version").stdout.split()[2].split(".")
        return (int(words[0]), int(words[1])) >= version

    def without_editing(self):
        """The argument that brings the module into a project that knows nothing of it."""
        hook = "PROJECT_TOP_LEVEL_INCLUDES" if self.cmake_is(3, 24) else "PROJECT_INCLUDE"
        return f"-DCMAKE_{hook}={ROOT}/cmake/ArchPolicy.cmake"

    def suggested(self, *arguments):
        return self.report("suggest", "--nvcc", self.nvcc, *arguments)

    def images_in(self, name):
        report = json.loads(self.tool("inspect", "--json", self.build_folder / name).stdout)
        return sorted(report["files"][0]["images"])
