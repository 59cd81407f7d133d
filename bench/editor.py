"""The language server: an edit against a cold run, and memory over many edits."""

import sys
import time
from pathlib import Path
from statistics import median

from harness import Bench, measure
from lsp_client import Client, process_tree
from workloads import edited_kernel

EDITS = 500
EDITS_PER_COLD_RUN = 50
FLAGS = ["--", "-arch=sm_90a", "-std=c++17"]


def resident_mib(server: int) -> float:
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in process_tree(server)]
    return sum(int(status.split("VmRSS:")[1].split()[0]) for status in statuses) / 1024


def editor(bench: Bench) -> None:
    source = bench.write("pipeline.cu", edited_kernel(0))
    client = Client([bench.linter, "lsp", *FLAGS], bench.folder)
    client.initialize()
    client.open(source, edited_kernel(0))
    client.diagnostics(source)

    cold, warm, memory = [], [], []
    for edit in range(1, EDITS + 1):
        start = time.perf_counter()
        client.change(source, edited_kernel(edit))
        found = [entry["code"] for entry in client.diagnostics(source)]
        warm.append(time.perf_counter() - start)
        if found != ["cuda-warp-linear"] * (edit % 2):
            sys.exit(f"edit {edit} gave {found}")
        memory.append(resident_mib(client.process.pid))
        # Spread over the run, so that both sides meet the same load.
        if edit % EDITS_PER_COLD_RUN == 0:
            cold.append(measure(bench.linter, "--no-cache", source, *FLAGS).seconds)
    client.stop()
    bench.report("edit / cold run", median(warm), median(cold), "s", 0.25)
    bench.report(f"memory after {EDITS} edits / after 10", memory[-1], memory[9], "MiB", 1.02)
