"""Real packages with known faults, and known virtues (5 GB of wheels)."""

import zipfile

from inspection import InspectCase, messages
from support import rules, statuses
from wheels import wheel


class RealPackages(InspectCase):
    def wheel(self, name, version, *platforms):
        self.need_full_build()
        path = wheel(name, version, *platforms)
        if not path:
            self.skipTest(f"cannot download {name} {version}")
        return str(path)

    def test_tensorflow_has_only_hopper_ptx_under_a_plain_header(self):
        path = self.wheel("tensorflow", "2.20.0")
        report = self.inspect(path, "--gpus", "a100,rtx5090", code=1)
        self.assertEqual(statuses(report)["8.0"], "cubin")
        self.assertRegex(
            messages(report, "uncovered-gpu"), "^RTX 5090 .* 1149 fatbins .*compute_90a"
        )
        member = "tensorflow/libtensorflow_cc.so.2"
        (packed,) = [file for file in report["files"] if file["member"] == member]
        plain = self.inspect(zipfile.ZipFile(path).extract(member, self.folder), code=1)
        self.assertEqual(packed["groups"], plain["files"][0]["groups"])

    def test_triton_goes_by_its_ptxas(self):
        arm = self.wheel("triton", "3.6.0", "manylinux_2_28_aarch64")
        for path, good, bad in (
            (self.wheel("triton", "3.4.0"), "h100", "b300"),
            (arm, "gb10", "thor"),
        ):
            self.inspect(path, "--gpus", good)
            report = self.inspect(path, "--gpus", bad, code=1)
            self.assertEqual(rules(report, "error"), ["old-compiler"])

    def test_torchao_has_additions_for_later_gpus(self):
        self.inspect(self.wheel("torchao", "0.13.0"), "--gpus", "a100")

    def test_faiss_needs_the_driver_of_cuda_12(self):
        path = self.wheel("faiss-gpu-cu12", "1.14.1.post1")
        report = self.inspect(path, "--gpus", "t4", "--driver", "470", code=1)
        self.assertEqual(rules(report, "error"), ["old-driver"])

    def test_vllm_took_nothing_from_the_t4(self):
        old, new = self.wheel("vllm", "0.10.2"), self.wheel("vllm", "0.11.0")
        self.assertEqual(rules(self.report("diff", old, new, "--gpus", "t4"), "error"), [])
        self.inspect(new, "--gpus", "t4,a100,h100,rtx5090")

    def test_bitsandbytes_has_a_library_for_each_toolkit(self):
        report = self.inspect(self.wheel("bitsandbytes", "0.50.2"), "--gpus", "v100,rtx5090")
        self.assertEqual(statuses(report["packages"][0]), {"7.0": "cubin", "12.0": "cubin"})

    def test_cudnn_dropped_the_v100_and_kept_the_t4(self):
        old, new = (self.wheel("nvidia-cudnn-cu12", v) for v in ("9.10.2.21", "9.14.0.64"))
        report = self.report("diff", old, new, "--gpus", "v100,t4", code=1)
        self.assertEqual([gpu["change"] for gpu in report["gpus"]], ["loss", "same"])

    def test_nvidias_libraries_give_no_error(self):
        paths = [
            self.wheel("nvidia-cublas-cu12", "12.8.4.1"),
            self.wheel("nvidia-cudnn-cu12", "9.10.2.21"),
            self.wheel("nvidia-nccl-cu12", "2.27.3"),
        ]
        report = self.report("inspect", *paths, "--gpus", "a100,h100", "--driver", "535")
        for package in report["packages"]:
            self.assertEqual(set(statuses(package).values()), {"cubin"}, package["name"])
