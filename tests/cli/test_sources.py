"""--sources: reading guards, judging a list by them, and choosing a list for them."""

import itertools
import os
import random
import re

from support import EMULATOR, TOOL, Case, program, rules, run

X86 = ["--cuda=13.0", "--platform=x86_64"]
ADA = "#if __CUDA_ARCH__ >= 890\nint ada;\n#endif\n"

NUMBERS = """\
#define ADA 890
#define HOPPER (ADA + 10)
#define MAKE(major, minor) ((major) * 100 + (minor) * 10)
#ifdef __CUDA_ARCH__
#define OWN __CUDA_ARCH__
#else
#define OWN 0
#endif
#define MAJOR (OWN / 100)
#define AT_LEAST(n) (OWN >= (n))
#define IS_ADA AT_LEAST(ADA)
"""
# Each is one place in a kernel. MARK stands for code that shows in the PTX.
FORMS = [
    *(
        f"#if {condition}\nMARK\n#endif"
        for condition in [
            "__CUDA_ARCH__ >= 890",
            "__CUDA_ARCH__ > 860",
            "__CUDA_ARCH__ < 860",
            "__CUDA_ARCH__ <= 860",
            "__CUDA_ARCH__ == 1030",
            "__CUDA_ARCH__ != 860",
            "870 <= __CUDA_ARCH__",
            "__CUDA_ARCH__ >= 0x37AUL",
            "__CUDA_ARCH__ >= 1300",
            "defined(__CUDA_ARCH__) && !(__CUDA_ARCH__ < ADA) && __CUDA_ARCH__ < HOPPER",
            "!defined __CUDA_ARCH__ or __CUDA_ARCH__ == MAKE(12, 0)",
            "__CUDA_ARCH__ /* >= 800 */ >= \\\n  890 // || 1",
            "__CUDA_ARCH__ % 100 == 0",
            "(__CUDA_ARCH__ > 900 ? __CUDA_ARCH__ - 200 : __CUDA_ARCH__) == 800",
            "OWN >= 860",
            "MAJOR == 8",
            "AT_LEAST(1030)",
            "IS_ADA",
            "defined(__CUDA_ARCH_FEAT_SM90_ALL)",
            "__CUDA_ARCH_HAS_FEATURE__(SM103_ALL)",
            "__CUDA_ARCH_SPECIFIC__ == 1200",
            "__CUDA_ARCH_FAMILY_SPECIFIC__ >= 1000",
            "0 && __CUDA_ARCH__ >= 890",
        ]
    ),
    "  #  ifdef __CUDA_ARCH_FAMILY_SPECIFIC__\nMARK\n#endif",
    "/* why */ #if __CUDA_ARCH__ >= 890\nMARK\n#endif",
    "#if __CUDA_ARCH__ >= 800\n#elif __CUDA_ARCH__ == 860\nMARK\n#endif",
    "#if __CUDA_ARCH__ >= 900\n#if __CUDA_ARCH__ != 890\nMARK\n#endif\n#endif",
    "#if 0\nit's off\n#if __CUDA_ARCH__ >= 890\nMARK\n#endif\n#endif",
    "#ifndef __CUDA_ARCH__\n#else\n#if __CUDA_ARCH__ >= 890\nMARK\n#endif\n#endif",
    "/*\n#if __CUDA_ARCH__ >= 890\nMARK\n#endif\n*/",
    "// goes on \\\n#if __CUDA_ARCH__ >= 890",
    '(void)R"x(\n#if __CUDA_ARCH__ >= 890\n)"\n)x";',
    '(void)"/*"; (void)\'"\'; (void)1\'000;\n#if __CUDA_ARCH__ >= 890\nMARK\n#endif\n(void)"*/";',
    '(void)"__CUDA_ARCH__ >= 890"; // __CUDA_ARCH__ >= 860',
    "if (OWN >= ADA) { MARK }",
    "if constexpr ((OWN) / 10 == 86 && true) { MARK }",
    "if (AT_LEAST(\n890)) { MARK }",
    "#ifdef __CUDA_ARCH__\nif (850 < __CUDA_ARCH__ ? 1 : 0) { MARK }\n#endif",
    "#define STEP do { if (OWN == 890) { MARK } } while (0)\nSTEP;",
    "NV_IF_TARGET(NV_PROVIDES_SM_89, (MARK))",
    "NV_IF_TARGET(NV_IS_EXACTLY_SM_86, (MARK))",
    "NV_IF_TARGET(NV_HAS_FEATURE_SM_90a, (MARK))",
]


