"""Holds the kernels of a test that get no warning to the verdicts that the test states.

Reads the output of `cuda-warp-lint --coverage`. The test names each such kernel on a line that
starts with `// PROVED:`, `// CHECKED:` or `// UNDECIDED:`, since a check that gives up is silent
too. With `--order` or `--races`, the verdict is that one, and not the weakest on the kernel's sites.
"""

import collections
import re
import sys
from pathlib import Path

SITE = re.compile(r": (proved|checked|undecided|faulty|unreached): '.*' in '(\w+)', block ")
OF_KERNEL = r": {} (checked|undecided|faulty): '(\w+)', block "
STATED = re.compile(r"^// (PROVED|CHECKED|UNDECIDED): (.*)", re.MULTILINE)

line = re.compile(OF_KERNEL.format(sys.argv[2].lstrip("-"))) if sys.argv[2:] else SITE
statuses = collections.defaultdict(set)
for status, kernel in line.findall(sys.stdin.read()):
    statuses[kernel].add(status)
found = {kernel: "UNDECIDED" if "undecided" in seen else "CHECKED" if "checked" in seen else "PROVED"
         for kernel, seen in statuses.items() if "faulty" not in seen}
stated = {kernel: verdict for verdict, kernels in STATED.findall(Path(sys.argv[1]).read_text())
          for kernel in kernels.split()}
wrong = [f"{kernel}: stated {stated.get(kernel)}, found {found.get(kernel)}"
         for kernel in sorted(stated.keys() | found.keys()) if stated.get(kernel) != found.get(kernel)]
sys.exit("\n".join(wrong) if wrong else 0 if stated else "the test states no verdict")
