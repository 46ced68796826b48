"""The fix for a built file whose fatbins come from several lists."""

import sys

from support import ROOT, Case

sys.path.append(str(ROOT / "tests/binary"))
from synthetic import fatbin, library


class BuiltFixes(Case):
    def test_a_fix_starts_from_the_list_at_fault(self):
        sound = fatbin("sm_75 sm_90 compute_90")
        stranded = [fatbin("sm_70 sm_80 sm_90a compute_90a", name=f"k{n}") for n in range(3)]
        self.write("mix.so", library(sound, *stranded))
        findings = self.report("inspect", "mix.so", code=1)["findings"]
        (tail,) = (f for f in findings if f["rule"] == "specific-ptx-tail")
        self.assertEqual(tail["fix"], "70-real;80-real;90a-real;90-virtual")
        self.assertEqual(tail["other_fix"], "70-real;80-real;80-virtual;90a-real")
