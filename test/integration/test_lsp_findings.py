"""Diagnostics, fixes and hovers of one unit."""

import re

import pytest
from lsp_client import apply_edits, offset_of, position_of
from support import ALLOC, ARCH, CODE_ACTIONS, CORRECT, FAULTY, GUARD, KERNEL, LAUNCH, ROOT, lint, write

ONE_LINE = FAULTY.replace("// guard", "").replace("\n", " ")


def text_of(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def actions_at(client, path, found):
    params = client.about(path, range=found["range"], context={"diagnostics": [found]})
    return client.request("textDocument/codeAction", params)["result"]


def hover(client, path, text, needle):
    params = client.about(path, position=position_of(text, needle))
    return client.request("textDocument/hover", params)["result"]


def test_unsaved_text_is_analysed(serve, folder):
    client, path = serve(*ARCH), write(folder / "k.cu", CORRECT)
    client.open(path, FAULTY)
    (found,) = client.diagnostics(path)
    assert (found["code"], found["severity"]) == ("cuda-warp-linear", 2)
    assert "4 warps of a 32x4x1 block" in found["message"]
    assert text_of(FAULTY, found["range"]) == GUARD
    related = [note["location"] for note in found["relatedInformation"]]
    assert {place["uri"] for place in related} == {path.as_uri()}
    assert [place["range"]["start"]["line"] for place in related] == [5, 1, 7]

    client.change(path, "dim3(128, 1)", range={
        "start": position_of(FAULTY, "dim3"), "end": position_of(FAULTY, ">>>")})
    assert client.diagnostics(path) == []
    client.notify("textDocument/didSave", client.about(path))
    assert client.diagnostics(path) == []
    assert path.read_text() == CORRECT


@pytest.mark.parametrize("text", [
    FAULTY.replace("\n", "\r\n"),
    FAULTY.replace("  if (", "  /* é 漢 🙂 */ if ("),
    "\ufeff" + ONE_LINE,
], ids=["crlf", "utf-16", "bom"])
def test_the_fix_is_the_command_lines(serve, folder, text):
    flags = [*ARCH, f"-I{ROOT / 'include'}"]
    path = write(folder / "k.cu", text)
    client = serve(*flags)
    client.open(path, text)
    (found,) = client.diagnostics(path)
    assert text_of(text, found["range"]) == GUARD
    (action,) = actions_at(client, path, found)
    assert (action["kind"], action["isPreferred"]) == ("quickfix", True)
    fixed = apply_edits(text, action["edit"]["changes"][path.as_uri()])
    assert "#include <cuda_warp/linear.cuh>" in fixed
    client.change(path, fixed)
    assert client.diagnostics(path) == []
    assert actions_at(client, path, found) == []
    lint("--fix", path, *flags, status=1)
    assert path.read_bytes() == fixed.encode()


def test_hover_draws_the_threads(serve, folder):
    markdown = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    client, path = serve(*ARCH, capabilities=markdown), folder / "k.cu"
    text = FAULTY.replace("dim3(32, 4)", "dim3(64, 2)")
    client.open(path, text)
    client.diagnostics(path)
    for needle in ["/ 32", "alloc();", "tcgen05"]:
        shown = hover(client, path, text, needle)["contents"]["value"]
        assert "2 warps of the 64x2x1 block" in shown and "```" in shown
        assert re.findall(r"warp \d +(\S+)", shown) == ["#" * 32, "." * 32] * 2
    assert text_of(text, hover(client, path, text, "/ 32")["range"]) == GUARD
    assert hover(client, path, text, "void run") is None


HEADERS = {
    "helper": (ALLOC, KERNEL + LAUNCH),
    "whole kernel": (FAULTY, "int main() { run(); }\n"),
    "launch template": (
        "template <class K> void go(K k) { k<<<1, dim3(32, 4)>>>(); }\n",
        ALLOC + KERNEL + "void run() { go(kernel); }\n"),
    "missing header": ('#include "absent.h"\n' + ALLOC, KERNEL + LAUNCH),
    "error in a helper": (ALLOC.replace("  asm", "  undeclared = 1;\n  asm"), KERNEL + LAUNCH),
    "missing typename": (
        ALLOC + "struct S { using type = unsigned; };\ntemplate <class T> struct Box { T value; };\n"
        "template <class T> __global__ void kernel() {\n"
        f"  Box<T::type> box{{1}};\n  if (box.value && {GUARD}) alloc();\n}}\n",
        LAUNCH.replace("kernel", "kernel<S>")),
    "type completed later": (
        ALLOC + "struct Rows;\n" + KERNEL
        + "template <class T> void go() { kernel<<<1, dim3(32, T::count)>>>(); }\n"
        "inline void run() { go<Rows>(); }\n",
        "struct Rows { static constexpr int count = 4; };\nint main() { run(); }\n"),
    "template defined later": (
        ALLOC + "template <int> __global__ void kernel();\n" + LAUNCH.replace("kernel", "kernel<1>"),
        "template <int>\n" + KERNEL),
    "nolint": (
        FAULTY.replace(f"{GUARD})", f"{GUARD}) // NOLINT")
        + KERNEL.replace("kernel", "second"), LAUNCH.replace("kernel", "second").replace("run", "go")),
    "undefined macro": ("#undef FLAT\n" + ALLOC, KERNEL + "#ifndef FLAT\n" + LAUNCH + "#endif\n"),
}


@pytest.mark.parametrize("case", HEADERS)
def test_a_preamble_changes_no_finding(serve, folder, case):
    header_text, body = HEADERS[case]
    text = '#include "k.cuh"\n' + body
    files = [write(folder / "k.cu", text), write(folder / "k.cuh", header_text)]
    flags = [*ARCH, "-DFLAT", "-std=c++17"]
    status = 2 if case in ("missing header", "error in a helper") else 1
    printed = lint(files[0], *flags, status=status).out
    expected = re.findall(r"^.*/(.*):(\d+):(\d+): warning: (.*) \[(.*)\]$", printed, re.MULTILINE)

    client = serve(*flags)
    client.open(files[0], text)
    client.open(files[1], header_text)
    assert expected == [
        (path.name, str(found["range"]["start"]["line"] + 1),
         str(found["range"]["start"]["character"] + 1), found["message"], found["code"])
        for path in files for found in client.diagnostics(path)
    ]


@pytest.mark.parametrize("numbers, answers", [([100, 103], [1]), ([100, 103, 110], [0, 1])])
def test_every_architecture_is_analysed(serve, folder, numbers, answers):
    """Of more than two, the newest is published first."""
    client = serve("--", *(f"-gencode=arch=compute_{n}a,code=sm_{n}a" for n in numbers))
    write(folder / "k.cuh", ALLOC + "#define OLD (__CUDA_ARCH__ == 1000)\n")
    body = KERNEL.replace("    alloc();", "{\n#if OLD\nalloc();\n#endif\n}")
    client.open(folder / "k.cu", '#include "k.cuh"\n' + body + LAUNCH)
    for count in answers:
        assert [found["code"] for found in client.diagnostics(folder / "k.cu")] == ["cuda-warp-linear"] * count


def test_a_fix_is_withheld_once_its_file_has_changed(serve, folder):
    versioned = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
    client = serve(*ARCH, capabilities=CODE_ACTIONS | versioned)
    header = write(folder / "k.cuh", "\ufeff" + ONE_LINE)
    client.open(folder / "k.cu", '#include "k.cuh"\n')
    (found,) = client.diagnostics(header)
    # An editor hides the mark of a file that it loads.
    assert text_of(ONE_LINE, found["range"]) == GUARD
    (change,) = actions_at(client, header, found)[0]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": header.as_uri(), "version": None}
    write(header, " " + ONE_LINE)
    assert actions_at(client, header, found) == []