class GuardsAgainstNvcc(Case):
    def test_a_guard_is_missed_exactly_where_nvcc_builds_other_code(self):
        nvcc = program("nvcc")
        if "103a" not in self.report("probe", "--nvcc", nvcc)["targets"]:
            self.skipTest("needs CUDA 12.9 or later")
        self.write("numbers.h", NUMBERS)
        text = '#include <nv/target>\n#include "numbers.h"\n__global__ void kernel() {\n'
        form_at = {}
        for index, form in enumerate(FORMS):
            first = text.count("\n") + 1
            text += form.replace("MARK", f'asm volatile("// mark {index}");') + "\n"
            form_at.update(dict.fromkeys(range(first, text.count("\n") + 1), form))
        self.write("k.cu", text + "}\n")
        marks = {}
        for target in ("80", "86", "89", "90", "90a", "100", "100f", "103", "103f", "103a"):
            flag = f"-gencode=arch=compute_{target},code=compute_{target}"
            run(nvcc, "-std=c++17", "-ptx", flag, "k.cu", cwd=self.folder)
            found = re.findall(r"// mark (\d+)", (self.folder / "k.ptx").read_text())
            marks[target] = {FORMS[int(index)] for index in found}
        # The image, the GPU, its number as that kind of target, and its best target.
        for image, gpu, own, best in [
            ("80", "8.0", "80", "80"),
            ("80", "8.6", "86", "86"),
            ("80", "8.9", "89", "89"),
            ("86", "8.9", "89", "89"),
            ("89", "9.0", "90", "90a"),
            ("90", "9.0", "90", "90a"),
            ("90a", "9.0", "90a", "90a"),
            ("100", "10.3", "103", "103a"),
            ("100f", "10.3", "103f", "103a"),
        ]:
            with self.subTest(image=image, gpu=gpu):
                options = ("--gpus", gpu, "--closed", "--nvcc", nvcc, "--sources=k.cu")
                sources = self.report("check", image, *options)["sources"]
                missed = {form_at[g["line"]] for g in sources["guards"] if g["missed_by"]}
                self.assertEqual(missed, marks[image] ^ marks[own] | marks[own] ^ marks[best])
                self.assertEqual(sources["unread"], [])


