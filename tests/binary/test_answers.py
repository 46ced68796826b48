"""A package is judged by its own kernels, and its report ends in an answer."""

from inspection import InspectCase, messages
from support import statuses
from synthetic import cubin, fatbin, library
from trees import wheel_tree

BROAD = fatbin("sm_75 sm_80 sm_90 sm_100 sm_120 compute_120")
AMPERE = fatbin("sm_80 sm_86")
SEVEN = "t4,a100,l4,h100,b200,b300,rtx5090"


class _EnvironmentCase(InspectCase):
    def install(self, name, files, version="1.0", folder="env"):
        tree = wheel_tree(name, version, {f"{name}/{k}": v for k, v in files.items()})
        for member, data in tree.items():
            self.write(f"{folder}/{member}", data)
        return folder

    def judge(self, name, files, gpus, code):
        report = self.inspect(self.install(name, files, folder=name), "--gpus", gpus, code=code)
        return report, " ".join(statuses(report["packages"][0]).values())

    def lines(self, *arguments, code):
        return self.tool("inspect", *arguments, code=code).stdout.splitlines()


class OwnKernels(_EnvironmentCase):
    def test_additions_for_later_gpus_fail_no_older_one(self):
        files = {"_C.so": library(AMPERE), "a.so": library(fatbin("sm_90a"))}
        files["b.so"] = library(fatbin("sm_100a"))
        report, verdict = self.judge("addon", files, "a100", 0)
        self.assertEqual(verdict, "cubin")
        guesses = [f["guess"] for f in report["findings"] if f["rule"] == "partial-coverage"]
        self.assertEqual(["--restricted" in guess for guess in guesses], [True, True])
        declared = ("--restricted=90a-real", "--restricted=100a-real", "--closed", "--strict")
        self.inspect("addon", "--gpus=a100", *declared)
        self.inspect("addon", "--gpus=a100", "--closed", "--strict", code=1)
        # They do not stand in for the main library either.
        self.assertEqual(self.judge("addon", files, "t4,h100", 1)[1], "none partial")

    def test_a_library_that_mostly_lacks_a_gpu_does_not_cover_it(self):
        core = library(*[fatbin("sm_75 sm_80 sm_86")] * 5, fatbin("sm_75 sm_80 sm_90 compute_90"))
        report, _ = self.judge("stray", {"core.so": core, "side.so": library(AMPERE)}, "h100", 1)
        errors = [f["path"] for f in report["findings"] if f["severity"] == "error"]
        self.assertEqual(errors, ["stray/stray/core.so", "stray/stray/side.so"])

    def test_a_library_that_is_linked_in_or_bundled_serves_nothing(self):
        own = [fatbin("sm_80 sm_86 sm_89 sm_90 compute_90")] * 3
        linked = [fatbin(i) for i in ("sm_75 sm_80 sm_86 sm_90", "sm_75 sm_90", "sm_75", "sm_90")]
        report, verdict = self.judge("vendor", {"ops.so": library(*own, *linked)}, "t4", 0)
        self.assertEqual(verdict, "partial")
        self.assertIn("3 fatbins", messages(report, "partial-coverage"))
        files = {"ops.so": library(fatbin("sm_90a")), "libcublas-1a2b.so.12": library(BROAD)}
        self.assertEqual(self.judge("bundle", files, "t4", 1)[1], "none")
        files = {"ops.so": library(BROAD), "libcheckpoint.so": library(AMPERE)}
        self.judge("namesake", files, "h100", 1)
        files = {"ops.so": library(BROAD), "cudnn64_9.dll": library(AMPERE)}
        self.assertEqual(self.judge("lacking", files, "h100", 1)[1], "partial")

    def test_loose_images_are_alternatives_alone_and_in_an_environment(self):
        files = {f"{i}.fatbin": fatbin(i) for i in ("sm_100a", "sm_103a", "sm_100f")}
        self.install("other", {"k.so": library(BROAD)})
        for folder in (self.install("loose", files, folder="alone"), self.install("loose", files)):
            report = self.inspect(folder, "--gpus=b200,b300", "--closed", "--strict")
            self.assertEqual(set(statuses(report).values()), {"cubin"})
            self.inspect(folder, "--gpus=h100", code=1)
        files = {"a.fatbin": BROAD, "b.fatbin": fatbin("sm_75 sm_80"), "c.cubin": cubin(90)}
        self.assertEqual(self.judge("lists", files, "h100", 0)[1], "partial")


