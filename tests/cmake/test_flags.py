"""The end-of-configure check of flags, wherever they come from."""

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase

START = [MODULE, "archpolicy_select(GPUS a100 h100)", PROJECT]
HOPPER = "-gencode=arch=compute_90a,code=sm_90a"
TAIL = "-gencode=arch=compute_90a,code=compute_90a"
SELECTED = (
    "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 "
    "-gencode=arch=compute_90,code=compute_90"
)
OFF = "set_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES OFF)"
OPTIONS = "target_compile_options(kernels PRIVATE {})".format
USED = f"add_library(used INTERFACE)\ntarget_compile_options(used INTERFACE {HOPPER})\n"
LINK = "target_link_libraries(kernels PRIVATE {})".format


class _FlagsCase(ProjectCase):
    builds = False


class Places(_FlagsCase):
    def test_a_flag_is_reported_exactly_if_nvcc_gets_it(self):
        self.write(
            "source/part/CMakeLists.txt",
            "add_library(found INTERFACE IMPORTED)\n"
            f"set_property(TARGET found PROPERTY INTERFACE_COMPILE_OPTIONS {HOPPER})\n"
            "add_library(part INTERFACE)\ntarget_link_libraries(part INTERFACE found)\n",
        )
        between = "add_library(between STATIC host.c)\ntarget_link_libraries(between {} used)\n"
        self.write("source/host.c", "")
        source = "set_source_files_properties(kernel.cu PROPERTIES {})".format
        for reaches, lines in [
            (True, f'string(APPEND CMAKE_CUDA_FLAGS " {HOPPER}")'),
            (True, f"set(CMAKE_CUDA_FLAGS_RELEASE {HOPPER})"),
            (False, f"set(CMAKE_CUDA_FLAGS_DEBUG {HOPPER})"),
            (False, f"set(CUDA_NVCC_FLAGS {HOPPER})"),
            (True, OPTIONS("-gencode arch=compute_90a,code=sm_90a")),
            (True, OPTIONS('"SHELL:--generate-code arch=compute_90a,code=[sm_90a]"')),
            (
                True,
                OPTIONS('"$<$<COMPILE_LANGUAGE:CUDA>:-O3;-gencode;arch=compute_90a,code=sm_90a>"'),
            ),
            (False, OPTIONS(f"$<$<COMPILE_LANGUAGE:C>:{HOPPER}>")),
            (
                True,
                OPTIONS(f"$<$<AND:$<CONFIG:release>,$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>>:{HOPPER}>"),
            ),
            (False, OPTIONS(f"$<$<OR:$<CONFIG:Debug>,$<NOT:$<BOOL:yes>>>:{HOPPER}>")),
            (True, OPTIONS(f"$<IF:$<STREQUAL:a,b>,-O1,{HOPPER.replace(',', '$<COMMA>')}>")),
            (False, OPTIONS("-Xptxas=-v -Xcompiler=-march=x86-64 -DARCH=sm_90a")),
            (True, f"set_property(TARGET kernels PROPERTY COMPILE_FLAGS {HOPPER})"),
            (True, OPTIONS(f"[[-DWORD=it's]] [[-DMARK=\"]] {HOPPER}")),
            (True, OPTIONS('[[-gencode=arch=compute_90a,code="sm_90a,compute_90a"]]')),
            (True, source(f"COMPILE_OPTIONS {HOPPER}")),
            (True, source(f"COMPILE_FLAGS {HOPPER}")),
            (True, USED + LINK("used")),
            (True, USED + LINK("$<BUILD_INTERFACE:used>")),
            (False, USED + LINK("$<$<CONFIG:Debug>:used>")),
            (True, USED + between.format("PUBLIC") + LINK("between")),
            (False, USED + between.format("PRIVATE") + LINK("between")),
            (True, USED + OPTIONS("$<TARGET_PROPERTY:used,INTERFACE_COMPILE_OPTIONS>")),
            (True, "add_subdirectory(part)\n" + LINK("part")),
        ]:
            with self.subTest(lines):
                self.project(*START, "enable_language(C)", LIBRARY, lines)
                output = self.configure("-DCMAKE_BUILD_TYPE=Release")
                self.assertEqual("sm_90a" in self.compiled(), reaches)
                self.assertEqual("[extra-image]" in output, reaches, output)
                self.assertEqual("Warning" in output, reaches)

    def test_a_generated_source_and_one_in_an_expression(self):
        generate = "add_custom_command(OUTPUT made.cu COMMAND ${CMAKE_COMMAND} -E touch made.cu)"
        for name, listed in (
            ("${CMAKE_BINARY_DIR}/made.cu", "made.cu"),
            ("kernel.cu", "$<$<PLATFORM_ID:Linux>:kernel.cu>"),
            ("../source/kernel.cu", "../source/kernel.cu"),
            ("../source/kernel.cu", "${CMAKE_SOURCE_DIR}/../source/kernel.cu"),
        ):
            flags = f"set_source_files_properties({name} PROPERTIES COMPILE_FLAGS {HOPPER})"
            self.project(*START, generate, f"add_library(kernels {listed})", flags)
            self.assertIn("[extra-image]", self.configure(), listed)
            self.assertIn("sm_90a", self.compiled(source=".cu"))

    def test_each_configuration(self):
        self.generator = "Ninja Multi-Config"
        self.project(*START, LIBRARY, OPTIONS(f"$<$<CONFIG:RelWithDebInfo>:{HOPPER}>"))
        output = self.configure()
        self.assertIn("the target kernels in RelWithDebInfo", output)
        self.assertEqual(output.count("Warning"), 1)

    def test_what_cannot_be_evaluated_is_said(self):
        unknown = "$<$<VERSION_GREATER:$<CUDA_COMPILER_VERSION>,1>:{}>".format
        for lines in (OPTIONS(unknown(HOPPER)), USED + LINK(unknown("used"))):
            self.project(*START, LIBRARY, lines)
            self.assertIn("cannot tell what the target kernels is built for", self.configure())
        self.assertNotIn("Warning", self.configure("-DARCHPOLICY_ALLOW=unresolved"))
        self.project(*START, LIBRARY, OPTIONS(unknown("-O3")))
        self.assertNotIn("Warning", self.configure("-DARCHPOLICY_ALLOW="))


