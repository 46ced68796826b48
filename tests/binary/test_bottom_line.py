"""A row for each package, with its libraries taken as they are meant."""

from inspection import InspectCase, messages
from support import rules, statuses
from synthetic import fatbin, library, library_of_sources, zip_of

BROAD = fatbin("sm_75 sm_80 sm_90 sm_100 sm_120 compute_120")
HOPPER = fatbin("sm_90a")


def wheel(name, members, version="1.0"):
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    record = "".join(f"{member},,\n" for member in members)
    return {**members, f"{info}/METADATA": metadata, f"{info}/RECORD": record}


class PackageHelpers:
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def environment(self, folder, *wheels):
        for members in wheels:
            for name, data in members.items():
                self.write(f"{folder}/{name}", data)
        return folder

    def package(self, members, gpus, *options, code=0):
        report = self.inspect(zip_of(wheel("app", members)), "--gpus", gpus, *options, code=code)
        return report, " ".join(statuses(report["packages"][0]).values())


class Rows(PackageHelpers, InspectCase):
    def test_worst_first_with_the_driver_and_the_file_at_fault(self):
        self.environment(
            "env",
            wheel("alpha", {"alpha/a.so": library(BROAD)}),
            wheel("beta", {"beta/b.so": library(fatbin("sm_90 compute_90"))}, "2.1"),
            wheel("gamma", {"gamma/old.so": library(fatbin("sm_80 sm_90"))}),
        )
        lines = self.tool("inspect", "env", "--gpus", "rtx5090", code=1).stdout.splitlines()
        self.assertEqual(
            [line.split() for line in lines[1:4]],
            [
                ["gamma", "1.0", "none", "old.so"],
                ["beta", "2.1", "jit", "570+", "b.so"],
                ["alpha", "1.0", "cubin", "570+"],
            ],
        )
        text = "\n".join(lines)
        self.assertIn("try a build for CUDA 12.8 or later of gamma", text)
        self.assertNotRegex(text, "fix:|no-ptx|jit-only")
        for option in ("--details", "--strict"):
            text = self.tool("inspect", "env", "--gpus", "rtx5090", option, code=1).stdout
            self.assertRegex(text, r"(?s)fix: 80-real.*\[no-ptx\]")
        report = self.inspect("env", "--gpus", "rtx5090", code=1)
        self.assertEqual(
            [(p["name"], p["version"], p["gpus"][0].get("driver")) for p in report["packages"]],
            [("alpha", "1.0", 570), ("beta", "2.1", 570), ("gamma", "1.0", None)],
        )
        self.assertRegex(
            self.tool("inspect", "env").stdout,
            r"beta 2.1 +none 3.5 to 8.9, cubin 9.0, jit 10.0 and later",
        )

    def test_details_has_each_files_own_sizes(self):
        names = [self.write(f"{n}.so", library(*[BROAD] * n)).name for n in (1, 2)]
        text = self.tool("inspect", *names, "--details").stdout
        self.assertRegex(text, r"(?s)^1.so: .*sm_75 +0.6 kB.*\n2.so: .*sm_75 +1.3 kB")

    def test_only_an_input_that_was_read_is_said_to_have_no_device_code(self):
        damaged = library(BROAD)[:-9]
        files = {"k.so": library(), "k.so.1": damaged, "dir/k.so": damaged}
        self.environment(".", {**files, "a.zip": zip_of({"k.so": damaged}), "b.so": library(BROAD)})
        text = self.tool("inspect", "k.so", "k.so.1", "dir/", "a.zip", "b.so", code=2).stdout
        said = [line for line in text.splitlines() if line.endswith(": no device code")]
        self.assertEqual(said, ["k.so: no device code"])

    def test_many_files_alike_share_a_row(self):
        names = [self.write(f"{n}.o", library(BROAD)).name for n in range(40)]
        text = self.tool("inspect", *names, "--gpus", "h100").stdout
        self.assertRegex(text, r"^package .*\n0.o and 39 more +cubin +525\+\n\n")


