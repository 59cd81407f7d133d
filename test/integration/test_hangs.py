"""How a hang is shown: the timeline, the coverage, the summary and SARIF's code flow."""

import re

from support import ARCH, commit_all, lint, write
from test_formats import sarif

HANGS = """__global__ void kernel(int rounds) {
  if (threadIdx.x < 32)
    for (int round = 0; round < rounds; ++round)
      asm volatile("barrier.sync 1, 64;");
  else
    for (int round = 0; round <= rounds; ++round)
      asm volatile("barrier.sync 1, 64;");
}
void run(int rounds) { kernel<<<1, 64>>>(rounds); }
"""
ENDS = HANGS.replace("<= rounds", "< rounds")


def test_timeline_ends_in_the_wait():
    lines = [line.strip() for line in lint(write("k.cu", HANGS), "--explain", *ARCH, status=1).out.splitlines()]
    assert lines[lines.index("warp 0") + 1] == "| warp 1"
    assert "* |  line 4    arrive at barrier 1" in lines
    assert lines[-1] == "| *  line 7    wait forever at barrier 1, which has 32 of 64 threads"


def test_a_run_that_ends_is_checked_and_not_proved():
    write("k.cu", ENDS)
    for _ in ("cold", "from the cache"):
        ended = lint("k.cu", "--coverage", *ARCH, status=0)
        assert re.search(r"k.cu:1:17: order checked: 'kernel', block 64x1x1: it ends on \d+ witness", ended.out)
        assert ended.summary.endswith(
            "0 undecided; 2 sites checked; kernels: 1 judged, 0 not judged; order: 1 checked, 0 faulty, 0 undecided")


def test_a_spent_budget_is_undecided():
    write("k.cu", ENDS.replace(">>>(rounds)", ">>>(1 << 30)"))
    assert "order undecided: 'kernel', block 64x1x1: its run is longer than the step budget" in lint(
        "k.cu", "--coverage", *ARCH, status=0).out


def test_code_flow_has_a_thread_for_each_role():
    (result,) = sarif(write("k.cu", HANGS), *ARCH)["results"]
    flows = {flow["id"]: flow["locations"] for flow in result["codeFlows"][0]["threadFlows"]}
    assert list(flows) == ["warp 0", "warp 1"]
    last = max(flows["warp 0"] + flows["warp 1"], key=lambda step: step["executionOrder"])["location"]
    assert last["message"]["text"].startswith("wait forever")
    assert last["physicalLocation"]["region"]["startLine"] == 7


def test_a_change_anywhere_in_the_kernel_is_blamed(folder):
    write(folder / "k.cu", ENDS)
    commit_all()
    write(folder / "k.cu", HANGS)
    assert "[cuda-warp-deadlock]" in lint("--diff-base=main", "k.cu", *ARCH, status=1).out
