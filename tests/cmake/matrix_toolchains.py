"""The module and the policies on each supported CMake and each toolkit."""

import itertools

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, PROJECT, ProjectCase
from example_features import FeatureExampleCase
from feature_probe import FeatureCase
from scripted_driver import scripted
from support import MATRIX_TOOLKITS, cases, program, provided

SELECT = "archpolicy_select(POLICY max-perf GPUS b200 rtx5090)"
WITH_F = "100a-real;100f-real;120-real;120a-real;120-virtual"
TESTS = "record(kernels)\nenable_testing()\narchpolicy_add_tests(kernels)"
PLACES = {
    "before": [MODULE, SELECT, PROJECT],
    "after": [PROJECT, MODULE, SELECT],
    "between": ["project(app CXX)", MODULE, SELECT, "enable_language(CUDA)"],
}


class _VersionCase(ProjectCase):
    def check_version(self, version):
        self.cmake = provided("cmake", version) / "bin/cmake"
        self.nvcc = provided("cuda", "12.9") / "bin/nvcc"
        self.executable = None
        program("ninja")
        for generator, place in itertools.product(("Ninja", "Unix Makefiles"), PLACES):
            with self.subTest(generator=generator, place=place):
                self.generator = generator
                self.build_folder = self.folder / f"{generator} {place}"
                self.write(
                    "source/fast.cu", '#include "kernels_archpolicy.h"\n__global__ void f() {}'
                )
                feature = "archpolicy_add_sources(kernels FEATURE block-scaled-mma SOURCES fast.cu)"
                self.project(*PLACES[place], LIBRARY, feature, TESTS)
                self.assertNotIn("Warning", self.configure())
                self.assertIn("from POLICY", self.configure())
                self.assertEqual(self.final_list(), WITH_F)
                self.build()
                self.assertIn("sm_100f", self.images_in("libkernels.so"))
                self.assertEqual(
                    list(self.ctest(env=scripted("B300:10.3")).values())[:2], ["Passed"] * 2
                )

                self.configure("-DARCHPOLICY=portable")
                self.assertEqual(self.final_list(), "100-real;120-real;120-virtual")
                self.configure(f"-DCMAKE_CUDA_ARCHITECTURES={self.final_list()}")
                self.assertIn("from -DCMAKE_CUDA", self.configure("-DARCHPOLICY=max-perf"))
                self.configure(f"-DCMAKE_CUDA_ARCHITECTURES={ONNXRUNTIME}", code=1)

        self.project(*PLACES["before"], LIBRARY, TESTS)
        for name, arguments, env in [
            ("user", [f"-DCMAKE_CUDA_ARCHITECTURES={WITH_F}"], {"CUDAARCHS": "75"}),
            ("environment", [], {"CUDAARCHS": WITH_F}),
        ]:
            self.build_folder = self.folder / name
            self.configure(*arguments, env=env)
            self.assertNotIn("POLICY)", self.configure())
            self.assertEqual(self.final_list(), WITH_F)


class Cmake320(_VersionCase):
    def test(self):
        self.check_version("3.20")


class Cmake325(_VersionCase):
    def test(self):
        self.check_version("3.25")


class Cmake328(_VersionCase):
    def test(self):
        self.check_version("3.28")


class Cmake4(_VersionCase):
    def test(self):
        self.check_version("4")


class Policies(ProjectCase):
    def test_each_list_compiles_to_exactly_its_images(self):
        self.project(MODULE, "archpolicy_select()", PROJECT, LIBRARY)
        env = scripted("L4:8.9,H100:9.0,RTX 5090:12.0")
        for cuda in MATRIX_TOOLKITS:
            self.nvcc = provided("cuda", cuda) / "bin/nvcc"
            for platform, policy in itertools.product(
                ("x86_64", "aarch64"), ("portable", "max-perf", "native")
            ):
                with self.subTest(cuda=cuda, platform=platform, policy=policy):
                    options = [policy, "--platform", platform, "--fallback=max-perf"]
                    promise = self.report("suggest", "--nvcc", self.nvcc, *options, env=env)
                    from_table = self.report("suggest", "--cuda", cuda, *options, env=env)
                    self.assertEqual(promise, from_table)
                    self.build_folder = self.folder / cuda
                    self.configure(f"-DCMAKE_CUDA_ARCHITECTURES={promise['list']}")
                    self.build()
                    (built,) = self.build_folder.glob("CMakeFiles/kernels.dir/*.o")
                    self.assertEqual(self.images_in(built), sorted(promise["images"]))


class Tables(FeatureCase):
    def test_targets_and_features(self):
        for row in cases("toolkits.tsv"):
            with self.subTest(row["toolkit"]):
                nvcc = provided("cuda", row["toolkit"]) / "bin/nvcc"
                targets = self.report("probe", "--nvcc", nvcc)["targets"]
                self.assertEqual(targets, row["accepted"].split())
                self.check_table(nvcc)

    def test_guards(self):
        for cuda in MATRIX_TOOLKITS:
            with self.subTest(cuda):
                self.check_guards(provided("cuda", cuda) / "bin/nvcc")


class FeatureExample(FeatureExampleCase):
    def test_every_toolkit_and_policy(self):
        blackwell = {"12.4": [], "12.8": ["sm_120a"]}
        for cuda, policy in itertools.product(MATRIX_TOOLKITS, ("portable", "max-perf")):
            with self.subTest(cuda=cuda, policy=policy):
                self.nvcc = provided("cuda", cuda) / "bin/nvcc"
                self.build_folder = self.folder / cuda
                special = {
                    "wgmma": ["sm_90a"],
                    "block-scaled-mma": blackwell.get(cuda, ["sm_120f"]),
                }
                self.check_example(policy, special)