class AsMeant(PackageHelpers, InspectCase):
    def test_the_best_alternative_counts(self):
        old, new = (
            library(fatbin(i, isa=isa))
            for i, isa in (("sm_70 sm_80 compute_80", (8, 0)), ("sm_80 sm_120 compute_120", (9, 0)))
        )
        for names in (
            ("libk_cuda120.so", "libk_cuda130.so"),
            ("sm70/ops.so", "sm120a/ops.so"),
            ("cuda_v12/k.so", "cuda_v13/k.so"),
        ):
            members = dict(zip(names, (old, new)))
            report, verdicts = self.package(members, "v100,a100,rtx5090", "--strict")
            self.assertEqual(verdicts, "cubin cubin cubin")
            self.assertEqual([gpu["driver"] for gpu in report["gpus"]], [525, 525, 580])
            self.package(members, "a100", "--driver", "535", "--closed", "--strict")
            self.package(members, "p100", code=1)
        self.package({"libfa2.so": old, "libfa3.so": new}, "v100", code=1)


class Differences(PackageHelpers, InspectCase):
    def diff(self, old, new, *options, code=0):
        sides = [
            self.write(n, library_of_sources(s)) for n, s in (("old/k.so", old), ("new/k.so", new))
        ]
        saved = self.write("saved", self.tool("inspect", sides[0], "--json").stdout)
        reports = [
            self.report("diff", side, sides[1], *options, code=code) for side in (sides[0], saved)
        ]
        self.assertEqual(reports[0]["findings"], reports[1]["findings"])
        return reports[0]

    def test_a_loss_behind_a_gain(self):
        both, one = fatbin("sm_80 sm_120"), fatbin("sm_80")
        report = self.diff({"a.cu": both}, {"a.cu": one, "b.cu": both}, "--gpus=rtx5090", code=1)
        self.assertIn("1 fatbin (a.cu)", messages(report, "lost-gpu"))

    def test_one_source_for_another_is_no_loss(self):
        report = self.diff(
            {"a.cu": BROAD, "b.cu": BROAD}, {"a.cu": BROAD, "c.cu": HOPPER}, "--gpus=t4"
        )
        self.assertEqual(rules(report), ["partial-coverage"])
        self.assertIn("(c.cu) that was added", messages(report, "partial-coverage"))

    def test_stripped_files_go_by_their_kernels(self):
        def stripped(name, **kernels):
            return self.write(name, library(*(fatbin(i, name=k) for k, i in kernels.items())))

        old = stripped("old", a="sm_75 sm_90", b="sm_75 sm_90", c="sm_75 sm_90")
        new = stripped("new", a="sm_75 sm_90", b="sm_75 sm_90", d="sm_90")
        self.assertEqual(rules(self.report("diff", old, new, "--gpus=t4")), ["partial-coverage"])
        new = stripped("new", a="sm_75 sm_90", b="sm_75 sm_90", c="sm_90", d="sm_75")
        self.assertIn(
            "(c)", messages(self.report("diff", old, new, "--gpus=t4", code=1), "lost-gpu")
        )
        # With no name in common, only the counts can tell.
        self.report(
            "diff", old, stripped("new", x="sm_75", y="sm_75", z="sm_90"), "--gpus=t4", code=1
        )

    def test_the_table_tells_who_lost_what(self):
        old = {"a.cu": fatbin("sm_70 sm_75"), "b.cu": fatbin("sm_70 sm_75"), "h.cu": HOPPER}
        report = self.diff(old, {**old, "a.cu": fatbin("sm_75")}, "--gpus=v100,t4", code=1)
        self.assertEqual(
            [(g["old"], g["new"], g["change"]) for g in report["gpus"]],
            [("partial", "partial", "loss"), ("partial", "partial", "same")],
        )
        text = self.tool("diff", "old/k.so", "new/k.so", "--gpus=v100,t4", code=1).stdout
        self.assertRegex(text, r"V100 .*lost 1 of the 2 fatbins.*\n +1 other GPU does not change")

    def test_environments_package_by_package(self):
        narrow = library(fatbin("sm_90 compute_90"))
        self.environment(
            "old",
            wheel("alpha", {"alpha/_C.so": library(BROAD)}),
            wheel("beta", {"beta/_C.so": narrow}),
        )
        self.environment(
            "new",
            wheel("alpha", {"lib/core.so": narrow}, "2.0"),
            wheel("beta", {"beta/x.so": library(BROAD)}, "1.1"),
        )
        report = self.report("diff", "old", "new", "--gpus=t4", code=1)
        self.assertEqual(
            [(f["rule"], f["path"]) for f in report["findings"]], [("lost-gpu", "new/lib/core.so")]
        )
        self.assertEqual(
            [
                (p["name"], p["new"], p["gpus"][0]["old"], p["gpus"][0]["new"])
                for p in report["packages"]
            ],
            [("alpha", "2.0", "cubin", "none"), ("beta", "1.1", "none", "cubin")],
        )
