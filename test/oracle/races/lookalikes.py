"""Correct patterns that a rule about addresses alone would get wrong."""

import random

from races.patterns import block_sync, partner
from races.program import Launch


def vectors(rng: random.Random, launch: Launch) -> str:
    """One array, accessed by elements and by 16 bytes."""
    sync, threads = block_sync(rng, launch), launch.threads
    quads = threads * launch.size_of("T") // 16
    fill = rng.choice(["reinterpret_cast<const Quad*>(src)[t]", "Quad(0)"])
    return f"""
        __shared__ T packed[{threads}];
        Quad* wide = reinterpret_cast<Quad*>(packed);
        if (t < {quads}) wide[t] = {fill};
        {sync}
        packed[{partner(rng, "t", threads)}] += sum;
        {sync}
        if (t < {quads}) reinterpret_cast<Quad*>(dst)[128 + t] = wide[t];"""


def atomics(rng: random.Random, launch: Launch) -> str:
    sync, bins = block_sync(rng, launch), rng.choice([4, 16, 48])
    addition = f"atomicAdd(&bins[(t * {rng.choice([1, 5, 7])} + k) % {bins}], 1)"
    return f"""
        __shared__ int bins[{bins}];
        for (int k = 0; k < {rng.choice([1, 2])}; ++k) {{
          if (t < {bins}) bins[t] = int(0);
          {sync}
          {rng.choice([f"{addition};", f"sum += T({addition});"])}
          {sync}
          if (t < {bins}) sum += T(bins[t]);
        }}"""


def equal_writes(rng: random.Random, launch: Launch) -> str:
    sync = block_sync(rng, launch)
    index, value = rng.choice(
        [("0", "T(1)"), ("0", "T(k)"), ("0", "src[k]"), ("warp", "T(warp + k)"), ("t % 2", "T(t % 2 + k)")]
    )
    return f"""
        __shared__ T common[4];
        for (int k = 0; k < 2; ++k) {{
          {rng.choice(["", "if (lane == 0) " if index != "t % 2" else "", "if (lane < 4) "])}common[{index}] = {value};
          {sync}
          sum += common[{rng.choice(["0", index])}];
          {sync}
        }}"""


def unused_reads(rng: random.Random, launch: Launch) -> str:
    """Reads that race, or find nothing written, in just the threads or rounds that drop the value."""
    threads, sync = launch.threads, block_sync(rng, launch)
    past_the_warp = f"""
        __shared__ T spare[{threads + 1}];
        spare[t] = sum;
        __syncwarp();
        const T next = spare[t + 1];
        {rng.choice(["if (lane < 31) sum += next;", "if (lane != 31) dst[128 + t] = next;"])}"""
    past_the_last_round = f"""
        __shared__ T spare[2][{threads}];
        T ahead = T(0);
        for (int k = 0; k < trips; ++k) {{
          sum += ahead;
          spare[k % 2][t] = src[k * {threads} + t];
          if (k + 1 < trips) {sync}
          ahead = spare[k % 2][{partner(rng, "t", threads)}];
        }}"""
    overwritten = f"""
        __shared__ T spare[{threads}];
        spare[t] = sum;
        T other = spare[{partner(rng, "t", threads)}];
        {sync}
        other = spare[{partner(rng, "t", threads)}];
        sum += other;"""
    return rng.choice([past_the_warp, past_the_last_round, overwritten])
