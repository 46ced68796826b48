"""Standard input, threads, and the encodings of a saved report."""

import gzip
import json
import random
import subprocess
import zipfile

from support import EMULATOR, TOOL
from synthetic import fatbin, library, ptx
from trees import GOOD, HOPPER, TreeCase, members, placeless, tar_tree, unread, zip_tree

PAIR = {"a.so": GOOD, "b.so": HOPPER}


class StandardInput(TreeCase):
    def test_it_reads_like_a_file(self):
        commented = b"// licence\n" * 2000 + ptx("80")
        for data in (GOOD, commented, gzip.compress(GOOD), zip_tree(PAIR), tar_tree(PAIR, "xz")):
            expected = placeless(self.inspect(data))
            self.assertEqual(placeless(self.piped(data, "inspect", "-")), expected)
            difference = self.piped(data, "diff", "input", "-")
            self.assertEqual((difference["new"]["kind"], difference["findings"]), ("artifact", []))

    def test_nothing_useful_comes(self):
        self.write("good.so", GOOD)
        cases = {b"": "is empty", b"Error: no such image": "neither", zip_tree(PAIR)[:-3]: "cut"}
        for data, words in cases.items():
            self.assertIn(words, self.piped(data, "inspect", "good.so", "-", code=2)["error"])
        self.assertIn("only once", self.piped(GOOD, "inspect", "-", "-", code=2)["error"])

    def test_an_endless_stream_of_no_known_format_is_refused_at_once(self):
        for line in (b"y\n", b"\0", b"// a comment\n"):
            pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
            with subprocess.Popen([*EMULATOR, TOOL, "inspect", "-"], **pipes) as process:
                with self.assertRaises(BrokenPipeError):
                    for _ in range(64):
                        process.stdin.write(line * (2**20 // len(line)))
                self.assertIn(b"neither a binary nor a package", process.stderr.read())
            self.assertEqual(process.returncode, 2)

    def test_diff_tells_a_list_from_a_report(self):
        report = json.dumps(self.inspect(GOOD)).encode()
        for kind, data in {"list": b"80-real;90\r\n", "report": report + b" " * 9000}.items():
            self.assertEqual(self.piped(data, "diff", "-", "input")["old"]["kind"], kind)


class Encodings(TreeCase):
    def test_a_saved_report(self):
        name = "größe-€-\U0001f680.so"
        saved = json.dumps(self.inspect(zip_tree({name: GOOD, "b.so": HOPPER})), ensure_ascii=False)
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            for mark in ("", "\ufeff"):
                with self.subTest(encoding=encoding, mark=mark):
                    data = (mark + "\r\n" + saved).encode(encoding)
                    self.write("saved", data)
                    self.report("diff", "saved", "90a", code=1)
                    self.report("diff", "saved", "90a", "--exclude", name)
                    self.piped(data, "diff", "-", "90a", "--exclude", name)
        self.write("saved", saved.encode("utf-16")[:-1])
        self.assertIn("damaged", self.report("diff", "saved", "90a", code=2)["error"])


class Jobs(TreeCase):
    def test_the_report_is_the_same_on_any_number_of_threads(self):
        generator = random.Random(1)

        def files(count):
            tree = {}
            for index in range(count):
                images = fatbin(f"sm_{generator.choice([75, 80, 86])} compute_90", name=f"k{index}")
                data = library(images, embedded=[bytes(generator.choice([0, 0, 1 << 20, 5 << 20]))])
                tree[f"{generator.random()}.so"] = data[:-9] if index % 7 == 3 else data
            return tree

        zipped = files(30)
        packages = {
            "a.whl": zip_tree(zipped, zipfile.ZIP_STORED),
            "b.tar": tar_tree(files(20)),
            "c.tar.gz": tar_tree(files(5), "gz"),
        }
        small = {f"small/{index}.whl": zip_tree(PAIR) for index in range(40)}
        self.unpack("tree", {**packages, **small, **files(10)})
        outputs = {
            self.tool("inspect", "tree", "--json", "--details", "--jobs", jobs, code=2).stdout
            for jobs in (1, 2, 3, 16, 256)
        }
        self.assertEqual(len(outputs), 1)
        report = self.inspect("tree/a.whl", code=2)
        cut = list(zipped)[3::7]
        self.assertEqual(list(unread(report)), [f"tree/a.whl!{name}" for name in cut])
        self.assertEqual(members(report), [name for name in zipped if name not in cut])

    def test_a_bad_number(self):
        for value in ("0", "-1", "two", "2x", "257"):
            self.assert_refused(GOOD, "--jobs takes a number from 1 to 256", f"--jobs={value}")
        self.inspect(GOOD, "--jobs", "4", minimal=True)
