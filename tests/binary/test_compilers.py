"""Compilers that packages ship for use at run time, and what the driver's JIT costs."""

import ctypes
import re
from pathlib import Path

from inspection import InspectCase, messages
from support import EMULATOR, program, provided, rules, run, statuses
from synthetic import AARCH64, compiler, container, dll, entry, fatbin, library, ptx, zip_of
from trees import wheel_tree

TRITON = "triton/backends/nvidia/bin/"
BROAD = library(fatbin("sm_75 sm_80 sm_90 sm_100 sm_120 compute_120"))
GPUS = ["7.0", "7.5", "8.0", "8.9", "9.0", "10.0", "10.3", "10.7", "12.0"]


class _PackageCase(InspectCase):
    def package(self, files, gpus, *options, code=0):
        self.need_full_build()
        wheel = zip_of(wheel_tree("app", "1.0", files))
        report = self.inspect(wheel, "--gpus", gpus, *options, code=code)
        return report, " ".join(statuses(report["packages"][0]).values())


class Verdicts(_PackageCase):
    def test_tritons_ptxas_must_know_the_gpu(self):
        profiler = library(embedded=[fatbin("sm_80 sm_90 sm_100")])
        files = {TRITON + "ptxas": compiler("12.8"), "triton/lib/libcupti.so.12": profiler}
        report, verdicts = self.package(files, "h100,b300", code=1)
        self.assertEqual((verdicts, statuses(report)["10.3"]), ("jit none", "none"))
        (finding,) = report["findings"]
        self.assertRegex(finding["message"], "Value 'sm_103a' is not defined.*CUDA 12.9 or later")
        self.assertIn("TRITON_PTXAS_PATH to the ptxas of CUDA 12.9", finding["advice"])
        self.assertEqual(
            report["compilers"], [{"path": f"input!{TRITON}ptxas", "kind": "ptxas", "cuda": "12.8"}]
        )
        self.package({**files, TRITON + "ptxas": compiler("12.9")}, "h100,b300")
        # The profiler lacks 12.0, which Triton runs without.
        report, verdicts = self.package(files, "rtx5090")
        self.assertEqual((verdicts, rules(report, "warning")), ("jit", ["partial-coverage"]))

    def test_tritons_second_ptxas(self):
        files = {
            TRITON + name: compiler(version, machine=AARCH64)
            for name, version in (("ptxas", "12.8"), ("ptxas-blackwell", "12.9"))
        }
        report, verdicts = self.package(files, "gh200,thor,gb10", code=1)
        self.assertEqual((verdicts, report["platform"]), ("jit none jit", "aarch64"))
        (finding,) = report["findings"]
        self.assertRegex(finding["advice"], "TRITON_PTXAS_BLACKWELL_PATH .* CUDA 13.0")

    def test_an_error_only_where_the_gpu_is_sure_to_fail(self):
        windows = dll({".rdata": b"Cuda compilation tools, release 12.6, V12.6.85\0"})
        for name, data, gpu, severity in [
            ("bin/ptxas", compiler("12.6"), "b200", "error"),
            ("bin/ptxas.exe", windows, "b200", "error"),
            ("bin/ptxas", compiler("13.0"), "v100", "error"),
            ("bin/ptxas", compiler("12.8"), "b300", "warning"),
            ("lib/libnvrtc.so.12", compiler("12.6"), "b200", "warning"),
            ("app.libs/libnvrtc-1a2b3c4d.so.12", compiler("12.6"), "b200", "warning"),
            ("bin/nvrtc64_120_0.dll", windows, "b200", "warning"),
            ("lib/libnvJitLink.so.12", compiler("12.8"), "b300", "warning"),
        ]:
            with self.subTest(name=name, gpu=gpu):
                code = int(severity == "error")
                for beside in ({}, {"k.so": library(fatbin("compute_70", isa=(8, 0)))}):
                    report, _ = self.package({name: data, **beside}, gpu, code=code)
                    self.assertIn("old-compiler", rules(report, severity))
                self.assertEqual(rules(self.package({name: data}, "h100")[0]), [])

    def test_what_cannot_be_read_is_said(self):
        for size in (0x10, 200, -9):
            files = {"k.so": BROAD, TRITON + "ptxas": compiler("12.8")[:size]}
            self.assertEqual(rules(self.package(files, "h100", code=2)[0]), ["unread-file"])
        report, _ = self.package({"k.so": BROAD, "libnvrtc.so.12": library()}, "h100")
        self.assertIn("does not tell its version", messages(report, "unread-file"))


