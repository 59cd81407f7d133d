"""Correct pipelines, whose stages pass between producers, consumers and asynchronous copies."""

import random

from races.patterns import block_sync, choose_team, partner
from races.program import Launch


def named_ring(rng: random.Random, launch: Launch) -> str:
    """Warp 0 produces; bar.arrive and bar.sync guard each stage."""
    stages, threads, form = rng.choice([1, 2]), launch.threads, rng.choice(["", "_aligned"])
    return f"""
        __shared__ T handed[{stages}][32];
        for (int k = 0; k < trips; ++k) {{
          const int s = k % {stages};
          if (warp == 0) {{
            if (k >= {stages}) named_sync{form}(3 + s, {threads});
            handed[s][lane] = src[k * 32 + lane];
            named_arrive{form}(1 + s, {threads});
          }} else {{
            named_sync{form}(1 + s, {threads});
            sum += handed[s][{partner(rng, "lane", 32)}];
            if (k + {stages} < trips) named_arrive{form}(3 + s, {threads});
          }}
        }}"""


def copy_groups(rng: random.Random, launch: Launch) -> str:
    team, stages, size = choose_team(rng, launch, whole_warps=True), rng.choice([1, 2, 3]), launch.size_of("T")
    copied = rng.choice([count for count in (4, 8, 16) if size <= count <= 4 * size])
    chunk = copied // size
    length = launch.threads * chunk
    read = f"sum += staged[k % {stages}][(base + {partner(rng, 'rank', team.size)}) * {chunk} + {chunk - 1}];"

    def copy(k: str) -> str:
        return f"async_copy<{copied}>(&staged[{k} % {stages}][t * {chunk}], &src[{k} * {length} + t * {chunk}]);"

    ahead = f"if (k + {stages - 1} < trips) {copy(f'(k + {stages - 1})')}"
    bodies = [[ahead, "async_commit();", f"async_wait<{stages - 1}>();", team.sync, read, team.sync]]
    if stages == 1:
        bodies.append([copy("k"), "async_wait_all();", team.sync, read, team.sync])
    else:
        bodies.append([f"async_wait<{stages - 2}>();", team.sync, ahead, "async_commit();", read])
    body = "\n".join(rng.choice(bodies))
    return team.around(f"""
        __shared__ T staged[{stages}][{length}];
        for (int k = 0; k < {stages - 1}; ++k) {{
          {copy("k")}
          async_commit();
        }}
        for (int k = 0; k < trips; ++k) {{
          {body}
        }}""")


def mbarrier_ring(rng: random.Random, launch: Launch) -> str:
    stages, threads, length = rng.choice([1, 2, 3, 4]), launch.threads, 64
    size, has_producer_warp, by_lane = length * launch.size_of("T"), rng.random() < 0.6, rng.random() < 0.5
    by_stores = has_producer_warp and rng.random() < 0.3
    consumers = threads - 32 * has_producer_warp
    parts = rng.choice([1, 2])

    def produce(k: str) -> str:
        s = f"{k} % {stages}"
        lap = f"{k} / {stages}"
        wait = rng.choice(
            [
                f"bar_wait(&empty[{s}], ({lap} + 1) % 2);",
                f"if ({k} >= {stages}) bar_wait(&empty[{s}], ({lap} - 1) % 2);",
            ]
        )
        if by_stores:
            stores = [f"ring[{s}][lane + {first}] = src[{k} * {length} + lane + {first}];" for first in (0, 32)]
            return "\n".join([wait, *stores, f"bar_arrive(&full[{s}]);"])
        loads = [
            f"bulk_load(&ring[{s}][{first}], &src[{k} * {length} + {first}], &full[{s}], {size // parts});"
            for first in range(0, length, length // parts)
        ]
        return "\n".join([wait, f"bar_arrive_expect(&full[{s}], {size});", *loads])

    arrival = f"bar_arrive(&empty[k % {stages}]);"
    release = f"__syncwarp();\nif (lane == 0) {arrival}" if by_lane else arrival
    consume = f"""
        for (int k = 0; k < trips; ++k) {{
          bar_wait(&full[k % {stages}], k / {stages} % 2);
          sum += ring[k % {stages}][(t * {rng.choice([1, 3])} + k) % {length}];
          {release}"""
    if has_producer_warp:
        producer = "{" if by_stores else f"if ({rng.choice(['lane == 0', 'elect()'])}) {{"
        roles = f"""
            if (warp == {rng.choice([0, threads // 32 - 1])}) {{
              {producer}
                for (int k = 0; k < trips; ++k) {{
                  {produce("k")}
                }}
              }}
            }} else {{
              {consume}
              }}
            }}"""
    else:
        roles = f"""
            for (int k = 0; k < {stages} && k < trips; ++k) {{
              if (t == 0) {{
                {produce("k")}
              }}
            }}
            {consume}
              if (t == 0 && k + {stages} < trips) {{
                {produce(f"(k + {stages})")}
              }}
            }}"""
    return f"""
        __shared__ T ring[{stages}][{length}];
        __shared__ uint64_t full[{stages}];
        __shared__ uint64_t empty[{stages}];
        if (t == 0) {{
          for (int s = 0; s < {stages}; ++s) {{
            bar_init(&full[s], {32 if by_stores else 1});
            bar_init(&empty[s], {consumers // 32 if by_lane else consumers});
          }}
          init_fence();
        }}
        __syncthreads();
        {roles}"""


def bulk_loads(rng: random.Random, launch: Launch) -> str:
    """An mbarrier says that the buffer is full, and a block barrier that it is free."""
    threads, size = launch.threads, launch.threads * launch.size_of("T")
    wait = rng.choice(["{}", "if (warp == 0) {}\n__syncthreads();"]).format("bar_wait(&arrived[0], k % 2);")
    return f"""
        __shared__ T landed[{threads}];
        __shared__ uint64_t arrived[1];
        if (t == 0) bar_init(&arrived[0], 1);
        init_fence();
        __syncthreads();
        for (int k = 0; k < {rng.choice(["1", "trips"])}; ++k) {{
          if (t == 0) bar_arrive_expect(&arrived[0], {size});
          if (t == 0) bulk_load(&landed[0], &src[k * {threads}], &arrived[0], {size});
          {wait}
          sum += landed[{partner(rng, "t", threads)}];
          {block_sync(rng, launch)}
        }}"""


def bulk_stores(rng: random.Random, launch: Launch) -> str:
    stages, threads = rng.choice([1, 2]), launch.threads
    by_block = (block_sync(rng, launch), "t == 0", "0", threads)
    sync, issuer, first, length = rng.choice([by_block, by_block, ("__syncwarp();", "lane == 0", "warp * 32", 32)])
    publish = rng.choice([f"proxy_fence();\n{sync}"] * 2 + [f"{sync}\nif ({issuer}) proxy_fence();"])
    wait = rng.choice(["bulk_wait", "bulk_wait_read"])
    store = (
        f"bulk_store(&dst[(k + 1) * 128 + {first}], &outgoing[k % {stages}][{first}], {length * launch.size_of('T')})"
    )
    return f"""
        __shared__ T outgoing[{stages}][{threads}];
        for (int k = 0; k < trips; ++k) {{
          outgoing[k % {stages}][t] = sum + src[k * {threads} + t];
          {publish}
          if ({issuer}) {{
            {store};
            bulk_commit();
            {wait}<{stages - 1}>();
          }}
          {sync}
        }}
        if ({issuer}) {wait}<0>();"""
