import re

from support import Case


class Usage(Case):
    def test_every_command_has_help_with_examples(self):
        commands = re.findall(r"^  ([a-z]+)   ", self.tool("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"suggest", "check", "probe", "inspect", "verify"}, set(commands))
        if "minimal" in self.tool("--version").stdout:
            commands = set(commands) - {"init", "lint"}
        for command in commands:
            text = self.tool(command, "--help").stdout
            self.assertRegex(text, rf"(?s)^Usage: archpolicy {command} .*Examples:\n.*archpolicy")
            self.assertEqual(
                re.findall(r"(?m)^  --(?:no-)?config", text), ["  --config", "  --no-config"]
            )
            self.assertEqual(self.tool("help", command).stdout, text)

    def test_version_names_the_build(self):
        version = self.tool("--version", minimal=True).stdout
        self.assertRegex(version, r"^archpolicy \d+\.\d+\.\d+ \(minimal build\)\n$")

    def test_the_minimal_build_names_what_lint_needs(self):
        for command in ("lint", "init"):
            self.assertIn("libyaml", self.tool(command, minimal=True, code=2).stderr)

    def test_mistakes_exit_with_2_and_say_what_is_right(self):
        for arguments, words in {
            "": "Usage:",
            "chek 80": "the nearest is 'check'",
            "check": "needs a LIST",
            "check 80 --gpu h100": "did you mean --gpus?",
            "check 80 --gpus": "--gpus needs a value",
            "check 80 --gpus --closed": "--gpus needs a value",
            "check 80 --closed=yes": "takes no value",
            "check 80 --cuda 12": "a version such as 12.8",
            "check 80 --cuda 12.7": "the table has no CUDA 12.7",
            "check 80 --cuda 12.8 --nvcc nvcc": "give one",
            "check 80 --driver 12.8": "such as 570",
            "check 80 --min new": "such as 7.5",
            "check 80 --platform mips": "x86_64 or aarch64",
            "check 80 --dialect make": "cmake, torch",
            "check 80 --format sarif": "text, json or markdown",
            "check 80 --allow noptx": "the nearest is 'no-ptx'",
            "suggest fast": "portable, max-perf or native",
            "suggest portable native": "one POLICY",
            "suggest --format bazel": "cmake, torch, nvcc, images or numbers",
            "suggest native --fallback native": "portable or max-perf",
            "probe nvcc": "--nvcc",
            "verify": "needs a FILE",
            "verify missing.so": "missing.so",
        }.items():
            with self.subTest(arguments):
                result = self.tool(*arguments.split(), code=2)
                self.assertIn(words, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_value_that_a_later_one_overrules_is_named_once(self):
        said = self.tool("check", "120", "--cuda=12.4", "--cuda=13.0", "--cuda=13.0").stderr
        self.assertEqual(
            said, "archpolicy: --cuda takes one value, so '12.4' is ignored and '13.0' counts\n"
        )

    def test_standard_input_has_a_limit(self):
        limit = 16 << 20
        self.assertEqual(
            self.report("check", "-", stdin=" " * (limit - 3) + "8.0")["images"], ["sm_80"]
        )
        self.assertIn(
            "limit of 16 MiB", self.tool("check", "-", stdin=" " * limit + "8", code=2).stderr
        )

    def test_trouble_is_json_too(self):
        report = self.report("check", "80", "--cuda", "x", code=2)
        self.assertEqual(report["findings"], [])
        self.assertIn("--cuda", report["error"])
