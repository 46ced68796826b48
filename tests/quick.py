"""Runs the tests of one folder that need no toolkit and little time: quick.py FOLDER."""

import os
import sys
import unittest

os.environ["ARCHPOLICY_QUICK"] = "1"
from support import LEFT_OUT  # noqa: E402

result = unittest.TextTestRunner().run(unittest.defaultTestLoader.discover(sys.argv[1]))
if not result.wasSuccessful() or not result.testsRun:
    sys.exit(1)
lacking = {reason for _, reason in result.skipped} - {LEFT_OUT}
print(*sorted(lacking), sep="\n")
sys.exit(77 if lacking else 0)