class Findings(Case):
    def check(self, text, *options, listed="80-real;90", **more):
        self.write("k.cu", text)
        return self.report("check", listed, "--sources=k.cu", *X86, *options, **more)

    def test_it_names_the_gpu_the_image_and_the_place(self):
        (finding,) = self.check("\n" + ADA)["findings"]
        self.assertRegex(finding["message"], r"^RTX 4090 \(8.9\) runs sm_80.*__CUDA_ARCH__ >= 890")
        self.assertEqual(
            [finding[key] for key in ("rule", "severity", "path", "line", "gpus", "fix")],
            ["missed-code-path", "warning", "k.cu", 2, ["8.9"], "80-real;89-real;90"],
        )
        self.assertEqual(self.check(ADA, listed=finding["fix"])["findings"], [])
        self.check(ADA, "--strict", code=1)
        self.check(ADA, "--strict", "--allow=missed-code-path")

    def test_many_guards_are_one_finding(self):
        (finding,) = self.check(ADA * 500)["findings"]
        self.assertIn("k.cu:4 and 498 more guards", finding["message"])

    def test_what_the_build_may_define_is_not_guessed(self):
        default = "#ifndef FAST\n#define FAST 0\n#endif\n#if FAST && __CUDA_ARCH__ >= 890\n#endif\n"
        for text in [
            default,
            "#if defined(HIP) || __CUDA_ARCH__ >= 890\n#endif\n",
            "#if __has_include(<a/b.h>) && __CUDA_ARCH__ >= 890\n#endif\n",
            "#if A\n#define C 800\n#else\n#define C 890\n#endif\n#if __CUDA_ARCH__ >= C\n#endif\n",
            "#define __CUDA_ARCH__ 1300\n" + ADA,
            "#define LIMIT __launch_bounds__(__CUDA_ARCH__ >= 890 ? 256 : 160)\nvoid LIMIT k();\n",
            "#pragma unroll (__CUDA_ARCH__ >= 890 ? 4 : 2)\n",
            "\ufeff" + ADA.replace("\n", "\r\n"),
        ]:
            with self.subTest(text):
                self.assertEqual(rules(self.check(text)), ["missed-code-path"])
        self.assertEqual(rules(self.check(default, "--define=FAST=0")), [])

    def test_a_guard_that_cannot_be_read_is_noted(self):
        unknown = "#if __CUDA_ARCH__ >= FLOOR\n#endif\n"
        for text, why in {
            unknown: "FLOOR is not known",
            "#if OTHER(__CUDA_ARCH__)\n#endif\n": "OTHER is not known",
            "#if __CUDA_ARCH__ >= \n#endif\n": "not a plain comparison",
            "constexpr int arch = __CUDA_ARCH__;\n": "used as a number",
            "Tile<__CUDA_ARCH__> tile;\n": "",
            "#define HAS(n) NV_PROVIDES_SM_##n\n": "",
            "#define A B\n#define B(n) (__CUDA_ARCH__ > n)\n#if A(860)\n#endif\n": "expanded",
            "#if 0\n" + ADA: "no #endif",
            "#if " + "(" * 500 + "__CUDA_ARCH__ > 860" + ")" * 500 + "\n#endif\n": "",
        }.items():
            with self.subTest(text[:60]):
                (finding,) = self.check(text, "--strict")["findings"]
                self.assertEqual((finding["rule"], finding["severity"]), ("unread-guard", "note"))
                self.assertIn(why, finding["message"])
        self.assertEqual(rules(self.check(unknown, "--define=FLOOR=890")), ["missed-code-path"])
        report = self.check(unknown * 40)
        self.assertEqual((len(report["findings"]), len(report["sources"]["unread"])), (3, 40))

    def test_a_cubin_built_from_lower_ptx_has_the_lower_code(self):
        flags = "-gencode arch=compute_80,code=sm_89"
        options = ("--gpus=l4", "--closed")
        (finding,) = self.check(ADA, *options, listed=flags)["findings"]
        self.assertIn("sm_89 built from compute_80", finding["message"])
        self.assertEqual(finding["fix"], "-gencode=arch=compute_89,code=sm_89")
        report = self.check(ADA, *options, f"--flags={flags}", listed="OFF")
        self.assertEqual(rules(report), ["missed-code-path"])
        report = self.check(ADA, *options, listed="-gencode arch=compute_80,code=lto_80")
        self.assertIn("missed-code-path", rules(report))

    def test_code_for_a_or_f_is_pointed_to_add_sources(self):
        for condition, gpu, target in [
            ("defined(__CUDA_ARCH_FEAT_SM90_ALL)", "h100", "90a"),
            ("__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000", "b200", "100f"),
            ("__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000", "b300", "100f"),
        ]:
            text = f"#if {condition}\n#endif\n"
            (finding,) = self.check(text, "--gpus", gpu, listed="90;100")["findings"]
            self.assertRegex(finding["advice"], f"needs {target}: .*archpolicy_add_sources")
            cured = self.check(text, "--gpus", gpu, "--closed", listed=target)
            self.assertEqual(cured["findings"], [])

    def test_a_target_that_the_toolkit_lacks_is_not_advised(self):
        text = "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n#endif\n"
        (finding,) = self.check(text, "--cuda=11.8")["findings"]
        self.assertIn("90a, which needs CUDA 12.0 or later", finding["advice"])

    def test_which_gpus_are_judged(self):
        hopper = "#if __CUDA_ARCH__ >= 900\n#endif\n"
        self.assertIn("9.0", self.check(hopper, listed="80")["findings"][0]["gpus"])
        self.assertEqual(rules(self.check(ADA, "--builder", listed="86")), [])
        report = self.check(hopper, "--cuda=11.7", "--gpus=h100", listed="80")
        self.assertIn("CUDA 11.8 or later", report["findings"][-1]["advice"])
        thor = "#if __CUDA_ARCH__ == 1010\n#endif\n"
        report = self.check(thor, "--cuda=12.9", "--gpus=thor", listed="90")
        self.assertEqual(report["findings"][-1]["fix"], "90;101-real")


