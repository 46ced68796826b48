"""Kernels that are not there, do not compile or cannot launch, in what real compilers make."""

import re

from inspection import InspectCase, gencode, messages
from support import program, provided, rules, run, statuses
from synthetic import fatbin, library, zip_of

FILL = "__global__ void fill(int *p) { *p = 3; }\nvoid run(int *p) { fill<<<1, 1>>>(p); }\n"
MAIN = """void run(int *);
__global__ void own(int *p) { *p = 1; }
int main() { run(0); own<<<1, 1>>>(0); }
"""
# It has 64 registers in sm_89 and 72 in sm_120, with CUDA 12.8.
HUNGRY = """
__global__ void BOUND step(const float *s, const float *y, float *o, int stride) {
  float a[28], b[28], q = o[threadIdx.x];
  for (int i = 0; i < 28; i++)
    a[i] = s[i * stride + threadIdx.x], b[i] = y[i * stride + threadIdx.x];
  for (int i = 27; i >= 0; i--) q -= __shfl_xor_sync(~0u, a[i] * q, 1) * b[i], __syncthreads();
  for (int i = 0; i < 28; i++) q += __shfl_xor_sync(~0u, b[i] * q, 2) * a[i], __syncthreads();
  o[threadIdx.x] = q;
}
""".replace("  for", "#pragma unroll\n  for")


class DeviceLinks(InspectCase):
    def separable(self, source, name, *images):
        flags = ["-dc", "-Xcompiler=-fPIC", *gencode(*images)]
        return self.compile(source, *flags, name=f"{name}.cu", output=f"{name}.o")

    def nvcc(self, *arguments):
        run(program("nvcc"), *arguments, cwd=self.folder)

    def test_an_object_that_the_link_dropped(self):
        linked = ["sm_75", "sm_80", "sm_86", "sm_90"]
        main = self.separable(MAIN, "main", *linked, "compute_90")
        self.nvcc(main, self.separable(FILL, "fill", "sm_86", "compute_86"), *gencode(*linked))
        for minimal in (False, True):
            for options in ([], ["--gpus=t4,a100,rtx3090,h100"]):
                report = self.inspect("a.out", *options, code=1, minimal=minimal)
                self.assertEqual(rules(report), ["uncovered-gpu"])
                self.assertRegex(
                    messages(report, "uncovered-gpu"), r"^T4 .* A100 .* link .*fill\.cu"
                )
        self.assertEqual(list(statuses(report).values()), ["partial", "partial", "cubin", "cubin"])
        self.need_full_build()
        report = self.inspect("a.out", "--kernel=fill", "--kernels", "--gpus=a100,h100", code=1)
        self.assertEqual(rules(report), ["uncovered-gpu"])
        (kernel,) = report["files"][0]["kernels"]
        self.assertEqual([gpu["state"] for gpu in kernel["gpus"]], ["absent", "real"])
        self.inspect("a.out", "--restricted=86")
        self.nvcc(main, self.separable(FILL, "fill", *linked, "compute_90"), *gencode(*linked))
        self.inspect("a.out", "--kernels", "--strict")

    def test_the_target_of_the_link_decides_and_not_the_gpu(self):
        objects = [self.separable(MAIN, "main", "sm_80"), self.separable(FILL, "fill", "sm_86")]
        self.nvcc(*objects, *gencode("sm_80"))
        self.assertEqual(self.verdicts("a.out", "rtx3090"), "partial")

    def test_a_dropped_object_in_other_kinds_of_file(self):
        fill = self.separable(FILL, "fill", "sm_80")
        self.nvcc("-dlink", fill, *gencode("sm_75", "sm_80"), "-o", "link.o")
        run("ar", "rc", "resolved.a", fill, "link.o", cwd=self.folder)
        # With lld's pointers and no symbols, the link cannot be told from the other fatbin.
        link, rdc = fatbin("sm_75 sm_80"), fatbin("sm_80")
        self.write("untraced.so", library(link, link, leftovers=[rdc], wrappers=False))
        for name in ("resolved.a", "untraced.so"):
            self.assertIn("link left out", messages(self.inspect(name, code=1), "uncovered-gpu"))
            self.inspect(name, "--gpus=a100", "--closed", "--strict")

    def test_inputs_that_were_pruned_after_the_link(self):
        link = fatbin("sm_80 sm_90", bulk=bytes(5000))
        data = library(link, leftovers=[fatbin("compute_90")], links=[0])
        self.inspect(data, "--gpus=a100,h100", "--strict")

    def test_a_missing_link(self):
        objects = [self.separable(FILL, "fill", "sm_80", "compute_80")]
        objects += [self.separable(MAIN, "main", "sm_80", "compute_80")]
        links = {"none.so": [], "part.so": objects[:1], "whole.so": objects}
        for name, taken in links.items():
            if taken:
                self.nvcc("-dlink", "-arch=sm_80", "-Xcompiler=-fPIC", *taken, "-o", "link.o")
            inputs = objects + ["link.o"] * bool(taken)
            run(program("c++"), "-shared", "-s", *inputs, "-o", name, cwd=self.folder)
            undefined = "RegisterLinkedBinary" in run("nm", "-Du", self.folder / name).stdout
            self.assertEqual(undefined, name != "whole.so")
            for minimal in (False, True):
                report = self.inspect(name, "--gpus=a100", code=int(undefined), minimal=minimal)
                self.assertEqual(rules(report), ["missing-link"] * undefined)
                self.assertEqual(statuses(report), {"8.0": "none" if undefined else "cubin"})
        self.inspect(objects[0], "--gpus=a100", "--strict")
        self.need_full_build()
        for name in ("none.so", "part.so"):
            wheel = zip_of({"k/lib.so": (self.folder / name).read_bytes()})
            self.assertEqual(rules(self.inspect(wheel, code=1)), ["missing-link"])
        saved = self.write("saved", self.tool("inspect", "none.so", "--json", code=1).stdout)
        self.assertEqual(rules(self.report("diff", "whole.so", saved, code=1)), ["lost-gpu"])

    def test_a_kernel_under_a_guard(self):
        source = (
            f"__global__ void all(int *p) {{ *p = 1; }}\n#if __CUDA_ARCH__ != 750\n{FILL}#endif\n"
        )
        name = self.compile(source, "-fatbin", *gencode("sm_75", "sm_80"))
        report = self.inspect(name, "--kernels", "--closed", "--gpus=t4,a100")
        self.assertEqual(rules(report, "warning"), ["absent-kernel"])
        self.assertRegex(messages(report, "absent-kernel"), "^T4 .* fill is absent; .* in sm_80")
        self.inspect(name, "--kernels", "--closed", "--gpus=a100", "--strict")


