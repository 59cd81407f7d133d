"""Correct uses of shared memory between barriers. Each function returns statements that add what they read to `sum`."""

import random
from dataclasses import dataclass

from races.program import Launch


@dataclass(frozen=True)
class Team:
    """Runs of `size` consecutive threads, each with a barrier of its own."""

    size: int
    sync: str
    # Which threads take part, if not all.
    members: str = ""

    def around(self, statements: str) -> str:
        opening = f"if ({self.members}) {{" if self.members else "{"
        return f"{opening}\nconst int rank = t % {self.size};\nconst int base = t - rank;\n{statements}\n}}"


def block_sync(rng: random.Random, launch: Launch) -> str:
    named = [f"named_sync({rng.randrange(1, 16)}, {launch.threads});", f"named_sync_aligned(1, {launch.threads});"]
    return rng.choice(["__syncthreads();"] * 6 + named)


def choose_team(rng: random.Random, launch: Launch, whole_warps: bool = False) -> Team:
    teams = [
        *[Team(launch.threads, block_sync(rng, launch))] * 6,
        *[Team(32, "__syncwarp();")] * 2,
        Team(32, "__syncwarp();", "warp == 1"),
        Team(32, "named_sync(1 + warp, 32);"),
        Team(16, "__syncwarp(0xffffu << (lane & 16));"),
        Team(8, "__syncwarp(0xffu << (lane & 24));"),
        Team(64, "named_sync(2, 64);", "warp < 2"),
    ]
    if not whole_warps:
        teams.append(Team(16, "__syncwarp(0xffffu);", "lane < 16"))
    if launch.threads == 128:
        teams += [Team(64, "named_sync_aligned(1 + warp / 2, 64);")] * 2
    return rng.choice(teams)


def partner(rng: random.Random, rank: str, size: int) -> str:
    """Another rank, for each rank below `size`."""
    return rng.choice([f"({rank} + 1) % {size}", f"{size - 1} - {rank}", f"({rank} + {size // 2}) % {size}"])


def exchange(rng: random.Random, launch: Launch) -> str:
    team = choose_team(rng, launch)
    read = f"slot[base + {partner(rng, 'rank', team.size)}]"
    return team.around(f"""
        __shared__ T slot[{launch.threads}];
        for (int k = 0; k < trips; ++k) {{
          slot[t] = src[k * {launch.threads} + t];
          {team.sync}
          {rng.choice([f"sum += {read};", f"dst[128 + t] = {read};", f"if (is_set({read})) dst[128 + t] = sum;"])}
          {team.sync}
        }}""")


def tiles(rng: random.Random, launch: Launch) -> str:
    sync, columns, rows = block_sync(rng, launch), launch.columns, launch.rows
    return f"""
        __shared__ T left[{rows}][{columns}];
        __shared__ T right[{rows}][{columns}];
        for (int k = 0; k < trips; ++k) {{
          left[ty][tx] = src[k * 256 + t];
          right[ty][tx] = src[k * 256 + 128 + t];
          {sync}
          for (int j = 0; j < {rows}; j += {(rows + 2) // 3}) {{
            sum += left[ty][j] + right[j][tx];
          }}
          {sync}
        }}"""


def transpose(rng: random.Random, launch: Launch) -> str:
    sync, rows = block_sync(rng, launch), launch.rows
    return f"""
        __shared__ T tile[{2 * rows}][{launch.columns + rng.randrange(2)}];
        for (int k = 0; k < {rng.choice([1, 2])}; ++k) {{
          for (int row = ty; row < {2 * rows}; row += {rows}) {{
            tile[row][tx] = src[(k * {2 * rows} + row) * {launch.columns} + tx];
          }}
          {sync}
          for (int i = t; i < {2 * launch.threads}; i += {launch.threads}) {{
            dst[128 + i] = tile[i % {2 * rows}][i / {2 * rows}];
          }}
          {sync}
        }}"""


def stencil(rng: random.Random, launch: Launch) -> str:
    sync, threads, radius = block_sync(rng, launch), launch.threads, rng.choice([1, 2, 4])
    return f"""
        __shared__ T line[{threads + 2 * radius}];
        line[t + {radius}] = sum;
        if (t < {radius}) line[t] = {rng.choice(["T(0)", "src[256 + t]"])};
        if (t >= {threads - radius}) line[t + {2 * radius}] = src[128 + t];
        for (int k = 0; k < trips; ++k) {{
          {sync}
          sum += line[t] + line[t + {2 * radius}];
          {sync}
          line[t + {radius}] = sum;
        }}"""


def reduction(rng: random.Random, launch: Launch) -> str:
    team = choose_team(rng, launch)
    size, half = team.size, 1 << (team.size - 1).bit_length() - 1
    step = f"if (rank < s && rank + s < {size}) partial[t] += partial[t + s];"
    forms = [
        f"for (int s = {half}; s > 0; s /= 2) {{\n{step}\n{team.sync}\n}}",
        f"""for (int s = 1; s < {size}; s *= 2) {{
          if (rank % (2 * s) == 0 && rank + s < {size}) partial[t] += partial[t + s];
          {team.sync}
        }}""",
    ]
    if size > 32:
        last_warp = f"if (rank < 32) {{\nfor (int s = 16; s > 0; s /= 2) {{\n{step}\n__syncwarp();\n}}\n}}"
        forms.append(f"for (int s = {half}; s > 16; s /= 2) {{\n{step}\n{team.sync}\n}}\n{last_warp}\n{team.sync}")
    return team.around(f"""
        __shared__ T partial[{launch.threads}];
        partial[t] = sum;
        {team.sync}
        {rng.choice(forms)}
        {rng.choice(["", "if (rank == 0) "])}sum += partial[base];""")


def scan(rng: random.Random, launch: Launch) -> str:
    team = choose_team(rng, launch)
    in_place = f"""
        __shared__ T prefix[{launch.threads}];
        for (int s = 1; s < {team.size}; s *= 2) {{
          prefix[t] = sum;
          {team.sync}
          if (rank >= s) sum += prefix[t - s];
          {team.sync}
        }}"""
    ping_pong = f"""
        __shared__ T prefix[2][{launch.threads}];
        int side = 0;
        for (int s = 1; s < {team.size}; s *= 2) {{
          prefix[side][t] = sum;
          {team.sync}
          if (rank >= s) sum += prefix[side][t - s];
          side ^= 1;
        }}"""
    return team.around(rng.choice([in_place, ping_pong]))


def double_buffer(rng: random.Random, launch: Launch) -> str:
    team = choose_team(rng, launch)
    return team.around(f"""
        __shared__ T pair[2][{launch.threads}];
        pair[0][t] = src[t];
        {team.sync}
        for (int k = 0; k < trips; ++k) {{
          if (k + 1 < trips) pair[(k + 1) % 2][t] = src[(k + 1) * {launch.threads} + t];
          sum += pair[k % 2][base + {partner(rng, "rank", team.size)}];
          {team.sync}
        }}""")


def helper_called_twice(rng: random.Random, launch: Launch) -> str:
    sync, warps = block_sync(rng, launch), launch.threads // 32
    before, after, between = rng.sample([sync, "", ""], 3)
    return f"""
        __device__ T total_of(T* totals, T value) {{
          {before}
          if (lane == {rng.choice([0, 31])}) totals[warp] = value;
          {sync}
          for (int w = 0; w < {warps}; ++w) {{
            value += totals[w];
          }}
          {after}
          return value;
        }}
        __shared__ T totals[{warps}];
        sum = total_of(totals, sum);
        {between}
        sum += total_of(totals, src[128 + t]);"""
