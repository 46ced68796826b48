"""The manual's links and sections, the man page and completion. test_examples.py has the rest."""

import re
import sys

from pages import PAGES, headings, prose
from support import ROOT, TOOL, Case, program, run


def anchors(page):
    names = headings(page.read_text())
    return {re.sub(r"[^\w\- ]", "", name.lower()).replace(" ", "-") for name in names}


class Pages(Case):
    def test_links(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page.read_text())):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_every_rule_has_a_section_that_starts_with_its_severity(self):
        table = (ROOT / "tool/model/rules/finding.c").read_text()
        names = re.findall(r'\[RULE_\w+\] =\s+\{"([a-z-]+)"', table)
        self.assertGreater(len(names), 40)
        page = (ROOT / "docs/rules.md").read_text()
        sections = re.findall(r"(?m)^### (.*)\n\n(?:Error|Warning|Note)\b", page)
        self.assertCountEqual(sections, names)


class ManPage(Case):
    def test_it_is_current_and_valid(self):
        self.need_full_build()
        page = ROOT / "packaging/archpolicy.1"
        made = run(sys.executable, ROOT / "packaging/manual.py", TOOL).stdout
        self.assertEqual(
            page.read_text(), made, "run the command at the top of packaging/manual.py"
        )
        shown = run(program("groff"), "-man", "-Tascii", "-ww", "-P-cbou", page)
        self.assertEqual(shown.stderr, "")
        self.assertIn("--require-gpu", shown.stdout)


class Picture(Case):
    def test_it_is_current(self):
        drawn = run(sys.executable, ROOT / "packaging/picture.py", TOOL).stdout
        self.assertIn("[specific-ptx-tail]", drawn)
        hint = "run the command at the top of packaging/picture.py"
        self.assertEqual((ROOT / "docs/report.svg").read_text(), drawn, hint)


class Completion(Case):
    def test_words(self):
        for line, expected in {
            "ch": "check",
            "--s": "--suggest",
            "--suggest m": "max-perf",
            "suggest --fa": "--fallback",
            "suggest --format t": "torch",
            "check --format m": "markdown",
            "check --feature w": "wgmma",
            "inspect li": "",
        }.items():
            script = (
                'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                '_archpolicy "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"'
            )
            completion = ROOT / "packaging/completion.bash"
            result = run("bash", "-c", script, "bash", completion, TOOL, *line.split())
            self.assertEqual(result.stdout.strip(), expected, line)
