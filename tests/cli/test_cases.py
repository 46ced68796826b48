"""Every row of tests/cases."""

import json
import re
from collections import defaultdict

from support import Case, cases, program, rules, run, statuses


def capability(target):
    number = int(target.rstrip("af"))
    return "11.0" if number == 101 else f"{number // 10}.{number % 10}"


def typed(row):
    return row["list"].replace("\\r", "\r").replace("\\n", "\n")


class Reports(Case):
    def test_rows(self):
        for row in cases("reports.tsv"):
            with self.subTest(row["source"]):
                options = ["--dialect", row["dialect"]]
                options += ["--cuda", row["cuda"]] if row["cuda"] else []
                options += ["--gpus", row["gpu"]] if row["gpu"] else []
                report = self.report("check", row["list"], *options, code=None)
                for word in row["expect"].split():
                    if word in ("cubin", "jit", "none"):
                        self.assertEqual(statuses(report), {row["gpu"]: word})
                        self.assertEqual("uncovered-gpu" in rules(report), word == "none")
                    else:
                        self.assertIn(word, rules(report, "error"))


class Toolkits(Case):
    def test_the_table_has_exactly_the_measured_targets(self):
        rows = cases("toolkits.tsv")
        every = {target for row in rows for target in row["accepted"].split()} | {"35", "89a"}
        for row in rows:
            accepted = row["accepted"].split()
            options = ["--cuda", row["toolkit"], "--closed"]
            self.tool("check", ";".join(f"{t}-virtual" for t in accepted), *options)
            for target in every - set(accepted):
                with self.subTest(toolkit=row["toolkit"], target=target):
                    report = self.report("check", target, *options, code=1)
                    self.assertEqual(rules(report), ["unsupported-arch"])


class PtxOnGpus(Case):
    def test_rows(self):
        accepted = defaultdict(lambda: defaultdict(bool))
        for row in cases("ptx_on_sm.tsv"):
            # A GPU accepts the PTX if any of its targets does, such as 90 or 90a.
            accepted[row["toolkit"], row["code"]][capability(row["sm"])] |= row["accepted"] == "1"
        # 12.9 numbers Thor 101, and so refuses compute_103 for it. CUDA 13 numbers it 110 and
        # accepts; it is one GPU, so the newer toolkit's result counts.
        self.assertFalse(accepted["12.9", "103"]["11.0"])
        accepted["12.9", "103"]["11.0"] = accepted["13.0", "103"]["11.0"]
        for (toolkit, code), gpus in accepted.items():
            with self.subTest(toolkit=toolkit, code=code):
                report = self.report(
                    "check", f"compute_{code}", "--gpus", ",".join(gpus), code=None
                )
                expected = {cc: "jit" if runs else "none" for cc, runs in gpus.items()}
                self.assertEqual(statuses(report), expected)


class Lists(Case):
    def test_rows(self):
        for row in cases("lists.tsv"):
            with self.subTest(dialect=row["dialect"], list=row["list"]):
                options = ["check", "--dialect", row["dialect"], "--json", "--"]
                result = self.tool(*options, typed(row), code=None if row["images"] else 1)
                report = json.loads(result.stdout)
                self.assertEqual(report["images"], row["images"].split())
                if row["images"]:
                    self.assertNotIn("syntax", rules(report))
                else:
                    self.assertEqual(rules(report, "error"), ["syntax"])
                    self.assertEqual(report["findings"][0].get("fix", ""), row["fix"])
                    self.assertEqual(set(statuses(report).values()), {"unknown"})


class ListsAgainstNvcc(Case):
    def test_nvcc_accepts_the_same_rows_and_builds_the_same_images(self):
        nvcc = program("nvcc")
        offered = self.report("probe", "--nvcc", nvcc)["targets"]
        if "100f" not in offered:
            self.skipTest("the rows need CUDA 12.9 or later")
        source = self.write("k.cu", "")
        prefixes = {"elf": "sm_", "ptx": "compute_", "nvvm": "lto_"}
        for row in (row for row in cases("lists.tsv") if row["dialect"] == "nvcc"):
            with self.subTest(row["list"]):
                result = run(nvcc, "--dryrun", "-c", source, *row["list"].split(), code=None)
                built = re.findall(r"kind=(\w+),sm=(\w+)", result.stderr)
                images = sorted(prefixes[kind] + target for kind, target in built)
                self.assertEqual(images, sorted(row["images"].split()))
