"""The verdict for each GPU, and the findings that follow from it."""

from inspection import InspectCase, messages
from support import rules, statuses
from synthetic import container, cubin, dll, entry, fatbin, library, ptx

PORTABLE = fatbin("sm_80 sm_90 compute_90")
HOPPER = fatbin("sm_90a", name="_ZN5flash7forwardILi64EEEvPf")
FLEET = "7.5,8.0,9.0,12.0"


class Statuses(InspectCase):
    def test_cases(self):
        link, rdc = fatbin("sm_80"), fatbin("sm_80 sm_90 compute_90")
        late = container(entry("sm_75", "empty"), entry("sm_80"))
        cases = {
            "one set": (library(PORTABLE, PORTABLE), "none cubin cubin jit"),
            "a DLL": (dll({".nv_fatb": PORTABLE + bytes(8) + PORTABLE}), "none cubin cubin jit"),
            "a mix": (library(PORTABLE, HOPPER), "none partial cubin partial"),
            "some by JIT": (library(PORTABLE, fatbin("compute_80")), "none jit jit jit"),
            "an empty cubin": (library(fatbin("sm_75", "empty"), PORTABLE), "none cubin cubin jit"),
            "empty PTX": (library(fatbin("compute_75", "empty"), link), "none cubin none none"),
            "empty, then not": (
                library(fatbin("sm_90a", "empty"), HOPPER, PORTABLE),
                "none partial cubin partial",
            ),
            "kernels for later GPUs only": (
                library(late, PORTABLE),
                "partial cubin partial partial",
            ),
            "variables": (
                library(fatbin("sm_75 sm_80", "data"), PORTABLE),
                "none cubin partial partial",
            ),
            "variables as PTX": (
                library(fatbin("compute_75", "data"), PORTABLE),
                "none cubin cubin jit",
            ),
            "nothing but variables": (library(fatbin("compute_80", "data")), "none jit jit jit"),
            "a device link": (library(link, leftovers=[rdc], links=[0]), "none cubin jit jit"),
            "a link that lost its kernels": (
                library(link, fatbin("sm_80", "empty"), leftovers=[HOPPER], links=[1]),
                "none partial none none",
            ),
            "an input without PTX": (
                library(link, leftovers=[rdc, link], links=[0]),
                "none cubin none none",
            ),
            "an input with a cubin instead": (
                library(link, leftovers=[rdc, fatbin("sm_80 sm_120")], links=[0]),
                "none cubin none unknown",
            ),
            "LTO IR left over": (
                library(link, leftovers=[fatbin("lto_80")], links=[0]),
                "none cubin none none",
            ),
            "whole-program code beside a link": (
                library(link, link, leftovers=[rdc], links=[0]),
                "none cubin partial partial",
            ),
            "a link that is the only candidate": (
                library(link, leftovers=[rdc], wrappers=False),
                "none cubin jit jit",
            ),
            "links that cannot be told": (
                library(link, link, leftovers=[rdc], wrappers=False),
                "none cubin unknown unknown",
            ),
            "embedded PTX": (
                library(link, embedded=[ptx("90") + b"\0"]),
                "none cubin partial partial",
            ),
            "an embedded cubin": (library(link, embedded=[cubin(75)]), "partial cubin none none"),
            "embedded PTX beside cubins": (
                library(PORTABLE, embedded=[fatbin("compute_90")]),
                "none cubin cubin jit",
            ),
            "only embedded": (library(embedded=[link]), "unknown unknown unknown unknown"),
            "an unknown kind": (library(fatbin("sm_80 other_90")), "unknown cubin unknown unknown"),
            "no section table": (library(PORTABLE, table=False), "none cubin cubin jit"),
        }
        for name, (data, expected) in cases.items():
            with self.subTest(name):
                self.assertEqual(self.verdicts(data, FLEET), expected)
                self.assertEqual(self.verdicts(data, FLEET, minimal=True), expected)

    def test_counts_and_bytes(self):
        data = library(PORTABLE, PORTABLE, leftovers=[HOPPER], embedded=[cubin(75)])
        found = self.inspect(data, "--allow=missing-link")["files"][0]
        self.assertEqual(found["images"], {"sm_80": 2, "sm_90": 2, "compute_90": 2})
        self.assertEqual(found["leftover_images"], {"sm_90a": 1})
        self.assertEqual(found["embedded_images"], {"sm_75": 1})
        self.assertEqual(found["bytes"]["sm_80"], 2 * len(entry("sm_80")))

    def test_the_driver(self):
        data = library(fatbin("sm_90 compute_90", isa=(8, 7)))
        report = self.inspect(data, "--gpus", "h100,rtx5090", "--driver", "570.86.10")
        self.assertEqual(report["files"][0]["gpus"][1]["driver"], 570)
        self.assertIn("needs driver 570", messages(report, "jit-only"))
        report = self.inspect(data, "--gpus", "h100,rtx5090", "--driver", "550", code=1)
        self.assertEqual(statuses(report), {"9.0": "cubin", "12.0": "none"})
        self.assertEqual(rules(report, "warning"), ["old-driver"])
        self.assertIn("compute_90 needs driver 570", messages(report, "uncovered-gpu"))
        report = self.inspect(
            library(fatbin("sm_90 compute_90", isa=(9, 0))), "--driver", "570", code=1
        )
        self.assertEqual(rules(report, "error"), ["old-driver"])
        self.assertEqual(set(statuses(report).values()), {"none"})


