"""The releases of onnxruntime-gpu around the one that lost the RTX 5090 (1.6 GB of wheels)."""

from inspection import InspectCase, messages
from support import rules, statuses
from wheels import LINUX, WINDOWS, onnxruntime


class Releases(InspectCase):
    def wheel(self, version, platform):
        self.need_full_build()
        path = onnxruntime(version, platform)
        if not path:
            self.skipTest(f"cannot download onnxruntime-gpu {version}")
        return str(path)

    def test_the_rtx_5090(self):
        for platform in (LINUX, WINDOWS):
            for version, status in (("1.22.0", "jit"), ("1.23.0", "none"), ("1.23.2", "jit")):
                with self.subTest(platform=platform, version=version):
                    wheel = self.wheel(version, platform)
                    report = self.inspect(wheel, "--gpus", "rtx5090", code=int(status == "none"))
                    self.assertEqual(statuses(report), {"12.0": status})
                    errors = ["specific-ptx-tail", "uncovered-gpu"] if status == "none" else []
                    self.assertEqual(rules(report, "error"), errors)

    def test_diff_catches_the_regression(self):
        for platform in (LINUX, WINDOWS):
            good, broken, fixed = (self.wheel(v, platform) for v in ("1.22.0", "1.23.0", "1.23.2"))
            saved = self.write("gpus.json", self.tool("inspect", good, "--json").stdout)
            for old in (good, saved):
                report = self.report("diff", old, broken, code=1)
                self.assertIn("RTX 5090", messages(report, "lost-gpu"))
            self.assertEqual(rules(self.report("diff", saved, fixed), "error"), [])

    def test_the_windows_wheel_has_no_kernels_for_the_a100(self):
        report = self.inspect(self.wheel("1.23.2", WINDOWS), "--gpus", "a100", code=1)
        self.assertIn("sm_75 sm_86", messages(report, "uncovered-gpu"))
