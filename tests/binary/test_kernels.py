"""inspect --kernels, --kernel and diff --kernels, on what real compilers make."""

from inspection import InspectCase, gencode, messages
from stub_sources import StubCase
from support import WINDOWS, program, rules, run
from synthetic import container, entry, library, ptx

HOPPER_GEMM = r"""
#include <cstdio>
namespace demo {
template <int N> __global__ void hopper_gemm(float *x) {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
  asm volatile("wgmma.fence.sync.aligned;");
  x[threadIdx.x] *= N;
#else
  printf("needs an architecture-specific target\n");
#endif
}
}
namespace { __global__ void hidden(float *x) {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
  *x = 1;
#endif
} }
__global__ void EmptyKernel() {}
template <bool B> __global__ void maybe(float *x) { if (B) *x = 1; }
template __global__ void maybe<true>(float *);
template __global__ void maybe<false>(float *);
void run(float *x) { demo::hopper_gemm<2><<<1, 128>>>(x); hidden<<<1, 1>>>(x); }
"""
ATTENTION = r"""
#include <cstdio>
__global__ void attend_volta(float *x) { x[threadIdx.x] *= 2.f; }
__global__ void attend_ampere(float *x) {
#if __CUDA_ARCH__ >= 800
  x[threadIdx.x] = __expf(x[threadIdx.x]);
#else
  printf("compiled out\n");
  __trap();
#endif
}
"""


class Cuda12(StubCase):
    def test_12_4(self):
        self.check_toolkit("12.4", ["52", "70", "89", "90a"])

    def test_12_8(self):
        self.check_toolkit("12.8", ["61", "80", "100a"])

    def test_12_9(self):
        self.check_toolkit("12.9", ["60", "86", "120f"])


class Cuda13(StubCase):
    def test_13_0(self):
        self.check_toolkit("13.0", ["75", "90", "103a", "120"])

    def test_13_5(self):
        self.check_toolkit("13.5", ["80", "100", "107"])


