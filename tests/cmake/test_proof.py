"""archpolicy_add_tests, and the examples."""

import shutil

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase
from scripted_driver import UNCOMPRESSED, scripted
from support import BUILD, MINIMAL_TOOL, ROOT, run

INSPECT, DEVICE = "kernels.archpolicy.inspect", "kernels.archpolicy.device"


class Examples(ProjectCase):
    def test_minimal(self):
        self.source = ROOT / "examples/minimal"
        self.executable = None
        self.configure(f"-DCMAKE_CUDA_FLAGS={UNCOMPRESSED}")
        self.build()
        self.assertEqual(self.images_in("libkernels.so"), sorted(self.suggested()["images"]))
        self.assertNotIn(
            b"archpolicy",
            (self.build_folder / "libkernels.so")
            .read_bytes()
            .replace(bytes(self.folder), b"")
            .replace(bytes(ROOT), b""),
        )

        outcome = self.ctest(env=scripted(""))
        self.assertEqual((outcome[INSPECT], outcome[DEVICE]), ("Passed", "Skipped"))
        outcome = self.ctest(env=scripted("T4:7.5,H100:9.0"))
        self.assertEqual(outcome[DEVICE], "Passed")
        self.assertEqual(outcome["output"].count("2 fatbins loaded; the test kernel ran"), 2)
        self.assertEqual(self.ctest(env=scripted("K80:3.7"), code=8)[DEVICE], "Failed")
        self.configure("-DARCHPOLICY_REQUIRE_GPU=ON")
        self.assertEqual(self.ctest(env=scripted(""), code=8)[DEVICE], "Failed")

        # The tool that the build has made moves with the tree.
        self.build_folder = self.build_folder.rename(self.folder / "moved")
        outcome = self.ctest(env=scripted("T4:7.5"))
        self.assertEqual((outcome[INSPECT], outcome[DEVICE]), ("Passed", "Passed"))

    def test_rejected_list(self):
        self.source = ROOT / "examples/rejected_list"
        output = self.configure(code=1)
        self.assertIn("fix: 75-real;80-real;90a-real;90-virtual", output)
        self.configure("-DFIXED=ON")
        self.build()
        self.assertEqual(self.ctest("-R", "inspect")[INSPECT], "Passed")
        self.assertEqual(self.images_in("libkernels.so"), "compute_90 sm_75 sm_80 sm_90a".split())
        self.configure("-DFIXED=OFF", code=1)


class Travel(ProjectCase):
    def test_the_tests_outlive_the_installation_as_after_pip_has_built(self):
        installed = self.folder / "pip-build-env"
        run(self.cmake, "--install", BUILD, "--prefix", installed)
        self.executable = None
        self.generator = "Ninja"
        start = [PROJECT, "find_package(ArchPolicy REQUIRED)", "archpolicy_select(GPUS a100)"]
        self.project(*start, LIBRARY, "archpolicy_add_tests(kernels)")
        self.configure(f"-DCMAKE_PREFIX_PATH={installed}", f"-DCMAKE_CUDA_FLAGS={UNCOMPRESSED}")
        cache = (self.build_folder / "CMakeCache.txt").read_text()
        self.assertIn(f"ArchPolicy_DIR:PATH={installed}/", cache)
        self.build()
        shutil.rmtree(installed)
        for name in ("build", "moved"):
            self.build_folder = self.build_folder.rename(self.folder / name)
            outcome = self.ctest(env=scripted("A100:8.0"))
            self.assertEqual((outcome[INSPECT], outcome[DEVICE]), ("Passed", "Passed"))

    def test_the_tests_need_only_the_build_tree_wherever_it_is(self):
        installed = self.folder / "environment"
        shutil.copytree(ROOT / "cmake", installed / "cmake")
        self.executable = shutil.copy(MINIMAL_TOOL, installed)
        module = f'include("{installed}/cmake/ArchPolicy.cmake")'
        start = [module, "archpolicy_select(GPUS a100)", PROJECT, "add_subdirectory(lib)"]
        self.project(*start)
        self.write(
            "source/lib/CMakeLists.txt",
            "add_library(kernels SHARED ../kernel.cu)\narchpolicy_add_tests(kernels)\n"
            "add_library(rdc STATIC ../kernel.cu)\narchpolicy_add_tests(rdc)\n"
            "set_property(TARGET rdc PROPERTY CUDA_SEPARABLE_COMPILATION ON)\n"
            "add_library(required OBJECT ../kernel.cu)\n"
            "archpolicy_add_tests(required REQUIRE_GPU)\n"
            "set_property(TARGET required PROPERTY CUDA_SEPARABLE_COMPILATION ON)\n",
        )
        self.configure(f"-DCMAKE_CUDA_FLAGS={UNCOMPRESSED}")
        self.build()
        shutil.rmtree(installed)
        shutil.rmtree(self.source)
        self.build_folder = self.build_folder.rename(self.folder / "moved here")
        self.assertNotIn("/bin/cmake", (self.build_folder / "lib/CTestTestfile.cmake").read_text())
        outcome = self.ctest(env=scripted("A100:8.0"), code=8)
        self.assertIn("Test the target that links rdc", outcome["output"])
        self.assertIn("loaded nothing but the test kernel", outcome.pop("output"))
        self.assertEqual(outcome.pop("rdc.archpolicy.device"), "Skipped")
        self.assertEqual(outcome.pop("required.archpolicy.device"), "Failed")
        self.assertEqual(list(outcome.values()), ["Passed"] * 4)
        # A GPU that the list leaves out is a failure, not a skip.
        outcome = self.ctest("-R", "rdc", env=scripted("T4:7.5"), code=8)
        self.assertEqual(outcome["rdc.archpolicy.device"], "Failed")
        self.assertEqual(self.ctest("-R", "kernels", env=scripted(""))[DEVICE], "Skipped")
        (self.build_folder / "lib/libkernels.so").unlink()
        self.assertEqual(self.ctest(env=scripted(""), code=8)[INSPECT], "Failed")


