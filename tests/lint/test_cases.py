"""Runs every file of cases/, as it is and as other editors would have saved it."""

import re

from cases import all_cases
from support import Case


def with_tabs(name, text):
    return re.sub(r"^(?:  )+", lambda indent: "\t" * (len(indent[0]) // 2), text, flags=re.M)


SAVINGS = {
    "CRLF": lambda name, text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda name, text: text.encode("utf-8-sig"),
    "UTF-16": lambda name, text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda name, text: ("\ufeff" + text).encode("utf-16-be"),
    "no last newline": lambda name, text: text.rstrip("\n").encode(),
}


def as_is(name, text):
    return text.encode()


class LintCase(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def project(self, case, label, save=as_is):
        for name, text in case.files.items():
            self.write(f"{case.name}/{label}/{name}", save(name, text))
        return self.folder / case.name / label

    def lint(self, case, folder, *options):
        return self.report("lint", *case.options, *options, cwd=folder, code=None)

    def test_findings_and_lists(self):
        for case in all_cases():
            with self.subTest(case.name):
                folder = self.project(case, "plain")
                report = self.lint(case, folder)
                self.assertEqual(self.finding_rows(report, case.findings), case.findings)
                if case.lists is not None:
                    self.assertEqual(self.list_rows(report), case.lists)
                if case.checked is not None:
                    self.assertEqual(self.checked_rows(report, case.checked), case.checked)
                fails = any(row.split()[1] == "error" for row in case.findings)
                self.tool("lint", *case.options, cwd=folder, code=int(fails))

    def finding_rows(self, report, expected):
        """Each finding, in as much detail as the row that is expected in its place."""
        rows = []
        for finding, wanted in zip(
            report["findings"], [*expected, *[""] * len(report["findings"])]
        ):
            place, _, words = wanted.partition(" | ")
            row = f"{finding['path']}:{finding['line']}"
            if place.count(":") == 2:
                row += f":{finding['column']}"
            row += f" {finding['severity']} {finding['rule']}"
            said = f"{finding['message']} fix: {finding.get('fix')}"
            if words or not wanted:
                row += f" | {words if words and words in said else said}"
            rows.append(row)
        return rows

    def checked_rows(self, report, expected):
        rows = []
        for entry, wanted in zip(report["lists"], [*expected, *[""] * len(report["lists"])]):
            row = f"{entry['path']}:{entry['line']} {' '.join(entry['checked']) or 'nothing'}"
            words, why_not = wanted.partition(" | ")[2], entry["why_not"] or ""
            self.assertEqual(len(entry["checked"]) == 3, not why_not)
            if words or not wanted:
                row += f" | {words if words and words in why_not else why_not}"
            rows.append(row)
        return rows

    def list_rows(self, report):
        return [
            f"{entry['path']}:{entry['line']} {entry['list']}"
            + (f" | {entry['cuda']}" if "cuda" in entry else "")
            for entry in report["lists"]
        ]

    def test_the_way_a_file_is_saved_changes_nothing(self):
        for case in all_cases():
            expected = self.lint(case, self.project(case, "plain"))
            for label in "CRLF", "BOM", "UTF-16":
                with self.subTest(case.name, saved=label):
                    report = self.lint(case, self.project(case, label, SAVINGS[label]))
                    self.assertEqual(report["findings"], expected["findings"])
                    self.assertEqual(report["lists"], expected["lists"])

    def test_tabs_change_only_columns(self):
        def summary(report):
            return [(f["path"], f["line"], f["severity"], f["rule"]) for f in report["findings"]]

        for case in all_cases():
            with self.subTest(case.name):
                expected = self.lint(case, self.project(case, "plain"))
                report = self.lint(case, self.project(case, "tabs", with_tabs))
                self.assertEqual(summary(report), summary(expected))

    def test_fix_keeps_every_other_byte_and_settles(self):
        for case in (case for case in all_cases() if case.findings):
            for label, save in [("plain", as_is), *(SAVINGS.items() if case.fixed else [])]:
                with self.subTest(case.name, saved=label):
                    folder = self.project(case, label, save)
                    first = self.lint(case, folder, "--fix")
                    after = {name: (folder / name).read_bytes() for name in case.files}
                    for name, text in case.fixed.items():
                        self.assertEqual(after[name], save(name, text))
                    if not any(note["kind"] == "fixed" for note in first["notes"]):
                        self.assertEqual(after, {n: save(n, t) for n, t in case.files.items()})
                        continue
                    second = self.lint(case, folder, "--fix")
                    self.assertEqual(second["findings"], first["findings"])
                    self.assertEqual(after, {n: (folder / n).read_bytes() for n in case.files})