class BadPtx(InspectCase):
    def test_plain_ptx_beside_an_a_cubin(self):
        self.need_full_build()
        source = '__global__ void k(int *p) { asm volatile("wgmma.fence.sync.aligned;"); *p = 1; }'
        name = self.compile(source, "-c", *gencode("sm_90a", "compute_90"), cuda="12.4")
        for options in ([], ["--gpus=rtx5090"]):
            report = self.inspect(name, "--kernels", *options, code=1)
            self.assertEqual(rules(report), ["bad-ptx"])
            self.assertRegex(messages(report, "bad-ptx"), r"RTX 5090.*k\.cu.* compute_90 has wgmma")
            self.assertEqual(statuses(report)["12.0"], "none")
        for options in ("--closed", "--gpus=h100"):
            self.inspect(name, "--kernels", "--strict", options)
        unread = self.inspect(name, "--kernels", "--gpus=rtx5090", minimal=True)
        self.assertEqual(rules(unread, "note"), ["unread-file"])
        saved = self.write(
            "saved", self.tool("inspect", name, "--kernels", "--json", code=1).stdout
        )
        self.report("diff", saved, name, "--kernels", "--strict")

    def test_a_device_side_synchronize(self):
        self.need_full_build()
        source = FILL + "__global__ void parent() { fill<<<1, 1>>>(0); cudaDeviceSynchronize(); }"
        flags = ["-dc", "-arch=sm_80", "-DCUDA_FORCE_CDP1_IF_SUPPORTED", "--keep"]
        name = self.compile(source, *flags, cuda="12.4")
        ptxas = provided("cuda", "12.4") / "bin/ptxas"
        for number in (80, 89, 90):
            command = [ptxas, "-c", f"-arch=sm_{number}", "k.ptx"]
            is_refused = run(*command, cwd=self.folder, code=None).returncode != 0
            self.assertEqual(is_refused, number == 90)
            report = self.inspect(name, "--kernels", f"--gpus={number}", code=int(is_refused))
            self.assertEqual("cudaDeviceSynchronize" in messages(report, "bad-ptx"), is_refused)


class Blocks(InspectCase):
    def build(self, *images, bound=""):
        output = "-".join(images) + bound[:3]
        source = HUNGRY.replace("BOUND", bound)
        return self.compile(source, "-c", *gencode(*images), cuda="12.8", output=output)

    def limits(self, name):
        report = self.inspect(
            name, "--kernel=step", "--kernels", "--gpus=89,120", "--closed", "--strict"
        )
        (kernel,) = report["files"][0]["kernels"]
        return [gpu["max_threads"] for gpu in kernel["gpus"]], rules(report, "note")

    def test_more_registers_on_a_later_gpu(self):
        name = self.build("sm_89", "sm_120")
        self.assertEqual(self.limits(name), ([1024, 896], ["smaller-block"]))
        text = self.tool("inspect", name, "--kernel=step", "--gpus=120").stdout
        self.assertIn("sm_120, up to 896 threads", text)
        for threads in (1024, 256):
            bounded = self.build("sm_89", "sm_120", bound=f"__launch_bounds__({threads})")
            self.assertEqual(self.limits(bounded), ([threads, threads], []))

    def test_diff(self):
        self.need_full_build()
        old, new = self.build("sm_89", "compute_89"), self.build("sm_89", "sm_120", "compute_89")
        saved = self.tool("inspect", old, "--kernels", "--json").stdout
        for side in (old, self.write("saved", saved)):
            report = self.report("diff", side, new, "--kernels")
            self.assertEqual(rules(report, "warning"), ["smaller-block"])
            self.assertRegex(messages(report, "smaller-block"), r"^RTX 5090 .*step of k\.cu")
        again = self.write("again", self.tool("inspect", new, "--kernels", "--json").stdout)
        self.assertEqual(rules(self.report("diff", again, new, "--kernels")), [])
        older = self.write("older", re.sub(r'"(real_)?blocks"', r'"\1unknown"', saved))
        report = self.report("diff", older, new, "--kernels", "--strict")
        self.assertIn("too old to have block limits", messages(report, "unread-file"))
