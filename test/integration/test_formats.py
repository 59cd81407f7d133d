"""SARIF, GitHub's annotations and --output."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from lsp_client import apply_edits
from support import ARCH, CORRECT, FAULTY, GUARD, ROOT, commit_all, lint, write

SCHEMA = Path(os.environ["SARIF_SCHEMA"])


def sarif(*words, status=1, **options):
    log = json.loads(lint("--format=sarif", *words, status=status, **options).out)
    jsonschema.validate(log, json.loads(SCHEMA.read_text()), format_checker=jsonschema.FormatChecker())
    (only,) = log["runs"]
    return only


def as_edit(region, text):
    def position(end):
        return {"line": region[end + "Line"] - 1, "character": region[end + "Column"] - 1}

    return {"range": {"start": position("start"), "end": position("end")}, "newText": text}


def test_sarif_places_an_error_of_the_command_line():
    (result,) = sarif(write("k.cu", CORRECT), *ARCH, "-include", "absent.h", status=2)["results"]
    assert "'absent.h' file not found" in result["message"]["text"]
    for place in result["locations"] + result["relatedLocations"]:
        assert place["physicalLocation"]["artifactLocation"]["uri"] == "k.cu"


def test_sarif_result(folder):
    text = FAULTY.replace("  if (", "  /* é🙂 */ if (").replace("\n", "\r\n")
    path = write(folder / "src dir/k#1.cu", text)
    commit_all()
    flags = [*ARCH, f"-I{ROOT / 'include'}"]
    log = sarif(path.name, *flags, cwd=path.parent)
    assert log["originalUriBaseIds"]["SRCROOT"]["uri"] == folder.as_uri() + "/"
    assert {rule["id"]: rule["help"]["markdown"] for rule in log["tool"]["driver"]["rules"]} == {
        page.stem: page.read_text() for page in ROOT.glob("docs/checks/cuda-warp-*.md")}

    (result,) = log["results"]
    assert (result["ruleId"], result["level"]) == ("cuda-warp-linear", "warning")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "src%20dir/k%231.cu", "uriBaseId": "SRCROOT"}
    assert apply_edits(text, [as_edit(place["region"], "@")]) == text.replace(GUARD, "@")
    related = result["relatedLocations"]
    assert [note["physicalLocation"]["region"]["startLine"] for note in related] == [6, 2, 8]

    (change,) = result["fixes"][0]["artifactChanges"]
    edits = [as_edit(edit["deletedRegion"], edit["insertedContent"]["text"]) for edit in change["replacements"]]
    lint("--fix", path, *flags, status=1)
    assert path.read_bytes() == apply_edits(text, edits).encode()


def test_fingerprints_are_stable_and_distinct(folder):
    twice = FAULTY + FAULTY.replace("kernel", "second").replace("alloc(", "take(").replace("run", "go")

    def fingerprints(checkout, text):
        write(checkout / "k.cu", text)
        results = sarif("k.cu", *ARCH, cwd=checkout)["results"]
        return [result["partialFingerprints"]["cudaWarp/v1"] for result in results]

    first = fingerprints(folder / "one", twice)
    assert len(set(first)) == 2
    assert fingerprints(folder / "two", "// More.\n\n" + twice.replace("  if (", "\tif(")) == first


def test_source_text_stays_text(folder):
    guard = b"threadIdx.x /*\xe9 a[i](2)*/ % 32 < int{32} && threadIdx.x < 32"
    name = "a,b:c%0A\n::error::d.cu"
    write(folder / name, FAULTY.encode().replace(GUARD.encode(), guard))
    (result,) = sarif(name, *ARCH)["results"]
    assert "/*<E9> a[i] (2)*/ % 32 < int{{32}}" in result["message"]["text"]
    assert unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) == name

    (line,) = lint("--format=github", name, *ARCH, status=1).out.splitlines()
    properties, message = re.fullmatch(r"::warning ([^:]*)::(.*)", line).groups()
    assert {key: unquote(value) for key, value in (entry.split("=") for entry in properties.split(","))} == {
        "file": name, "line": "5", "endLine": "5", "col": "7", "endColumn": str(6 + len(guard)),
        "title": "cuda-warp-linear"}
    assert "% 32 < int{32}" in unquote(message)
    assert f"\n{name}:8: launched with a 32x4x1 block" in unquote(message)


def test_clean_and_unanalysed_runs(folder):
    assert sarif(write(folder / "ok.cu", CORRECT), *ARCH, status=0)["results"] == []
    results = sarif(write(folder / "k.cu", '#include "absent.h"\n' + CORRECT), *ARCH, status=2)["results"]
    assert {result["ruleId"] for result in results} == {"cuda-warp-unanalyzed"}


@pytest.mark.parametrize("name", ["text", "sarif", "github"])
def test_output_goes_to_a_file(folder, name):
    words = [f"--format={name}", write(folder / "k.cu", FAULTY), *ARCH]
    assert lint("--output", "out/../found", *words, status=2).out == ""
    assert lint("--output", "found", *words, status=1).out == ""
    assert (folder / "found").read_text() == lint(*words, status=1).out != ""


@pytest.mark.parametrize("words, cause", [
    (["--format=xml"], "xml"),
    (["--format=sarif", "--coverage"], "--format=text"),
    (["--output=k.cu"], "is a source file"),
    (["--output=/dev/full"], "No space left"),
])
def test_bad_output_options(folder, words, cause):
    path = write(folder / "k.cu", FAULTY)
    assert cause in lint(*words, "k.cu", *ARCH, status=2).err
    assert path.read_text() == FAULTY
