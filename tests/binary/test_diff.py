"""diff, between lists, artifacts and saved reports."""

import json

from inspection import messages
from support import ROOT, Case, rules
from synthetic import cubin, fatbin, library, zip_of

SAVED = ROOT / "tests/stored/0.1.0"
PORTABLE = fatbin("sm_80 sm_90 compute_90")
BROKEN = fatbin("sm_80 sm_90a compute_90a")
HOPPER = fatbin("sm_90a")


def changes(report):
    return {g["cc"]: (g["old"], g["new"]) for g in report["gpus"] if g["change"] != "same"}


class Lists(Case):
    def test_a_lost_gpu_fails(self):
        report = self.report("diff", "80-real;90", "80-real;90a", code=1)
        self.assertEqual(changes(report)["12.0"], ("jit", "none"))
        self.assertNotIn("9.0", changes(report))
        self.assertIn("RTX 5090 (12.0) and every later GPU lose", messages(report, "lost-gpu"))

    def test_a_lost_cubin_warns(self):
        self.assertEqual(rules(self.report("diff", "80;90", "80")), ["lost-cubin"])
        self.tool("diff", "80;90", "80", "--strict", code=1)
        self.tool("diff", "80;90", "80", "--strict", "--allow", "lost-cubin")

    def test_a_gain_passes_in_any_dialect(self):
        report = self.report(
            "diff",
            "9.0+PTX",
            "-gencode arch=compute_80,code=[sm_80,compute_80] -gencode arch=compute_90,code=sm_90",
        )
        self.assertEqual((rules(report), changes(report)["8.0"]), ([], ("none", "cubin")))

    def test_the_fleet(self):
        self.tool("diff", "70;80", "80", code=1)
        self.tool("diff", "70;80", "80", "--min", "8.0")
        self.tool("diff", "70;80", "80", "--gpus", "a100")
        self.tool("diff", "120", "120-real", code=1)
        self.tool("diff", "120", "120-real", "--closed")

    def test_output(self):
        arguments = ("diff", "80;90", "90", "--gpus", "a100,h100")
        self.assertRegex(self.tool(*arguments, code=1).stdout, r"A100 +none +loss: was cubin\n")
        table = self.tool(*arguments, "--format", "markdown", code=1).stdout
        self.assertIn("| 8.0 | A100 | cubin | **none** |\n\n1 other GPU does not change", table)

    def test_bad_operands(self):
        self.assertEqual(rules(self.report("diff", "80", "80;x", code=1)), ["syntax"])
        for operand in ("gpus.json", "dist/app-1.0.whl", "libk.so.1", "app"):
            self.assertIn("neither a file nor", self.tool("diff", operand, "80", code=2).stderr)
        self.assertIn("add --cuda", self.tool("diff", "all", "80", code=2).stderr)
        self.tool("diff", "all-major", "all", "--cuda", "12.8")
        self.tool("diff", "80", code=2)
        self.tool("diff", "-", "-", code=2)
        self.tool("diff", "-", "80", stdin="80;90\n")