class Verdicts(_FlagsCase):
    def test_off(self):
        for lines, code, words in [
            ([OFF, OPTIONS(TAIL)], 1, "specific-ptx-tail"),
            ([OFF, OPTIONS("-arch=sm_80")], 0, "overrides the selected list"),
            ([OFF], 0, "default-arch"),
            ([OFF, OPTIONS(SELECTED)], 0, None),
            ([OFF, OPTIONS(f"{SELECTED} {HOPPER}")], 0, None),
        ]:
            with self.subTest(lines):
                self.project(*START, LIBRARY, *lines)
                output = self.configure(code=code)
                self.assertIn(words, output) if words else self.assertNotIn("Warning", output)

    def test_a_policy_that_reaches_no_target_is_fatal_under_strict(self):
        own = "set(CMAKE_CUDA_ARCHITECTURES 80 90)"
        self.project(*START, own, LIBRARY)
        output = self.configure("-DARCHPOLICY_STRICT=ON", code=1)
        self.assertIn("could not apply the policy portable", output)
        self.project(*START, "add_library(first kernel.cu)", own, LIBRARY)
        self.assertRegex(self.configure(), r"POLICY\), but not for every target.*overrides the")
        self.project(
            *START, LIBRARY, "set_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES 80 90)"
        )
        self.assertIn("POLICY), but no target is built for it", self.configure())

    def test_one_source_is_named_and_many_do_not_fill_the_screen(self):
        for number in range(8):
            self.write(f"source/{number}.cu", "")
        lines = [
            f"target_sources(kernels PRIVATE {number}.cu)\n"
            f'set_property(SOURCE {number}.cu PROPERTY COMPILE_FLAGS "{HOPPER} -DN={number}")'
            for number in range(8)
        ]
        self.project(*START, LIBRARY, *lines)
        output = self.configure()
        self.assertIn("0.cu in the target kernels", output)
        self.assertEqual(output.count("Warning"), 1)

        numbers = "75 86 87 89 90a 75,compute_75 86,compute_86 89,compute_89".split()
        lines = [
            line.replace(HOPPER, f"-gencode=arch=compute_{code.split(',')[0]},code=[sm_{code}]")
            for line, code in zip(lines, numbers)
        ]
        self.project(*START, LIBRARY, *lines)
        output = self.configure()
        self.assertEqual(output.count("[extra-image]"), 5)
        self.assertIn("3 more", output)
        self.assertEqual(self.configure("--log-level=VERBOSE").count("[extra-image]"), 8)


class FindCuda(ProjectCase):
    def test(self):
        find = [MODULE, "project(app CXX)", "find_package(CUDA REQUIRED)"]
        select = "archpolicy_select(GPUS a100 h100 {})".format
        library = "cuda_add_library(kernels SHARED kernel.cu {})".format
        toolkit = f"-DCUDA_TOOLKIT_ROOT_DIR={self.nvcc.resolve().parent.parent}"

        self.project(*find, select(""), "set(CUDA_NVCC_FLAGS -arch=sm_80)", library(""))
        self.assertIn("could not apply the policy portable: FindCUDA", self.configure(toolkit))
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)

        self.project(*find, select(""), library(f"OPTIONS {TAIL}"))
        self.assertIn("specific-ptx-tail", self.configure("-DARCHPOLICY_STRICT=", code=1))

        self.write("source/host.cpp", "")
        self.project(*find, select("STRICT"), "add_library(host host.cpp)")
        self.assertIn("CUDA was not enabled", self.configure())

        fed = select("STRICT OUTPUT flags FORMAT nvcc")
        self.project(*find, fed, "list(APPEND CUDA_NVCC_FLAGS ${flags})", library(""))
        self.assertNotIn("Warning", self.configure("-Wno-dev"))
        self.build()
        self.assertEqual(self.images_in("libkernels.so"), ["compute_90", "sm_80", "sm_90"])