class RealCompilers(InspectCase):
    def known(self, path):
        report = self.inspect(str(path), "--gpus", ",".join(GPUS), code=None)
        refused = {gpu for finding in report["findings"] for gpu in finding["gpus"]}
        return [gpu for gpu in GPUS if gpu not in refused]

    def test_ptxas(self):
        self.need_posix("programs")
        source = self.write("k.ptx", ptx("70", "empty", isa=(7, 0)))
        for version in ("12.4", "12.8", "12.9", "13.0", "13.5"):
            path = (provided("cuda", version) / "bin/ptxas").resolve()
            errors = {
                gpu: run(
                    path, "-arch=sm_" + gpu.replace(".", ""), source, code=None, cwd=self.folder
                )
                for gpu in GPUS
            }
            accepted = [gpu for gpu in GPUS if "is not defined for" not in errors[gpu].stderr]
            self.assertEqual(self.known(path), accepted, version)

    def test_nvrtc(self):
        found = sorted(Path(program("nvcc")).resolve().parent.parent.glob("lib*/libnvrtc.so.*"))
        if EMULATOR or not found:
            self.skipTest("needs the toolkit's NVRTC, on its own system")
        nvrtc, count = ctypes.CDLL(str(found[0])), ctypes.c_int()
        nvrtc.nvrtcGetNumSupportedArchs(ctypes.byref(count))
        numbers = (ctypes.c_int * count.value)()
        nvrtc.nvrtcGetSupportedArchs(numbers)
        accepted = [gpu for gpu in GPUS if int(gpu.replace(".", "")) in numbers]
        self.assertEqual(self.known(found[0]), accepted)


class Costs(_PackageCase):
    def test_the_ptx_that_a_gpu_would_compile(self):
        text = ptx("80") + b"// filling\n" * 300_000
        big = container(entry("sm_80"), entry("compute_80", text=text))
        report, _ = self.package({"k.so": library(big, big, fatbin("sm_80 sm_90"))}, "a100,h100")
        for rows in (report["gpus"], report["packages"][0]["gpus"], report["files"][0]["gpus"]):
            self.assertNotIn("ptx_bytes", rows[0])
            self.assertAlmostEqual(rows[1]["ptx_bytes"], 2 * len(text), delta=16)
            self.assertEqual(rows[1]["jit_seconds"], 23)
        last = self.tool("inspect", "input", "--gpus=h100").stdout.splitlines()[-1]
        self.assertRegex(last, r"^H100 \(9.0\): runs; .* 6.6 MB of PTX, up to 23 seconds$")

    def test_releases_of_one_package_count_once_and_other_packages_add_up(self):
        self.need_full_build()
        text = ptx("80") + b"// filling\n" * 300_000
        files = {"k.so": library(container(entry("compute_80", text=text)))}
        wheels = [
            self.write(f"{name}{version}.whl", zip_of(wheel_tree(name, version, files))).name
            for name, version in (("app", "1"), ("other", "1"), ("app", "2"))
        ]
        last = self.tool("inspect", *wheels, "--gpus=h100").stdout.splitlines()[-1]
        self.assertIn("compiles 6.6 MB of PTX", last)

    def test_code_near_the_linkers_limit(self):
        for size, expected in ((1 << 30, False), (7 << 28, True)):
            head = bytearray(fatbin("lto_90")[:80])
            head[8:16], head[24:32] = (n.to_bytes(8, "little") for n in (size + 64, size))
            with open(self.write("sparse.fatbin", bytes(head)), "r+b") as file:
                file.truncate(80 + size)
            text = messages(self.inspect("sparse.fatbin"), "link-limit")
            self.assertEqual(bool(re.search("1879.0 MB.*2 GiB", text)), expected)