class Files(Case):
    def check(self, *options, **more):
        return self.report("check", "80-real;90", *X86, *options, **more)

    def test_includes_are_followed(self):
        self.write("src/k.cu", '#include "sub/a.cuh"\n#include <vector>\n#include <lib/b.h>\n')
        self.write("src/sub/a.cuh", '#include "../k.cu"\n#define ADA 890\n')
        self.write("src/unused.cuh", "#if __CUDA_ARCH__ == 860\n#endif\n")
        self.write("include/lib/b.h", "#if __CUDA_ARCH__ >= ADA\n#endif\n")
        for minimal in (False, True):
            report = self.check("--sources=src/k.cu", "--include-dir=include", minimal=minimal)
            self.assertEqual(
                report["sources"]["files"], ["src/k.cu", "src/sub/a.cuh", "include/lib/b.h"]
            )
            self.assertEqual([f["gpus"] for f in report["findings"]], [["8.9"]])
        (note,) = self.check("--sources=src/k.cu", "--strict")["findings"]
        self.assertEqual((note["rule"], note["severity"], note["line"]), ("unread-file", "note", 3))
        self.assertIn("lib/b.h", note["message"])
        self.assertEqual(rules(self.check("--sources=.")), ["missed-code-path"])

    def test_many_paths_and_each_file_once(self):
        names = [f"s/{index}.cu" for index in range(2000)]
        for name in names:
            self.write(name, '#include "../common.h"\n')
        self.write("common.h", ADA)
        self.write("paths.txt", "\r\n".join(names))
        sources = self.check("--sources-from=paths.txt", "--sources=./s/")["sources"]
        self.assertEqual((len(sources["files"]), len(sources["guards"])), (2001, 1))

    def test_links(self):
        self.need_posix("links")
        self.write("other/k.cu", ADA)
        (self.folder / "src").mkdir()
        os.symlink("../other", self.folder / "src/linked")
        os.symlink(".", self.folder / "src/loop")
        self.assertEqual(self.check("--sources=src")["sources"]["files"], ["src/linked/k.cu"])
        os.symlink("nowhere", self.folder / "src/gone.cu")
        self.assertIn("unread-file", rules(self.check("--sources=src", code=2), "error"))

    def test_a_file_that_cannot_be_read_ends_with_2_after_the_report(self):
        self.write("src/good.cu", ADA)
        self.write("src/wide.cu", ADA.encode("utf-16"))
        report = self.check("--sources=src", code=2)
        self.assertEqual(rules(report), ["missed-code-path", "unread-file"])
        self.assertEqual(self.tool("suggest", *X86, "--sources=src", code=2).stdout, "")
        self.check("--sources=src", "--allow=unread-file", code=2)

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        text = "// a\n#define NEW \\\n  (__CUDA_ARCH__ >= 890)\n#if NEW\n#endif\n"
        self.write("k.cu", text.encode())
        expected = self.check("--sources=k.cu")["findings"]
        self.assertEqual([(f["rule"], f["line"]) for f in expected], [("missed-code-path", 4)])
        for end in ("\r", "\r\n"):
            self.write("k.cu", text.replace("\n", end).encode())
            self.assertEqual(self.check("--sources=k.cu")["findings"], expected)
        self.write("k.cu", ADA.encode("utf-8-sig"))
        self.assertEqual(rules(self.check("--sources=k.cu")), ["missed-code-path"])

    def test_a_header_that_cannot_be_reached_is_not_taken_for_absent(self):
        self.need_posix("permissions")
        self.write("sub/k.cuh", ADA)
        self.write("k.cu", '#include "sub/k.cuh"\n')
        self.write("system.cu", "#include <vector>\n#include <map>\n")
        (self.folder / "src").mkdir()
        self.write("src/k.cu", "")
        os.symlink("../sub/more", self.folder / "src/more")
        (self.folder / "sub").chmod(0)
        self.addCleanup((self.folder / "sub").chmod, 0o755)
        plain_user = []
        if os.geteuid() == 0:
            plain_user = [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"]
        for options, words in {
            "--sources=k.cu": "sub/k.cuh: Permission denied",
            "--sources=sub/k.cuh": "sub/k.cuh: Permission denied",
            "--sources=system.cu --include-dir=sub": "sub/vector: Permission denied",
            "--sources=src": "src/more: cannot tell",
        }.items():
            command = [*plain_user, *EMULATOR, TOOL, "check", "90", *options.split()]
            result = run(*command, cwd=self.folder, code=2)
            self.assertIn(words, result.stdout)
            self.assertEqual(result.stdout.count("[unread-file]"), 1)

    def test_only_whole_names_are_taken_for_the_toolkits(self):
        for name, is_noted in {
            "cuda_runtime.h": False,
            "cub/cub.cuh": False,
            "cuda/std/array": False,
            "cuda_runtime_helpers.h": True,
            "cuda/kernels.cuh": True,
        }.items():
            self.write("k.cu", f'#include "{name}"\n')
            self.assertEqual(rules(self.check("--sources=k.cu")), ["unread-file"] * is_noted)

    def test_mistakes(self):
        self.write("docs/notes.txt", "")
        for option, words in {
            "--sources=missing": "missing: no such",
            "--sources=docs": "has no CUDA or C++ source",
            "--sources-from=docs/notes.txt": "names no source",
            "--include-dir=docs": "are for --sources",
        }.items():
            self.assertIn(words, self.check(option, code=2)["error"])

    def test_hostile_macros_end(self):
        doubling = "".join(f"#define M{n + 1} (M{n} + M{n})\n" for n in range(60))
        ways = "".join(f"#define W {n}\n" for n in range(20000))
        for text in (
            "#define M0 __CUDA_ARCH__\n" + doubling + "#if M60 > 1\n#endif\n",
            ways + "#if __CUDA_ARCH__ > W + 5000\n#endif\n",
            "#define X " + "{(__CUDA_ARCH__" * 50000 + "\n",
            "#define A (A + __CUDA_ARCH__)\n#if A > 1\n#endif\n",
        ):
            self.write("k.cu", text)
            self.assertIn("unread-guard", rules(self.check("--sources=k.cu", timeout=60)))


class Suggest(Case):
    def test_it_adds_what_the_guards_need_and_says_why(self):
        self.write("k.cu", ADA)
        result = self.tool("suggest", *X86, "--sources=k.cu")
        self.assertEqual(
            result.stdout, "75-real;80-real;89-real;90-real;100-real;120-real;120-virtual\n"
        )
        self.assertRegex(result.stderr, r"^archpolicy: sm_89 is added for RTX 4090.*k.cu:1\n$")
        options = ("--sources=k.cu", "--gpus=a100,l4", "--closed")
        self.assertEqual(self.tool("suggest", *X86, *options, "--format=torch").stdout, "8.0;8.9\n")
        matrix = self.tool("suggest", "--matrix", "--cuda=12.4,13.0", *options).stdout
        self.assertEqual(matrix.count("80-real;89-real"), 2)

    def test_a_family_cubin_is_followed_by_a_family_cubin(self):
        self.write("k.cu", "#if __CUDA_ARCH__ >= 1030\n#endif\n")
        options = ("--sources=k.cu", "--gpus=b200,b300", "--requires=tcgen05")
        self.assertEqual(self.tool("suggest", *X86, *options).stdout, "100f-real;103f-real\n")

    def test_the_cubins_are_the_fewest_that_will_do(self):
        numbers = [75, 80, 86, 89, 90, 100, 103, 120, 121]
        seeded = random.Random(11)
        for _ in range(40):
            tests = [
                f"{seeded.choice(['>=', '<', '==', '!=', '>'])} {seeded.randrange(75, 123)}0"
                if seeded.random() < 0.5
                else f"== {seeded.choice(numbers)}0"
                for _ in range(seeded.randrange(1, 4))
            ]
            fleet = seeded.sample(numbers, seeded.randrange(1, 8))
            sides = {n: [eval(f"{n}0 {test}") for test in tests] for n in numbers}

            def will_do(cubins, fleet=fleet, sides=sides):
                runs = {
                    gpu: max((c for c in cubins if c // 10 == gpu // 10 and c <= gpu), default=0)
                    for gpu in fleet
                }
                return all(sides.get(cubin) == sides[gpu] for gpu, cubin in runs.items())

            self.write("k.cu", "".join(f"#if __CUDA_ARCH__ {test}\n#endif\n" for test in tests))
            gpus = ",".join(map(str, fleet))
            report = self.report("suggest", *X86, "--sources=k.cu", "--closed", "--gpus", gpus)
            chosen = [int(image[3:]) for image in report["images"]]
            with self.subTest(tests=tests, fleet=fleet):
                self.assertTrue(will_do(chosen))
                self.assertFalse(
                    any(map(will_do, itertools.combinations(numbers, len(chosen) - 1)))
                )
                self.assertEqual(report["findings"], [])
