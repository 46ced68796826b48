"""PyTorch extensions, with a stand-in for Torch's CMake files."""

import shutil

from cmake_project import LIBRARY
from support import ROOT
from torch_cases import PROJECT, SELECT, TORCH, VARIABLE, TorchCase


class _StandInCase(TorchCase):
    torch = ROOT / "tests/cmake/stand_in_torch"


class Lists(_StandInCase):
    builds = False

    def test_who_decides(self):
        self.check_who_decides()

    def test_the_projects_own_list(self):
        self.check_the_projects_own_list()

    def test_the_variable_means_nothing_without_torch(self):
        self.project(SELECT, PROJECT, LIBRARY)
        self.assertNotIn("TORCH", self.configure(env={VARIABLE: "8.6"}))
        self.assertEqual(self.compiled(), sorted(self.suggested()["images"]))

    def test_only_targets_that_this_torch_accepts(self):
        home = self.folder / "torch"
        shutil.copytree(self.torch, home / "share/cmake/Torch")
        self.torch = home / "share/cmake/Torch"
        accepted = "supported_arches = ['8.0', '9.0',\n '9.0a', '10.0']\nothers = ['10.3a']"
        self.write("torch/utils/cpp_extension.py", accepted)
        self.project(SELECT, PROJECT, TORCH, LIBRARY)
        output = self.configure("-DARCHPOLICY=max-perf", "-DMORE=GPUS;h100;b300")
        self.assertIn(f"{VARIABLE}=9.0a;10.0+PTX (max-perf", output)

    def test_torch_in_one_directory_of_two(self):
        self.write("source/part/CMakeLists.txt", f"{TORCH}\nadd_library(part ../kernel.cu)")
        self.project(SELECT, PROJECT, "add_subdirectory(part)", LIBRARY)
        output = self.configure("-DARCHPOLICY=max-perf")
        for target, form in (("kernels", "cmake"), ("part", "torch")):
            report = self.suggested("max-perf", f"--format={form}")
            self.assertEqual(self.compiled(target), sorted(report["images"]))
            self.assertIn(f"{report['formatted']} (max-perf", output)
        self.assertNotIn("Warning", output)

    def test_flags_that_the_project_rewrites_are_an_override(self):
        rewrite = (
            'string(REGEX REPLACE "-gencode [^ ]*sm_90" "" CMAKE_CUDA_FLAGS ${CMAKE_CUDA_FLAGS})'
        )
        self.project(SELECT, PROJECT, TORCH, rewrite, LIBRARY)
        self.assertIn("overrides the selected list", self.configure())
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)


class Builds(_StandInCase):
    def test_sources_and_tests(self):
        self.check_sources_and_tests()
