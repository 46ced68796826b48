"""--sources on inline PTX: which targets an instruction compiles for, as nvcc confirms."""

import re

from feature_probe import INSTRUCTIONS
from support import Case, program, rules, run

X86 = ["--cuda=13.0", "--platform=x86_64"]
COPY = 'asm volatile("cp.async.wait_all;");'
FENCE = 'asm volatile("wgmma.fence.sync.aligned;");'
REGISTERS = "{ .reg .f32 f<4>; .reg .b32 r<8>; "
FP4 = f'asm volatile("{REGISTERS}{INSTRUCTIONS["block-scaled-mma"]}; }}");'


def kernel(body, before=""):
    return f"{before}\n__global__ void k() {{\n{body}\n}}\n"


def under(condition, body):
    return f"#if {condition}\n{body}\n#endif"


HAS_COPY = under("__CUDA_ARCH__ >= 800", "#define HAS 1\n#else\n#define HAS 0")
# Each source, and whether it compiles for 75, 80, 90 and 90a.
SOURCES = {
    kernel(COPY): "-+++",
    kernel(under("__CUDA_ARCH__ >= 800", COPY)): "++++",
    kernel(under("__CUDA_ARCH__ >= 900", FENCE)): "++-+",
    kernel(under("defined(__CUDA_ARCH_FEAT_SM90_ALL)", FENCE)): "++++",
    kernel(
        under("__CUDA_ARCH__ < 800", f"#elif __CUDA_ARCH__ == 800\n{COPY}\n#else\n{FENCE}")
    ): "++-+",
    kernel(under("HAS", COPY), HAS_COPY): "++++",
    kernel(under("!HAS", COPY), HAS_COPY): "-+++",
    kernel(under("defined(B)", FENCE), HAS_COPY + "\n" + under("HAS", "#define B")): "+--+",
    kernel(under("!defined(OLD)", COPY), under("__CUDA_ARCH__ < 800", "#define OLD")): "++++",
    kernel('__asm__ __volatile__("{\\n\\t" // why\n"cp."\n"async.wait_all;\\n}" :::);'): "-+++",
    kernel('asm(R"x(cp.async.wait_all;\n)x");'): "-+++",
    kernel('asm(\n#if __CUDA_ARCH__ >= 800\n"cp.async.wait_all;"\n#else\n""\n#endif\n);'): "++++",
    kernel(f'// {COPY}\nasm("// cp.async.wait_all;");\n' + under("0", COPY)): "++++",
    kernel("", f'const char *text = R"(\n__global__ void j() {{ {COPY} }})";'): "++++",
}


class AgainstNvcc(Case):
    def test_an_error_is_exactly_what_does_not_compile(self):
        targets = ["75", "80", "90", "90a"]
        for source, expected in SOURCES.items():
            self.write("k.cu", source)
            for target, sign in zip(targets, expected):
                with self.subTest(source, target=target):
                    arguments = [f"{target}-real", "--closed", "--sources=k.cu", *X86]
                    report = self.report("check", *arguments, code=None)
                    found = {f["severity"] for f in report["findings"] if "compile" in f["message"]}
                    self.assertEqual(found, {"error"} if sign == "-" else set())
        # One compilation for each target: ptxas names the lines that it refuses.
        parts = [
            f"namespace n{i} {{\n{source}}}\n#undef HAS\n#undef B\n#undef OLD\n"
            for i, source in enumerate(SOURCES)
        ]
        self.write("all.cu", "".join(parts))
        for column, target in enumerate(targets):
            flags = [f"-gencode=arch=compute_{target},code=sm_{target}", "-cubin", "--keep"]
            errors = run(program("nvcc"), *flags, "all.cu", cwd=self.folder, code=None).stderr
            lines = (self.folder / "all.ptx").read_text().split("\n")
            refused = {
                int(re.findall(r"\.entry _ZN\dn(\d+)1kEv", "\n".join(lines[: int(line)]))[-1])
                for line in re.findall(r"line (\d+); error", errors)
            }
            signs = [expected[column] for expected in SOURCES.values()]
            self.assertEqual(refused, {i for i, sign in enumerate(signs) if sign == "-"}, target)

    def test_the_suggested_list_compiles(self):
        self.write("k.cu", kernel(under("__CUDA_ARCH__ >= 1200", FP4)))
        for options, expected in [
            (["--gpus=gb10", "--closed"], "121f-real"),
            (["--gpus=h100,rtx5090"], "90-real;90-virtual;120f-real"),
        ]:
            options += ["--cuda=13.0", "--sources=k.cu", "--strict"]
            result = self.tool("suggest", *options)
            self.assertEqual(result.stdout, expected + "\n")
            self.assertIn("mma with .block_scale at k.cu:4", result.stderr)
            flags = self.tool("suggest", *options, "--format=nvcc").stdout.split()
            run(program("nvcc"), "-fatbin", *flags, "k.cu", cwd=self.folder)