class Findings(InspectCase):
    def test_rules(self):
        cases = [
            (library(PORTABLE), [], [], []),
            (library(fatbin("sm_80 sm_90a compute_90a")), [], ["specific-ptx-tail"], []),
            (library(fatbin("sm_80 sm_90a compute_90a")), ["--closed"], [], []),
            (library(fatbin("compute_80 compute_90a")), [], [], ["specific-ptx-tail"]),
            (library(fatbin("sm_80 sm_90")), [], [], ["no-ptx"]),
            (library(fatbin("sm_80 sm_90")), ["--allow", "no-ptx"], [], []),
            (library(fatbin("sm_80 sm_100 compute_100")), [], [], ["gap"]),
            (library(PORTABLE), ["--min", "7.5"], [], ["gap"]),
            (library(PORTABLE), ["--gpus", "t4"], ["uncovered-gpu"], []),
            (library(PORTABLE), ["--gpus", "b200"], [], ["jit-only"]),
            (library(PORTABLE, HOPPER), [], [], ["partial-coverage"]),
            (library(PORTABLE, HOPPER), ["--gpus", "h100"], [], []),
            (library(PORTABLE, fatbin("sm_100a compute_100a")), [], [], ["partial-coverage"]),
            (library(PORTABLE, fatbin("sm_80 sm_90")), ["--gpus", "h100"], [], ["no-ptx"]),
            (
                library(PORTABLE, fatbin("sm_80 sm_90a compute_90a")),
                ["--gpus", "h100"],
                [],
                ["specific-ptx-tail"],
            ),
            (library(embedded=[HOPPER]), ["--gpus", "t4"], [], ["unknown-coverage"]),
            (
                library(fatbin("sm_80 sm_90"), fatbin("sm_90a compute_90a")),
                ["--gpus", "h100"],
                [],
                ["specific-ptx-tail"],
            ),
            (
                library(fatbin("sm_80 compute_90a"), HOPPER),
                ["--gpus", "h100", "--allow", "jit-only"],
                ["specific-ptx-tail"],
                [],
            ),
            (library(PORTABLE, embedded=[cubin(75)]), ["--gpus", "t4"], ["uncovered-gpu"], []),
            (
                library(HOPPER, embedded=[cubin(75)]),
                ["--gpus", "t4", "--closed"],
                [],
                ["partial-coverage"],
            ),
        ]
        for index, (data, options, errors, warnings) in enumerate(cases):
            with self.subTest(index):
                report = self.inspect(data, *options, code=1 if errors else 0)
                self.assertEqual(
                    (rules(report, "error"), rules(report, "warning")), (errors, warnings)
                )
                self.inspect(data, *options, "--strict", code=1 if errors or warnings else 0)

    def test_none_says_why_and_gives_a_fix(self):
        data = library(fatbin("sm_80 sm_90a compute_90a"))
        finding = self.inspect(data, "--gpus", "rtx5090", code=1)["findings"][0]
        self.assertEqual(
            finding["message"],
            "RTX 5090 (12.0) gets no code: no cubin fits (sm_80 sm_90a), "
            "and compute_90a runs only on 9.0",
        )
        self.assertEqual(rules(self.report("check", finding["fix"], "--gpus", "rtx5090")), [])

    def test_details_names_every_fatbin(self):
        data = library(PORTABLE, *(fatbin("sm_90a", name=f"k{i}") for i in range(9)))
        self.assertNotIn("k8", self.tool("inspect", self.write("input", data)).stdout)
        self.assertIn("k7, k8)", self.tool("inspect", "input", "--details").stdout)


class Expectations(InspectCase):
    def test_it_never_passes_for_want_of_code_or_of_a_list(self):
        self.assert_refused(library(), "no device code", "--expect", "90")
        self.assert_refused(library(fatbin("sm_90", "empty")), "no device code", "--expect", "90")
        self.inspect(library(embedded=[PORTABLE]), "--expect", "80-real;90", code=1)
        report = self.inspect(PORTABLE, "--expect", "80;x", "--allow", "syntax", code=1)
        self.assertEqual(rules(report), ["syntax"])
        self.assert_refused(PORTABLE, "add --cuda", "--expect", "all")
        self.inspect(PORTABLE, "--expect", "all", "--cuda", "12.8", code=1)
        self.assertIn(self.tool("inspect", "input", "--expect", "", code=None).returncode, (1, 2))