class Artifacts(Case):
    def diff(self, old, new, *arguments, **options):
        sides = [
            self.write(name, side) if isinstance(side, bytes) else side
            for name, side in (("old", old), ("new", new))
        ]
        return self.report("diff", *sides, *arguments, **options)

    def test_files(self):
        cases = [
            (library(PORTABLE), library(PORTABLE), [], []),
            (library(PORTABLE), library(BROKEN), ["lost-gpu"], []),
            ("80-real;90", library(PORTABLE), [], []),
            (library(PORTABLE), "80", [], ["lost-cubin"]),
            (library(PORTABLE), library(), ["lost-gpu"], []),
            (library(PORTABLE, PORTABLE), library(PORTABLE, HOPPER), ["lost-gpu"], []),
            (library(PORTABLE), library(PORTABLE, HOPPER), [], ["partial-coverage"]),
            (library(PORTABLE, HOPPER), library(PORTABLE, HOPPER), [], []),
            (library(PORTABLE, HOPPER), library(BROKEN, HOPPER), ["lost-gpu"], []),
            (
                library(PORTABLE),
                library(fatbin("sm_90 compute_90"), embedded=[cubin(80)]),
                ["lost-gpu"],
                [],
            ),
            (
                library(PORTABLE, HOPPER, fatbin("sm_120a")),
                library(fatbin("sm_80 sm_90"), HOPPER, fatbin("sm_120a")),
                ["lost-gpu"],
                [],
            ),
            (
                library(PORTABLE, fatbin("compute_80")),
                library(*[fatbin("compute_80")] * 2),
                [],
                ["lost-cubin"],
            ),
            (library(PORTABLE), library(embedded=[PORTABLE]), [], ["unknown-coverage"]),
        ]
        for index, (old, new, errors, warnings) in enumerate(cases):
            with self.subTest(index):
                report = self.diff(old, new, code=1 if errors else 0, minimal=True)
                self.assertEqual(
                    (rules(report, "error"), rules(report, "warning")), (errors, warnings)
                )

    def test_restricted_kernels_are_no_loss(self):
        self.diff("80-real;90", library(PORTABLE, HOPPER), code=1)
        self.diff("80-real;90", library(PORTABLE, HOPPER), "--restricted", "90a-real", "--strict")

    def test_a_newer_toolkit_loses_an_old_driver(self):
        old, new = (library(fatbin("sm_90 compute_90", isa=isa)) for isa in ((8, 7), (9, 0)))
        self.diff(old, new)
        self.assertIn("needs driver 580, was 570", self.tool("diff", "old", "new").stdout)
        self.diff(old, new, "--driver", "570", "--gpus", "h100", code=1)

    def test_sides_that_cannot_be_compared(self):
        self.assertIn("no device code", self.diff(library(), "80", code=2)["error"])
        self.assertIn("damaged", self.diff("80", library(PORTABLE)[:-9], code=2)["error"])

    def test_packages_are_compared_file_by_file(self):
        self.need_full_build()
        good, bad, hopper = library(PORTABLE), library(BROKEN), library(HOPPER)
        old = zip_of({"main.so.1.22": good, "helper.so": good, "sm90.so": hopper})
        for name in ("main.so.1.22", "main.so.1.23", "renamed.so"):
            report = self.diff(
                old, zip_of({name: bad, "helper.so": good, "sm90.so": hopper}), code=1
            )
            self.assertEqual([f["path"].split("!")[1] for f in report["findings"]], [name])
            self.diff(old, zip_of({name: good, "helper.so": good, "sm90.so": hopper}), "--strict")
        report = self.diff(zip_of({"a.so": good}), zip_of({"a.so": good, "b.so": hopper}))
        self.assertEqual(rules(report), ["partial-coverage"])
        report = self.diff(zip_of({"a.so": good, "b.so": good}), zip_of({"a.so": good}))
        self.assertEqual(rules(report, "warning"), ["lost-gpu"])
        per_gpu = {"sm80.so": library(fatbin("sm_80")), "sm90.so": hopper}
        self.diff(zip_of(per_gpu), zip_of(per_gpu), "--strict")
        self.diff(zip_of(per_gpu), zip_of({"sm90.so": hopper}), code=1)


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def save(self, *arguments):
        return self.write("saved.json", self.tool(*arguments, "--json", code=None).stdout)

    def test_a_report_stands_for_its_artifact_whatever_fleet_it_had(self):
        linked = library(fatbin("sm_80"), leftovers=[PORTABLE], links=[0], embedded=[cubin(75)])
        self.write(
            "app.whl", zip_of({"a.so": linked, "b.so": library(PORTABLE, HOPPER), "k": cubin(90)})
        )
        saved = self.save("inspect", "app.whl", "--gpus", "h100")
        for sides in ((saved, "app.whl"), ("app.whl", saved)):
            self.assertEqual(changes(self.report("diff", *sides, "--strict")), {})
        self.assertEqual(
            *(self.report("diff", old, "90", code=1)["gpus"] for old in (saved, "app.whl"))
        )

    def test_exclusions_apply_to_a_report_too(self):
        self.write(
            "old.whl", zip_of({"app/a.so": library(HOPPER), "tests/b.so": library(PORTABLE)})
        )
        self.write("new.whl", zip_of({"app/a.so": library(HOPPER)}))
        for old in ("old.whl", self.save("inspect", "old.whl")):
            self.tool("diff", old, "new.whl", code=1)
            self.tool("diff", old, "new.whl", "--exclude", "tests", "--strict")

    def test_reports_of_lists(self):
        for arguments in (("check", "80-real;90"), ("suggest", "--cuda", "12.4", "--min", "8.0")):
            saved = self.save(*arguments, "--platform=x86_64")
            self.assertEqual(changes(self.report("diff", saved, "80-real;90")), {})
            self.tool("diff", "-", "80-real;90a", stdin="\ufeff" + saved.read_text(), code=1)

    def test_bad_reports(self):
        good = json.loads((SAVED / "inspect.json").read_text())
        cases = {
            json.dumps(good)[:-9]: "damaged",
            json.dumps(good).replace("sm_80", "sm_x"): "damaged",
            json.dumps({**good, "schema": 2}): "later archpolicy",
            json.dumps({**good, "files": [{"path": "a"}]}): "damaged",
            json.dumps({**good, "files": []}): "no device code",
            '{"name": "app"}': "not a report",
            self.save("inspect", "missing").read_text(): "a run that failed",
            self.save("check", "all").read_text(): "images are unknown",
        }
        for text, words in cases.items():
            self.assertIn(words, self.tool("diff", self.write("bad", text), "80", code=2).stderr)
        result = self.tool("diff", SAVED / "check.json", "80", code=2, minimal=True)
        self.assertIn("Jansson", result.stderr)