class Certainty(Case):
    def severities(self, source, path="src/k.cu", images="75-real;80"):
        self.write("src/k.cu", source)
        report = self.report("check", images, "--sources", path, *X86, code=None)
        return [(f["severity"], f["rule"]) for f in report["findings"] if "compile" in f["message"]]

    def test_what_may_be_left_out_is_a_warning(self):
        warning = [("warning", "required-feature")]
        for source in [
            "template <int N>" + kernel(COPY),
            kernel(under("defined(USE_COPY)", COPY)),
            kernel(f"if constexpr (false) {{ {COPY} }}"),
            kernel("f();", f"__device__ void f() {{ {COPY} }}"),
            kernel("WAIT", f"#define WAIT \\\n {COPY}"),
            kernel("") + under("__CUDA_ARCH__ < 900", f"__device__ void f() {{ {COPY} }}"),
        ]:
            self.assertEqual(self.severities(source), warning, source)
        self.assertEqual(self.severities(kernel(COPY), "src"), warning)

    def test_what_other_code_may_guard_is_a_note(self):
        for source in [
            kernel(under("__CUDA_ARCH__ >= 800", "f();"), f"__device__ void f() {{ {COPY} }}"),
            kernel(f"NV_IF_TARGET(NV_PROVIDES_SM_80, ({COPY}));"),
            kernel(f"if constexpr (__CUDA_ARCH__ >= 800) {{ {COPY} }}"),
        ]:
            self.assertEqual(self.severities(source), [("note", "unread-guard")], source)
            self.assertEqual(self.severities(source, images="80"), [])

    def test_a_folder_costs_no_gpu_its_cubin(self):
        for body in (FENCE, under("__CUDA_ARCH__ >= 900", FENCE)):
            self.write("src/k.cu", kernel(body))
            result = self.tool("suggest", *X86, "--sources=src")
            self.assertEqual(result.stdout, self.tool("suggest", *X86).stdout)
            self.assertIn("wgmma needs the target 90a", result.stderr)


class Fixes(Case):
    def test_a_fix_has_no_image_that_is_refused(self):
        for source, images, rule, fix in [
            (kernel(COPY), "75;86", "required-feature", "80-real;86"),
            (kernel(FENCE), "90a", "specific-ptx-tail", None),
            (
                kernel(under("__CUDA_ARCH__ >= 900", FENCE)),
                "80-real;90a",
                "specific-ptx-tail",
                "80-real;80-virtual;90a-real",
            ),
        ]:
            self.write("k.cu", source)
            report = self.report("check", images, "--sources=k.cu", *X86, code=1)
            self.assertEqual(rules(report, "error"), [rule])
            self.assertEqual(report["findings"][0].get("fix"), fix)
            if fix:
                self.report("check", fix, "--sources=k.cu", *X86)

    def test_a_named_gpu_that_lacks_the_instruction_is_an_error(self):
        self.write("k.cu", kernel(COPY))
        report = self.report("suggest", *X86, "--gpus=t4,a100", "--sources=k.cu", code=1)
        self.assertEqual(rules(report), ["required-feature"])

    def test_a_toolkit_that_is_too_old(self):
        self.write("k.cu", kernel(f'asm("{INSTRUCTIONS["fp8-mma"]};");'))
        result = self.tool("check", "89", "--cuda=12.2", "--sources=k.cu", code=1)
        self.assertIn("needs CUDA 12.4 or later", result.stdout)
