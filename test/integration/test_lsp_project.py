"""Databases, configuration, headers and launches across units."""

import pytest
from support import ALLOC, ARCH, CORRECT, FAULTY, GUARD, KERNEL, LAUNCH, LINEAR_GUARD, database, write


def codes(client, path):
    return [found["code"] for found in client.diagnostics(path)]


def changed_on_disk(client, path):
    client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})


def test_the_database_and_the_configuration_are_followed(serve, folder):
    text = FAULTY.replace("dim3(32, 4)", "dim3(32, ROWS)")
    client, path = serve(), write(folder / "src/deep/k.cu", text)
    commands = database([path], "-DROWS=4")
    client.open(path, text)
    assert codes(client, path) == ["cuda-warp-linear"]

    changed_on_disk(client, write(folder / ".clang-tidy", "WarningsAsErrors: '*'\n"))
    assert client.diagnostics(path)[0]["severity"] == 1
    changed_on_disk(client, write(commands, "[{"))
    assert "not a valid compilation database" in client.diagnostics(path)[0]["message"]
    changed_on_disk(client, database([path], "-DROWS=1"))
    assert codes(client, path) == []


def test_a_header_is_analysed_through_a_unit(serve, folder):
    header = write(folder / "include/lib/k.h", ALLOC + KERNEL)
    write(folder / "include/lib/all.h", '#include "../lib/k.h"\n')
    decoy = write(folder / "include/decoy.cu", "#if 0\n#include <lib/all.h>\n#endif\n")
    unit = write(folder / "src/k.cu", "#include <lib/all.h>\n" + LAUNCH)
    database([decoy, unit], f"-I{folder / 'include'}", folder="out")
    client = serve("-p", "out")
    client.open(header, ALLOC + KERNEL)
    (found,) = client.diagnostics(header)
    assert found["relatedInformation"][-1]["location"]["uri"] == unit.as_uri()

    client.change(header, ALLOC + KERNEL.replace(GUARD, LINEAR_GUARD))
    assert codes(client, header) == []
    client.change(header, "\n" + ALLOC + KERNEL)
    assert client.diagnostics(header)[0]["range"]["start"]["line"] == 5
    client.open(unit, "#include <lib/all.h>\n" + LAUNCH.replace("32, 4", "32"))
    assert codes(client, header) == []


ROWS = "constexpr int rows = 4;\n"


@pytest.mark.parametrize("top, library", [
    ('#pragma once\n#include "rows.h"\n', "#pragma once\n" + ROWS),
    ('#include "rows.h"\n', ROWS),
    ('#pragma once\n#include "rows.h"\n', '#pragma once\n#include "k.cuh"\n' + ROWS),
    ('#define COUNT 4\n#include "rows.h"\n', "#pragma once\n" + ROWS.replace("4", "COUNT")),
], ids=["guarded", "unguarded", "cyclic", "configured"])
def test_an_edited_header_keeps_the_meaning_of_its_includes(serve, folder, top, library):
    text = top + FAULTY.replace("32, 4", "32, rows")
    header = write(folder / "lib/k.cuh", text)
    write(folder / "lib/rows.h", library)
    write(folder / "lib/all.h", '#ifndef ALL\n#define ALL\n#include "k.cuh"\n#endif\n')
    write(folder / "rows.h", "#error not this one\n")
    write(folder / "k.cu", '#include "lib/all.h"\n')
    client = serve(*ARCH)
    client.open(header, text)
    assert codes(client, header) == ["cuda-warp-linear"]
    for guard, expected in [(LINEAR_GUARD, []), (GUARD + " ", ["cuda-warp-linear"])]:
        client.change(header, text.replace(GUARD, guard))
        assert codes(client, header) == expected
    write(folder / "lib/rows.h", library.replace("rows = ", "rows = 1 + 0 * "))
    changed_on_disk(client, folder / "lib/rows.h")
    assert codes(client, header) == []


def test_a_header_needs_no_database(serve, folder):
    header = write(folder / "k.cuh", ALLOC + KERNEL)
    write(folder / "src/k.cu", '#include "../k.cuh"\n' + LAUNCH)
    client = serve(*ARCH)
    client.open(header, ALLOC + KERNEL)
    assert codes(client, header) == ["cuda-warp-linear"]
    client.open(folder / "alone.cuh", FAULTY)
    assert codes(client, folder / "alone.cuh") == ["cuda-warp-linear"]
    client.open(folder / "host.cpp", "not even C++")
    assert codes(client, folder / "host.cpp") == []


def test_a_header_that_appears_or_changes_is_noticed(serve, folder):
    client, path, header = serve(*ARCH), folder / "k.cu", folder / "rows.h"
    text = '#include "rows.h"\n' + FAULTY.replace("32, 4", "32, rows")
    client.open(path, text)
    assert "'rows.h' file not found" in str(client.diagnostics(path))
    for rows, expected in [(4, ["cuda-warp-linear"]), (1, [])]:
        changed_on_disk(client, write(header, f"constexpr int rows = {rows};\n"))
        assert codes(client, path) == expected


def test_a_file_keeps_the_editors_name_for_it(serve, folder):
    real = write(folder / "real/k.cu", CORRECT)
    (folder / "link").symlink_to(real.parent)
    database([real], folder=".")
    client = serve()
    client.open(folder / "link/k.cu", FAULTY)
    assert codes(client, folder / "link/k.cu") == ["cuda-warp-linear"]


def test_a_launch_in_another_unit(serve, folder):
    caller = "__global__ void kernel();\n" + LAUNCH
    definer, launcher = write(folder / "a.cu", ALLOC + KERNEL), write(folder / "b.cu", caller)
    database([definer, launcher], folder=".")
    client = serve()
    client.open(definer, ALLOC + KERNEL)
    assert codes(client, definer) == []
    assert codes(client, definer) == ["cuda-warp-linear"]

    client = serve()
    client.open(launcher, caller)
    assert codes(client, launcher) == []
    assert codes(client, definer) == ["cuda-warp-linear"]
    client.change(launcher, caller.replace("32, 4", "32"))
    assert codes(client, definer) == []
    client.change(launcher, caller.replace("kernel", "nowhere"))
    assert codes(client, launcher) == ["cuda-warp-unanalyzed"]