class Inspect(ProjectCase):
    START = [MODULE, "archpolicy_select(GPUS a100 h100)", PROJECT]

    def test_it_fails_when_the_object_or_the_linked_file_lacks_an_image(self):
        self.project(*self.START, LIBRARY, "archpolicy_add_tests(kernels)")
        self.configure()
        self.build()
        self.assertEqual(self.ctest("-R", "inspect")[INSPECT], "Passed")
        for built, flag in (
            ("libkernels.so", "-shared"),
            ("CMakeFiles/kernels.dir/kernel.cu.o", "-c"),
        ):
            path = self.build_folder / built
            shutil.copy2(path, self.folder / "saved")
            # Every GPU still has code, through PTX.
            flags = [flag, "-Xcompiler=-fPIC", "-arch=sm_80", self.source / "kernel.cu"]
            run(self.nvcc, *flags, "-o", path)
            output = self.ctest("-R", "inspect", code=8)["output"]
            self.assertRegex(output, r"(lacks|no fatbin has) sm_90\b.*\[missing-image\]")
            shutil.copy2(self.folder / "saved", path)

    def test_every_kind_of_target(self):
        self.write("source/main.cpp", "int main() {}")
        self.project(
            MODULE,
            "archpolicy_select(GPUS h100)",
            "project(app CXX CUDA)\nenable_testing()",
            "add_library(static STATIC kernel.cu main.cpp)",
            "add_library(objects OBJECT kernel.cu)",
            "add_executable(wrapper main.cpp $<TARGET_OBJECTS:objects>)",
            "add_executable(separable kernel.cu main.cpp)",
            "add_library(own MODULE kernel.cu)",
            "foreach(target static objects wrapper separable own)",
            "archpolicy_add_tests(${target})\nendforeach()",
            "set_property(TARGET separable PROPERTY CUDA_SEPARABLE_COMPILATION ON)",
            "set_property(TARGET own PROPERTY CUDA_ARCHITECTURES 90a)",
            "set_property(TARGET own PROPERTY ARCHPOLICY_CLOSED ON)",
        )
        self.generator = "Ninja Multi-Config"
        self.configure(f"-DCMAKE_CUDA_FLAGS={UNCOMPRESSED}")
        self.build("--config", "Release")
        outcome = self.ctest("-C", "Release", env=scripted("H100:9.0"))
        self.assertNotIn("warning", outcome.pop("output"))
        self.assertEqual(list(outcome.values()), ["Passed"] * 10)
        kernel = next(self.build_folder.glob("CMakeFiles/own.archpolicy.kernel.dir/**/*.o"))
        self.assertIn("sm_90a", self.tool("inspect", kernel, "--closed").stdout)

    def test_a_target_is_held_to_what_was_selected(self):
        flags = "target_compile_options(kernels PRIVATE -arch=sm_80)"
        off = "set_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES OFF)"
        closed = "set_property(TARGET kernels PROPERTY ARCHPOLICY_CLOSED ON)"
        tests = "archpolicy_add_tests(kernels)"
        for lines, outcome in [
            ([LIBRARY, off, flags], "Failed"),
            ([LIBRARY, off, flags, closed], "Passed"),
            (["set(CMAKE_CUDA_ARCHITECTURES 80)", LIBRARY], "Failed"),
        ]:
            with self.subTest(lines):
                self.project(*self.START, *lines, tests)
                self.configure()
                self.build()
                result = self.ctest("-R", "inspect", code=None)
                self.assertEqual(result[INSPECT], outcome)
                self.assertEqual("[missing-image]" in result["output"], outcome == "Failed")

    def test_a_builders_list_for_one_gpu_passes_and_the_kernel_is_never_relocatable(self):
        start = [MODULE, "archpolicy_select()", PROJECT, "set(CMAKE_CUDA_FLAGS -rdc=true)"]
        self.project(*start, "add_library(kernels STATIC kernel.cu)\narchpolicy_add_tests(kernels)")
        self.configure("-DCMAKE_CUDA_ARCHITECTURES=90a")
        self.build()
        self.assertEqual(self.ctest("-R", "inspect")[INSPECT], "Passed")
        (kernel,) = self.build_folder.glob("CMakeFiles/kernels.archpolicy.kernel.dir/**/*.o")
        self.assertNotIn(b"__nv_relfatbin", kernel.read_bytes())

    def test_a_kernel_that_is_compiled_out_is_reported(self):
        self.project(*self.START, LIBRARY, "archpolicy_add_tests(kernels)")
        self.write(
            "source/kernel.cu",
            "#include <cstdio>\n__global__ void gemm(int *out) {\n"
            "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n"
            'out[threadIdx.x] = 1;\n#else\nprintf("unsupported"); __trap();\n#endif\n}\n',
        )
        self.executable = MINIMAL_TOOL
        self.configure("-DARCHPOLICY_ALLOW=missed-code-path")
        self.build()
        self.assertRegex(self.ctest("-R", "inspect")["output"], r"gemm.*\[stub-kernel\]")
        self.configure("-DARCHPOLICY_STRICT=ON")
        self.ctest("-R", "inspect", code=8)