class Reports(_EnvironmentCase):
    def test_one_finding_for_a_package_and_a_line_for_each_gpu(self):
        self.install("old", {"a.so": library(AMPERE), "b.so": library(fatbin("sm_75 sm_80"))})
        self.install("older", {"a.so": library(AMPERE)})
        for index in range(30):
            self.install(f"fine{index}", {"k.so": library(BROAD)})
        lines = self.lines("env", "--gpus=a100,b200", code=1)
        text = "\n".join(lines)
        self.assertLessEqual(len(lines), 15)
        self.assertEqual((text.count("error:"), text.count("is not seen")), (2, 1))
        self.assertRegex(text, "(?s)30 more packages are fine.*release of old,.*release of older,")
        self.assertEqual(
            lines[-2:],
            [
                "A100 (8.0): runs; needs driver 525 or later",
                "B200 (10.0): does not run old 1.0 and older 1.0; runs the rest; "
                "needs driver 570 or later",
            ],
        )
        self.write("env/cut.so", library(BROAD)[:-9])
        self.assertIn("no full answer", self.lines("env", "--gpus=a100", code=2)[-1])

    def test_many_gpus_keep_their_names(self):
        self.install("a", {"a.so": library(AMPERE), "b.so": library(AMPERE)})
        row = self.lines("env", "--gpus", SEVEN, code=1)[1]
        self.assertIn("none: T4, H100, B200, B300, RTX 5090; cubin: A100, L4", row)
        # The Jetson Nano (5.3) is not judged unless it is named.
        row = self.lines("env", "--platform=aarch64", code=0)[1]
        self.assertIn("none 3.5 to 5.2, none 6.0 to 6.1", row)

    def test_releases_are_in_version_order(self):
        versions = ["1.9", "1.10.dev1", "1.10rc1", "1.10", "1.10.post1", "1.10.1"]
        for version in versions:
            code = library(BROAD if version in ("1.9", "1.10") else AMPERE)
            self.install("app", {"k.so": code}, version, folder=version)
        rows = self.lines(*sorted(versions), "--gpus=b200", code=1)[1:7]
        self.assertEqual([row.split()[1] for row in rows], versions)

    def test_advice_suits_the_files_toolkit_and_all_the_gpus(self):
        code = fatbin("sm_80 compute_80", isa=(9, 0))
        finding = self.inspect(fatbin("sm_120 compute_120", isa=(9, 0)), "--gpus=thor", code=1)
        self.report("check", finding["findings"][0]["fix"], "--cuda=13.0", "--gpus=thor")
        finding = self.inspect(code, "--gpus=v100", code=1)["findings"][0]
        self.assertRegex(finding["advice"], "needs CUDA 11.0 to 12.9.*from CUDA 13.0")
        self.report("check", finding["fix"], "--cuda=12.9", "--gpus=v100")
        self.install("app", {"k.so": library(code)})
        text = "\n".join(self.lines("env", "--gpus=v100,rtx5090", code=1))
        self.assertIn("try a build for CUDA 12.8 to 12.9 of app", text)

    def test_diff_shows_what_changes(self):
        self.write("old", fatbin("sm_75 sm_80"))
        self.write("new", fatbin("sm_80 sm_90") * 2)
        lines = self.tool("diff", "old", "new", "--gpus=t4,a100,l4,h100", code=1).stdout
        self.assertRegex(
            lines,
            r"new\n  7.5 .*\n  9.0 .*\n  2 other GPUs do not change\n"
            r"  sm_75 +0.6 kB to nothing\n  sm_80 +0.6 kB to 1.3 kB\n  sm_90 +nothing to 1.3 kB\n",
        )
