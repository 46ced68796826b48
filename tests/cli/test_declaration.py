"""A .archpolicy.yaml with the key `policy`, as the commands read it, and its JSON Schema."""

import json
import re

from support import ROOT, Case, provided, rules, run, statuses

NAME = ".archpolicy.yaml"
KERNEL = "#if __CUDA_ARCH__ >= 890\n__device__ int fast;\n#endif\n"


class _DeclarationCase(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()
        (self.folder / ".git").mkdir()

    def declare(self, text, policy="portable"):
        self.write(NAME, f"policy: {policy}\n{text}\n")

    def suggested(self, *arguments, **options):
        return self.tool("suggest", "--cuda=12.8", *arguments, **options).stdout.strip()


class Commands(_DeclarationCase):
    def test_each_key_is_its_option(self):
        self.write("src/k.cu", KERNEL)
        for text, options in {
            "gpus: [t4, RTX 4090]": ["--gpus=t4,RTX 4090"],
            "gpus: t4\noptional_gpus: [k80, b200]": ["--gpus=t4", "--optional-gpus=k80,b200"],
            "gpus: ampere\nplatform: aarch64": ["--gpus=ampere", "--platform=aarch64"],
            "min: 8.0\nclosed: true": ["--min=8.0", "--closed"],
            "min: 8.0\nclosed: false": ["--min=8.0"],
            "also: [89-real, 90a-real]": ["--also=89-real;90a-real"],
            "requires: [8.0, cp-async]": ["--requires=8.0"],
            "sources: src": ["--sources=src"],
            "driver: 550\nallow: [no-ptx]": ["--driver=550", "--allow=no-ptx"],
        }.items():
            with self.subTest(text):
                self.declare(text)
                declared = self.report("suggest", "--cuda=12.8", cwd=self.folder / "src")
                typed = self.report("suggest", "--cuda=12.8", "--no-config", *options)
                for key in ("list", "gpus", "closed", "platform", "findings"):
                    self.assertEqual(declared[key], typed[key])
                self.assertNotIn("declaration", typed)

    def test_a_report_says_what_it_took(self):
        self.declare("gpus: [t4, h100]")
        report = self.report("check", "90", code=1)
        self.assertEqual(statuses(report), {"7.5": "none", "9.0": "cubin"})
        self.assertEqual((report["declaration"], report["declared"]), (NAME, ["gpus"]))
        self.assertIn(f"using gpus from {NAME}", self.tool("check", "90", code=1).stderr)
        self.assertEqual(rules(self.report("diff", "75;90", "90", code=1), "error"), ["lost-gpu"])

    def test_options_win(self):
        self.declare("gpus: [t4, h100]\noptional_gpus: b200\ncuda: 12.4", "max-perf")
        self.assertEqual(self.tool("suggest", "portable").stdout, "75-real;90-real;90-virtual\n")
        self.assertEqual(self.suggested("--gpus=a100"), "80-real;80-virtual")
        self.assertEqual(self.suggested("portable", "--min=12.0"), "120-real;120-virtual")

    def test_also_does_not_mend_a_list_that_is_judged(self):
        self.declare("gpus: [t4, h100]\nalso: 75-real")
        self.assertIn("uncovered-gpu", rules(self.report("check", "90", code=1)))

    def test_doctor_is_about_this_machine(self):
        self.declare("gpus: k80\ndriver: 470")
        self.assertEqual(self.report("doctor", ".", code=None)["declared"], [])

    def test_which_file_is_read(self):
        self.declare("gpus: t4")
        self.write("other.yaml", "policy: portable\ngpus: h100\n")
        self.write("inner/.git", "")
        self.assertEqual(self.suggested("--config=other.yaml"), "90-real;90-virtual")
        self.assertEqual(self.suggested(cwd=self.folder / "inner"), self.suggested("--no-config"))
        self.write("lint.yaml", "gpus: h100\n")
        for options, words in {
            ("--config=absent.yaml",): "absent.yaml",
            ("--config=lint.yaml",): "has no key 'policy'",
            ("--config=other.yaml", "--no-config"): "disagree",
        }.items():
            self.assertIn(words, self.tool("suggest", *options, code=2).stderr)

    def test_settings_without_a_policy_change_nothing(self):
        plain = self.tool("check", "90")
        for text in (
            "gpus: t4\n# policy: portable\n",
            "gpus: [\n",
            "exclude: [a, policy, b]\nwrong: 1",
        ):
            self.write(NAME, text)
            for minimal in (False, True):
                result = self.tool("check", "90", minimal=minimal)
                self.assertEqual((result.stdout, result.stderr), (plain.stdout, ""))

    def test_however_it_is_saved_no_build_ignores_it(self):
        text = "policy: portable\ngpus: t4\n"
        for content in (
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            text.encode("utf-16"),
            "? policy\n: portable\ngpus: t4\n",
            '{"gpus": ["t4"], "policy": "portable"}',
            "---\n  gpus: t4\n  'policy' :\n    portable\n",
        ):
            self.write(NAME, content)
            self.assertEqual(self.suggested(), "75-real;75-virtual")
            self.assertIn("--no-config", self.tool("check", "90", minimal=True, code=2).stderr)
        self.tool("check", "90", "--no-config", minimal=True)

    def test_a_wrong_key_or_value_names_its_line(self):
        for text, words in {
            "policy: fast": ":1:9: 'fast' is not portable",
            "policy: portable\ngpu: t4": ":2:1: unknown key 'gpu'",
            "policy: portable\ngpus:\n  - t4\n  - h1000": ":4:5: unknown GPU",
            "policy: portable\noptional_gpus: t4": ":2:16: 'optional_gpus' adds to 'gpus'",
            "policy: portable\nalso: native": ":2:7: 'native' is not a list",
            "policy: portable\nrestricted: [90a, 9x]": ":2:19: '9x' is not a list",
            "policy: portable\n\nrequires: wgma": ":3:11: ",
            "policy: portable\ngpus: [": "not YAML",
        }.items():
            self.write(NAME, text)
            self.assertIn(words, self.tool("check", "90", code=2).stderr)
        self.write(NAME, "also: 89-real")
        self.assertIn(":1:7: this key is for a declaration", self.tool("lint", code=2).stderr)


class Schema(_DeclarationCase):
    schema = ROOT / "archpolicy.schema.json"

    def keys_of_the_reader(self, text):
        self.write(NAME, text)
        known = self.tool("lint", code=2).stderr.split("the keys are")[1]
        return set(re.findall(r"\w+", known)) - {"and"}

    def test_it_has_the_keys_of_the_reader(self):
        top = json.loads(self.schema.read_text())["properties"]
        self.assertEqual(set(top), self.keys_of_the_reader("wrong: 1"))
        item = top["lists"]["items"]["properties"]
        self.assertEqual(set(item), self.keys_of_the_reader("lists: [{wrong: 1}]"))

    def test_it_judges_as_the_reader_does(self):
        texts = [path.read_text() for path in (ROOT / "tests/fuzz/corpus/lint_config").iterdir()]
        texts += [self.tool("init", "--dry-run").stdout, "", "gpus: 8.9", "min: '8.0'", "min: new"]
        texts += [f"policy: {name}" for name in ("portable", "max-perf", "native", "fast", "[]")]
        texts += ["closed: yes", "closed: maybe", "driver: 570.86.10", "driver: 12", "cuda: x"]
        texts += ["platform: arm64", "platform: mips", "gpu: t4", "gpus: {t4: 1}", "also: 89-real"]
        texts += ["policy: portable\noptional_gpus: t4", "policy: portable\nsources: [.]", "- a"]
        texts += ["lists: [{cuda: 12.8}]", "lists: [{paths: a, dialect: make}]", "lists: a"]
        texts += ["allow: [{paths: a}]", "allow: [gap, {paths: a, rules: [gap]}]"]
        paths = [self.write(f"{number}.yaml", text) for number, text in enumerate(texts)]
        checker = provided("python", "check-jsonschema") / "bin/check-jsonschema"
        output = run(checker, "--schemafile", self.schema, "-o", "json", *paths, code=1).stdout
        refused = {error["filename"] for error in json.loads(output)["errors"]}
        (self.folder / "empty").mkdir()
        self.write("k.cu", KERNEL)
        for path in paths:
            code = self.tool("lint", "--config", path.name, "empty", code=None).returncode
            self.assertEqual(code == 2, str(path) in refused, path.read_text())
