"""python -m archpolicy is the archpolicy command."""

import os
import site
import subprocess
import sys

from . import ToolError, executable


def _environment() -> list[str]:
    """The folders that this interpreter's packages are in."""
    prefix = os.path.join(sys.prefix, "")
    # Take the whole prefix of a virtual or conda environment, since conda keeps libraries outside
    # site-packages. A system prefix such as /usr has too much else.
    is_own = sys.prefix != sys.base_prefix or os.path.isdir(prefix + "conda-meta")
    sites = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        sites.append(site.getusersitepackages())
    if is_own:
        sites = [sys.prefix, *(s for s in sites if not os.path.join(s, "").startswith(prefix))]
    return list(dict.fromkeys(os.path.realpath(s) for s in sites if os.path.isdir(s)))


def main() -> int:
    if sys.argv[1:2] == ["doctor"]:
        os.environ["ARCHPOLICY_ENVIRONMENT"] = os.pathsep.join(_environment())
    try:
        command = [executable(), *sys.argv[1:]]
        if os.name == "posix":
            os.execv(command[0], command)
        return subprocess.call(command)  # exec on Windows would not wait for it
    except (ToolError, OSError) as error:
        print(f"archpolicy: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
