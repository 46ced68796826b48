"""Runs every file of cases/, and checks that a bad case cannot pass."""

import json

from case_file import FOLDER, matches, read_case, reader_of
from support import Case

GOOD = "About it.\n--- k.so\nfatbin sm_80\n=== inspect k.so --gpus a100,h100\nexit: 1\n"


class _RunnerCase(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def run_case(self, name, text):
        case = read_case(text)
        for path, data in case.files.items():
            self.write(f"{name}/{path}", data)
        for run in case.runs:
            for minimal in [False] if case.has_archive else [False, True]:
                self.check_run(self.folder / name, run, minimal)

    def check_run(self, folder, run, minimal):
        expected = dict(run.expected)
        code = int(expected.pop("exit"))
        result = self.tool(*run.arguments, "--json", cwd=folder, code=code, minimal=minimal)
        report = json.loads(result.stdout)
        self.assertEqual(report["schema"], 1)
        found = {key: reader_of(key)(report) for key in expected}
        wrong = {key: text for key, text in found.items() if not matches(expected[key], text)}
        self.assertEqual(
            wrong,
            {key: expected[key] for key in wrong},
            f"found and expected, in: {' '.join(run.arguments)}" + " (minimal build)" * minimal,
        )


class Cases(_RunnerCase):
    def test_every_case(self):
        paths = sorted(path for path in FOLDER.iterdir() if path.name != "README.md")
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertEqual(path.suffix, ".case")
                self.run_case(path.stem, path.read_text(encoding="utf-8"))

    def test_the_example_of_the_readme(self):
        readme = (FOLDER / "README.md").read_text(encoding="utf-8")
        self.run_case("readme", readme.split("```")[1].removeprefix("text"))


class BadCases(_RunnerCase):
    def test_a_wrong_expectation_fails(self):
        self.run_case("good", GOOD + "gpus: 8.0=cubin 9.0=none\nerrors: uncovered-gpu\n")
        with self.assertRaises(AssertionError):
            self.run_case("exit", GOOD.replace("exit: 1", "exit: 0"))
        for line in (
            "gpus: 8.0=cubin",
            "package: 8.0=cubin 9.0=jit",
            "file: 8.0=none 9.0=none",
            "rules: no-ptx",
            "errors:",
            "warnings: uncovered-gpu",
            "notes: gap",
            "message uncovered-gpu: H100",
            "message uncoverd-gpu: H100...",
            "path uncovered-gpu: other.so",
            "json files.0.path: other.so",
        ):
            with self.subTest(line), self.assertRaisesRegex(AssertionError, "found and expected"):
                self.run_case("wrong", GOOD + line)
        with self.assertRaises(KeyError):
            self.run_case("key", GOOD + "json no_such_key: 1")

    def test_a_malformed_case_is_refused(self):
        for old, new, words in (
            ("About it.", "", "begins with words"),
            ("--- k.so", "---k.so", "outside any section"),
            ("--- k.so", "--- k.so\n--- k.so", "one new path"),
            ("--- k.so", "--- ../k.so", "outside the case"),
            ("--- k.so", "--- k.so cpu=arm", "bad value"),
            ("--- k.so", "--- k.rar!k.so", "neither a .whl"),
            ("--- k.so", "--- k.fatbin\nrdc sm_80", "not in a .fatbin"),
            ("fatbin sm_80", "fatbn sm_80", "unknown line"),
            ("fatbin sm_80", "fatbin sm80", "bad images"),
            ("fatbin sm_80", "fatbin sm_80 cuont=2", "unknown or repeated option"),
            ("fatbin sm_80", "fatbin sm_80 content=kernels", "bad value"),
            ("=== inspect", "== inspect", "unknown line"),
            ("=== inspect k.so --gpus a100,h100\nexit: 1", "", "needs a file and a run"),
            ("exit: 1", "errors:", "needs exit"),
            ("exit: 1", "exit: 1\nexit: 0", "repeated key"),
            ("exit: 1", "exit: 1\nerrors", "not KEY: TEXT"),
            ("exit: 1", "exit: 1\nerror: gap", "unknown key"),
            ("exit: 1", "exit: 1\nerrors: ...", "always matches"),
            ("exit: 1", "exit: 1\nmessage gap:", "needs a text"),
        ):
            with self.subTest(new), self.assertRaisesRegex(ValueError, words):
                read_case(GOOD.replace(old, new))
