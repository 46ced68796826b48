"""The tree is what CONTRIBUTING.md says."""

import collections
import re

from support import ROOT, Case

TOOL = ROOT / "tool"
READERS = {"lint", "binary", "probe", "sources", "commands"}
LEVELS = {"base": 0, "model": 1, "document": 1, "settings": 2, **dict.fromkeys(READERS, 3)}
LEVELS.update(verify=4, configure=4, cli=5)


class Layers(Case):
    def test_includes_point_down_and_readers_stand_apart(self):
        files = list(TOOL.rglob("*.[ch]"))
        self.assertGreater(len(files), 100)
        for path in files:
            own = path.relative_to(TOOL).parts[0]
            for other in re.findall(r'(?m)^#include "(\w+)/', path.read_text()):
                self.assertTrue(other == own or LEVELS[other] < LEVELS[own], f"{path}: {other}")

    def test_what_parses_bytes_does_not_judge_them(self):
        for folder in ("format", "package"):
            for path in (TOOL / "binary" / folder).rglob("*.[ch]"):
                self.assertNotRegex(
                    path.read_text(), r'#include "(binary/judge/|model/rules/rules)'
                )

    def test_no_two_headers_define_one_type_name(self):
        places = collections.defaultdict(list)
        for path in TOOL.rglob("*.h"):
            for name in re.findall(r"\b(?:struct|enum|union) (\w+) \{", path.read_text()):
                places[name].append(path.name)
        self.assertGreater(len(places), 100)
        self.assertEqual({name: paths for name, paths in places.items() if len(paths) > 1}, {})
