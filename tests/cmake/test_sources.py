"""archpolicy_add_sources and the generated header."""

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase
from example_features import FeatureExampleCase
from scripted_driver import scripted
from support import run

START = [MODULE, "archpolicy_select(GPUS a100 h100)", PROJECT, "enable_testing()"]
FAST = """
#include "kernels_archpolicy.h"
__global__ void fast() {
#if KERNELS_DEVICE_HAS_WGMMA
    asm volatile("wgmma.fence.sync.aligned;");
#elif defined(__CUDA_ARCH__)
#error built for a target without wgmma
#endif
}
void launch_fast() { fast<<<1, 128>>>(); }
"""
ADD = "archpolicy_add_sources(kernels FEATURE wgmma SOURCES fast.cu)"


class Example(FeatureExampleCase):
    def test_portable(self):
        blackwell = self.suggested("--feature=block-scaled-mma")["images"]
        self.check_example("portable", {"wgmma": ["sm_90a"], "block-scaled-mma": blackwell})
        device = self.ctest("-R", "device", env=scripted("T4:7.5,H100:9.0"))["output"]
        self.assertRegex(device, r"(?s)T4 \(7.5\): 2 fatbins loaded.*H100 \(9.0\): 3 fatbins")


class Settings(ProjectCase):
    def test_the_sources_get_the_targets_final_settings(self):
        self.write("source/own/own.h", "")
        self.write("source/used/used.h", "")
        self.write(
            "source/fast.cu",
            '#include "own.h"\n#include "used.h"\n#include "made.h"\n'
            'static_assert(OWN + USED + OPTION == 3 && __cplusplus == 202002, "");\n'
            "#if !defined(kernels_EXPORTS) || !defined(__PIC__) || defined(__PIE__)\n"
            "#error not built for a shared library\n#endif\n" + FAST,
        )
        self.project(
            *START,
            "add_custom_command(OUTPUT made.h COMMAND ${CMAKE_COMMAND} -E touch made.h)",
            "add_library(kernels SHARED kernel.cu made.h)",
            ADD,
            "add_library(used INTERFACE)",
            "target_include_directories(used INTERFACE used)",
            "target_compile_definitions(used INTERFACE USED=1)",
            "target_link_libraries(kernels PRIVATE used)",
            "target_include_directories(kernels PRIVATE own ${CMAKE_BINARY_DIR})",
            "target_compile_definitions(kernels PRIVATE OWN=1)",
            "target_compile_options(kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-DOPTION=1>)",
            "target_compile_options(kernels PRIVATE -std=c++20)",
        )
        self.configure()
        self.build()
        self.assertEqual(self.images_in("libkernels.so"), "compute_90 sm_80 sm_90 sm_90a".split())
        self.configure()
        self.assertNotIn("Building", self.build().stdout)

    def test_a_call_from_a_subdirectory_keeps_the_sources_properties(self):
        self.write("source/part/fast.txt", 'static_assert(HOME + HERE + ALL == 3, "");\n' + FAST)
        self.write(
            "source/part/CMakeLists.txt",
            "set_source_files_properties(fast.txt TARGET_DIRECTORY kernels PROPERTIES\n"
            "    LANGUAGE CUDA COMPILE_OPTIONS -DHOME=1)\n"
            "set_source_files_properties(fast.txt PROPERTIES COMPILE_OPTIONS -DHERE=1)\n"
            + ADD.replace("fast.cu", "fast.txt"),
        )
        self.project(*START, LIBRARY, "add_subdirectory(part)", "add_compile_definitions(ALL=1)")
        self.configure()
        self.build()
        self.assertIn("sm_90a", self.images_in("libkernels.so"))

    def test_separable_compilation_and_a_static_library(self):
        self.write("source/fast.cu", FAST)
        self.write("source/callee.cu", "__device__ int twice(int x) { return 2 * x; }")
        self.write(
            "source/main.cu",
            "extern __device__ int twice(int);\nvoid launch_fast();\n"
            "__global__ void caller(int *x) { *x = twice(*x); }\n"
            "int main(int count, char **) { if (count > 1) launch_fast(); }",
        )
        self.project(
            *START,
            "set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)",
            "add_library(kernels STATIC callee.cu)",
            ADD,
            "add_executable(program main.cu)\ntarget_link_libraries(program kernels)",
            "add_library(shared SHARED main.cu callee.cu)",
            "target_include_directories(shared PRIVATE ${CMAKE_BINARY_DIR}/archpolicy/kernels)",
            "archpolicy_add_sources(shared ARCHS 90a-real NAME hopper SOURCES fast.cu)",
            "archpolicy_add_tests(kernels)\narchpolicy_add_tests(shared)",
            "archpolicy_add_tests(program)",
        )
        self.configure()
        self.build()
        run(self.build_folder / "program")
        self.assertIn("sm_90a", self.images_in("program"))
        outcome = self.ctest(env=scripted("A100:8.0,H100:9.0"))
        self.assertNotIn("warning", outcome.pop("output"))
        # On the A100 the static library has only -rdc code, which no driver loads before the link.
        self.assertEqual(outcome.pop("kernels.archpolicy.device"), "Skipped")
        self.assertEqual(list(outcome.values()), ["Passed"] * 5)

        # The test demands the restricted kernels too.
        (built,) = self.build_folder.glob("CMakeFiles/kernels.archpolicy.wgmma.dir/*.o")
        run(self.nvcc, "-c", "-arch=sm_90", self.source / "kernel.cu", "-o", built)
        self.assertIn("lacks sm_90a", self.ctest("-R", "kernels.*inspect", code=8)["output"])