class Findings(InspectCase):
    def gemm(self, *images, folder="."):
        output = "-".join(images) + ".o"
        name = f"{folder}/gemm.cu"
        return self.compile(HOPPER_GEMM, "-c", *gencode(*images), name=name, output=output)

    def stubs(self, name, gpu, **options):
        report = self.inspect(name, "--kernels", "--gpus", gpu, code=None, **options)
        found = [f for f in report["findings"] if f["rule"] == "stub-kernel" and "guess" not in f]
        self.assertEqual(report["gpus"][0]["suspect_stubs"] > 0, bool(found))
        text = " ".join(f"{f['message']}; {f.get('advice')}" for f in found)
        return report["files"][0]["gpus"][0]["stubs"], text

    def test_a_plain_target_where_the_source_needs_a(self):
        self.need_full_build()
        plain, good = self.gemm("sm_90", "compute_90"), self.gemm("sm_90a", "compute_90")
        for minimal in (False, True):
            count, text = self.stubs(plain, "h100", minimal=minimal)
            self.assertEqual(count, 4)
            self.assertRegex(text, "demo::hopper_gemm of gemm.cu only prints.* for sm_90a")
            self.assertNotRegex(text, "EmptyKernel|maybe")
        self.assertEqual(self.stubs(good, "h100"), (2, ""))
        self.assertRegex(self.stubs(good, "b200")[1], "runs compute_90, .* real in sm_90a.*sm_100a")
        unread = self.inspect(good, "--kernels", "--gpus=h100", "--strict", minimal=True)
        self.assertEqual(rules(unread, "note"), ["unread-file"])
        self.assertEqual(rules(self.inspect(plain, "--gpus", "h100")), [])

    def test_a_name_lowers_a_stub_by_whole_words_and_hides_none(self):
        meant = ["nop_kernel", "WarmUp", "launchDummy", "attend_sm50"]
        others = ["binop_kernel", "nonempty", "denoop", "attend_sm90", "sm50_like", "prism50"]
        for name in meant + others:
            with self.subTest(name):
                code = library(container(entry("compute_90", name=name)))
                report = self.inspect(code, "--kernels", "--gpus=h100", "--allow=jit-only")
                (stub,) = report["findings"]
                self.assertIn(name, stub["message"])
                self.assertEqual(stub["severity"], "note" if name in meant else "warning")
                self.assertEqual("--allow stub-kernel" in stub["message"], name in meant)

    def test_what_is_real_beside_a_stub_decides_whether_it_is_a_warning(self):
        def cubin(*stubs, real=None):
            text = "".join(f".entry {name}() {{ ret; }}\n" for name in stubs)
            text += f".entry {real}() {{ bar.sync 0; }}\n" * bool(real)
            return container(entry("compute_90", text=ptx("90", "empty") + text.encode()))

        hopper, ampere = "_Z4gemmI4Sm90Li64EEvPf", "_Z4gemmI4Sm80Li64EEvPf"
        for fatbins, severity in [
            ([cubin(hopper, real=ampere)], "warning"),
            ([cubin(hopper), cubin(real="_Z4gemmI4Sm90Li128EEvPd")], "note"),
            ([cubin("unused", real=ampere)], "note"),
            ([cubin("unused"), cubin(real=ampere)], "warning"),
            ([cubin(hopper), cubin(ampere), cubin("third")], "warning"),
        ]:
            arguments = [library(*fatbins), "--kernels", "--gpus=h100", "--allow=jit-only"]
            (stub,) = self.inspect(*arguments)["findings"]
            self.assertEqual(stub["severity"], severity, stub["message"])
            row = self.tool("inspect", "input", *arguments[1:]).stdout
            self.assertEqual("no suspect stub" in row, severity == "note")

    def test_a_stub_on_purpose_is_only_counted(self):
        self.assertEqual(self.stubs(self.gemm("sm_80", "sm_90a", "sm_100"), "a100,b200"), (4, ""))

    def test_a_stub_through_jit(self):
        self.need_full_build()
        name = self.compile(ATTENTION, "-c", *gencode("sm_70", "compute_70"), cuda="12.9")
        text = self.stubs(name, "a100")[1]
        self.assertRegex(text, "compute_70, where attend_ampere .* only prints and traps.*sm_80")
        self.assertNotIn("attend_volta", text)

    def test_a_name_as_any_tool_prints_it(self):
        self.need_full_build()
        name = self.gemm("sm_90a", "compute_90")
        mangled, plain = "_ZN4demo11hopper_gemmILi2EEEvPf", "void demo::hopper_gemm<2>(float*)"
        for pattern in (
            "hopper_gemm",
            mangled,
            plain,
            "void demo::hopper_gemm<(int)2>(float *)",
            "demo*hop" if WINDOWS else "demo::hop*<2>",
        ):
            with self.subTest(pattern):
                report = self.inspect(name, "--kernel", pattern, "--gpus=a100,h100,b200", code=1)
                (kernel,) = report["files"][0]["kernels"]
                self.assertEqual(kernel["name"], mangled if WINDOWS else plain)
                self.assertEqual(kernel["source"], "gemm.cu")
                self.assertEqual(
                    [(gpu["state"], gpu.get("image")) for gpu in kernel["gpus"]],
                    [("absent", None), ("real", "sm_90a"), ("stub", "compute_90")],
                )
        text = self.tool("inspect", name, "--kernel", "hopper_gemm", "--gpus=b200").stdout
        self.assertRegex(text, r"B200 \(10.0\) +stub +compute_90, where it only prints")
        self.assert_refused(name, "no kernel", "--kernel", "softmax")

    def test_a_device_link_has_each_kernel_once(self):
        self.need_full_build()
        flags = ["-rdc=true", "-shared", "-Xcompiler=-fPIC", *gencode("sm_75", "compute_75")]
        name = self.compile(ATTENTION, *flags, output="libk.so")
        report = self.inspect(name, "--kernel", "attend_ampere", "--gpus=t4,a100")
        (kernel,) = report["files"][0]["kernels"]
        self.assertEqual([gpu["image"] for gpu in kernel["gpus"]], ["sm_75", "compute_75"])
        self.assertEqual([gpu["stubs"] for gpu in report["gpus"]], [1, 1])

    def test_diff(self):
        self.need_full_build()
        good = self.gemm("sm_90a", "compute_90")
        plain = self.gemm("sm_90", "compute_90", folder="elsewhere")
        saved = self.write("saved", self.tool("inspect", good, "--kernels", "--json").stdout)
        for old in (good, saved):
            report = self.report("diff", old, plain, "--kernels", "--gpus", "h100,b200", code=1)
            self.assertEqual(rules(report), ["lost-kernel"])
            self.assertRegex(
                messages(report, "lost-kernel"), r"^H100 .* 2 real .*hopper_gemm.*hidden"
            )
            self.assertEqual([gpu["change"] for gpu in report["gpus"]], ["loss", "same"])
            self.report("diff", old, good, "--kernels", "--strict")
            self.assertEqual(rules(self.report("diff", old, plain)), ["lost-features"])
        self.report("diff", plain, good, "--kernels", "--strict")
        self.assertEqual(rules(self.report("diff", "90a-real;90-virtual", "90")), ["lost-features"])
        without = self.write("without", self.tool("inspect", good, "--json").stdout)
        for old in (without, "90a"):
            self.assertIn(
                "--kernels", self.report("diff", old, plain, "--kernels", code=2)["error"]
            )

    def test_a_damaged_image_is_exit_2(self):
        self.need_full_build()
        self.compile(ATTENTION, "-fatbin", "--compress-mode=size", "-arch=sm_80", output="k.fatbin")
        data = bytearray((self.folder / "k.fatbin").read_bytes())
        start = data.index(b"\x28\xb5\x2f\xfd") + 20
        data[start : start + 200] = bytes(200)
        self.assert_refused(bytes(data), "damaged", "--kernels")
        run(program("nvcc"), "-ptx", "k.cu", cwd=self.folder)
        cut = (self.folder / "k.ptx").read_bytes()[:-40]
        data = library(container(entry("sm_80"), entry("compute_75", text=cut)))
        self.assert_refused(data, "damaged", "--kernels")
