"""What earlier releases wrote and read still opens, whole."""

import sys
from pathlib import Path

from support import ROOT, Case

sys.path.append(str(ROOT / "tests/binary"))
from synthetic import cubin, fatbin, library, zip_of  # noqa: E402
from trees import wheel_tree  # noqa: E402

HERE = Path(__file__).resolve().parent
RELEASES = sorted(path.parent for path in HERE.glob("*/settings.yaml"))


def sample_wheel():
    """What each package.json is the report of."""
    files = {
        "app/main.so": library(fatbin("sm_80 sm_90 compute_90"), fatbin("sm_75 sm_80 compute_80")),
        "app/hopper.so": library(fatbin("sm_90a")),
        "app/loose.cubin": cubin(86),
    }
    return zip_of(wheel_tree("app", "1.0", files))


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def test_a_list_or_library_gives_the_statuses_that_it_had(self):
        self.assertGreater(len(RELEASES), 1)
        for saved in (r / f"{c}.json" for r in RELEASES for c in ("inspect", "check", "suggest")):
            with self.subTest(saved):
                gpus = "t4,a100,h100,rtx5090"
                report = self.report("diff", saved, "90a-real", "--gpus", gpus, code=1)
                statuses = [gpu["old"] for gpu in report["gpus"]]
                self.assertEqual(statuses, ["none", "cubin", "cubin", "jit"])

    def test_a_package_equals_its_report(self):
        self.write("app.whl", sample_wheel())
        for release in RELEASES:
            with self.subTest(release.name):
                report = self.report("diff", release / "package.json", "app.whl", "--strict")
                self.assertEqual({gpu["change"] for gpu in report["gpus"]}, {"same"})


class Settings(Case):
    def lint(self, release, lists):
        """The errors for each file, where each has one variable with one list."""
        self.need_full_build()
        self.write(".archpolicy.yaml", (release / "settings.yaml").read_text())
        for path, assignment in lists.items():
            self.write(path, f"export {assignment}\n")
        report = self.report("lint", "--strict", code=None)
        return {(f["path"], f["rule"]) for f in report["findings"] if f["severity"] == "error"}

    def test_the_keys_of_0_1(self):
        lists = {
            "fits.sh": 'CUDAARCHS="80-real;90a-real;120a-real"',  # only because of `closed`
            "lacks_a100.sh": 'CUDAARCHS="90-real;120-real"',
            "legacy.sh": 'CUDAARCHS="90-real;120-real"',
            "too_new.sh": 'CUDAARCHS="80-real;90-real;120-real;121-real"',
            "third_party/build.sh": 'CUDAARCHS="90a"',
        }
        expected = {("lacks_a100.sh", "uncovered-gpu"), ("too_new.sh", "unsupported-arch")}
        for release in RELEASES:
            with self.subTest(release.name):
                self.assertEqual(self.lint(release, lists), expected)

    def test_the_keys_of_0_2(self):
        lists = {
            "ci/wheel.sh": 'CUDAARCHS="70-real;80-real;90-real;120-real"',
            "own.sh": 'MY_GPUS="90-real;120-real"',
            "robot/fits.sh": 'CUDAARCHS="87-real"',
            "robot/other.sh": 'CUDAARCHS="90-real"',
        }
        expected = {
            ("ci/wheel.sh", "unsupported-arch"),
            ("ci/wheel.sh", "old-driver"),
            ("own.sh", "uncovered-gpu"),
            ("robot/other.sh", "uncovered-gpu"),
        }
        for release in RELEASES[1:]:
            with self.subTest(release.name):
                self.assertEqual(self.lint(release, lists), expected)

    def test_they_change_no_other_command(self):
        self.need_full_build()
        commands = (["suggest", "--cuda", "13.0"], ["check", "90-real"])
        before = [self.report(*command) for command in commands]
        for release in RELEASES:
            self.write(".archpolicy.yaml", (release / "settings.yaml").read_text())
            self.assertEqual([self.report(*command) for command in commands], before)