class Refusals(ProjectCase):
    def test_left_out_or_required(self):
        self.write("source/fast.cu", "#error must not be built")
        add = "archpolicy_add_sources(kernels FEATURE wgmma ${MORE} SOURCES fast.cu)"
        self.project(MODULE, "archpolicy_select(GPUS a100)", PROJECT, LIBRARY, add)
        self.assertIn("kernels leaves out its wgmma sources: no target", self.configure())
        self.build()
        header = self.build_folder / "archpolicy/kernels/kernels_archpolicy.h"
        self.assertIn("#define KERNELS_HAS_WGMMA 0", header.read_text())
        self.assertIn("requires wgmma", self.configure("-DMORE=REQUIRED", code=1))
        self.configure("-DARCHPOLICY_ALLOW=missing-feature")
        self.assertIn("for 90a-real", self.configure("-DARCHPOLICY_GPUS=h100"))
        self.assertIn("#define KERNELS_HAS_WGMMA 1", header.read_text())

    def test_mistakes(self):
        self.write("source/fast.cu", FAST)
        self.write("source/host.cpp", "")
        for lines, words in {
            ADD.replace("wgmma", "wmma"): "unknown feature 'wmma'; the features are",
            ADD.replace("kernels", "nothing"): "there is no target 'nothing'",
            ADD.replace("fast.cu", "host.cpp"): "'host.cpp' is not a CUDA source",
            ADD.replace("FEATURE wgmma", ""): "either FEATURE, or ARCHS",
            ADD.replace("FEATURE wgmma", "ARCHS 91a"): "no known toolkit has a target 91a",
            "add_library(o OBJECT kernel.cu)\n" + ADD.replace("kernels", "o"): "object library",
            ADD + "\nset_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES OFF)": "need a list",
            ADD + "\ntarget_compile_options(kernels PRIVATE -rdc=true)": "device link",
            ADD + "\nset_property(SOURCE fast.cu PROPERTY COMPILE_OPTIONS -dc)": "device link",
            ADD + "\nadd_library(used INTERFACE)\ntarget_link_libraries(kernels PRIVATE used)\n"
            "target_compile_options(used INTERFACE $<1:-rdc=true>)": "device link",
            ADD + '\nset(CMAKE_CUDA_FLAGS "-gencode arch=compute_80,code=sm_80")': "-gencode",
            "archpolicy_add_tests(nothing)": "there is no target 'nothing'",
        }.items():
            with self.subTest(lines):
                self.project(*START, LIBRARY, lines)
                self.assertIn(words, self.configure(code=1))
