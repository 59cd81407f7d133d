"""Changed lines, the action, the hook, and the plugin under LLVM's scripts."""

import hashlib
import os
import re
import shutil

import pytest
import yaml
from support import (
    ALLOC,
    ARCH,
    CORRECT,
    FAULTY,
    GUARD,
    KERNEL,
    LAUNCH,
    ROOT,
    commit_all,
    database,
    git,
    lint,
    run,
    write,
)

OLD_FAULT = FAULTY + "\nint unrelated;\n"
ONE_WARP = FAULTY.replace("dim3(32, 4)", "32")
EARLY_EXIT = FAULTY.replace("  if (", "  if (threadIdx.y) return;\n  if (")


@pytest.mark.parametrize("before, after, status", [
    (OLD_FAULT, OLD_FAULT, 0),
    (OLD_FAULT, "/*\n++ other.cu\n@@ -1 +1,99 @@\n*/\n" + OLD_FAULT.replace("unrelated", "renamed"), 0),
    (CORRECT, FAULTY, 1),
    (ONE_WARP, FAULTY, 1),
    (EARLY_EXIT, FAULTY, 1),
    ('#include "absent.h"\n' + CORRECT, '#include "absent.h"\n' + CORRECT + "int more;\n", 2),
], ids=["nothing", "elsewhere", "guard", "launch", "deletion", "unanalysed"])
def test_only_changed_lines_fail(folder, before, after, status):
    path = write(folder / 'src/é "k".cu', before)
    commit_all()
    git("config", "diff.interHunkContext", "50")
    write(path, after)
    printed = lint("--diff-base=main", path.name, *ARCH, status=status, cwd=path.parent).out
    assert ("warning:" in printed) == (status != 0)


ENCLOSED = """__global__ void kernel(int tiles) {
  const unsigned mask = MASK;
  if (threadIdx.x < OUTER) {
    if (threadIdx.x % 32 < INNER) {
      for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x)
        __syncwarp(mask);
    }
  }
  __syncthreads();
}
void run(int tiles) { kernel<<<1, 128>>>(tiles); }
"""
RIGHT = {"MASK": "0xffff", "OUTER": "64", "INNER": "16"}


@pytest.mark.parametrize("change", [{"MASK": "0xffffff"}, {"OUTER": "40"}, {"INNER": "8"}], ids=str)
def test_the_line_that_breaks_a_kernel_is_blamed(folder, change):
    def source(values):
        return re.sub("|".join(values), lambda name: values[name[0]], ENCLOSED)

    write(folder / "k.cu", source(RIGHT))
    commit_all()
    assert "0 undecided" in lint("k.cu", *ARCH, status=0).summary
    write(folder / "k.cu", source(RIGHT | change))
    assert "[cuda-warp-mask]" in lint("--diff-base=main", "k.cu", *ARCH, status=1).out


def test_a_branch_answers_for_its_own_changes(folder):
    write(folder / "old.cu", FAULTY)
    commit_all()
    git("branch", "topic")
    write(folder / "old.cu", CORRECT)
    commit_all()
    git("checkout", "--quiet", "topic")
    git("mv", "old.cu", "moved.cu")
    write(folder / "untracked.cu", FAULTY)
    result = lint("--diff-base=main", "--fix", ".", *ARCH, status=1)
    assert re.findall(r"(\w+\.cu):.* warning:", result.out) == ["untracked.cu"]
    assert "1 finding outside the changed lines" in result.err
    assert (folder / "moved.cu").read_text() == FAULTY


def test_a_unit_with_no_result_is_never_left_out(folder):
    write(folder / "k.cu", CORRECT + "#pragma clang __debug crash\n")
    commit_all()
    assert "is not analysed" in lint("--diff-base=main", "k.cu", *ARCH, status=2).out


def test_a_bad_base_is_named(folder):
    path = write(folder / "k.cu", FAULTY)
    assert "not a git repository" in lint("--diff-base=main", path, status=2).err
    commit_all()
    assert "origin/absent" in lint("--diff-base=origin/absent", path, status=2).err


def run_action(status, **given):
    """Runs the action's step as GitHub's runner does."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: given.get(name.replace("-", "_"), entry["default"]) for name, entry in action["inputs"].items()}
    (step,) = action["runs"]["steps"]
    variables = {name: inputs[re.fullmatch(r"\$\{\{ inputs\.(.*) }}", value)[1]] for name, value in step["env"].items()}
    environment = {**os.environ, **variables, "GITHUB_ACTION_PATH": str(ROOT)}
    return run("bash", "-eo", "pipefail", "-c", step["run"], env=environment, status=status).out


def test_the_action(folder):
    database([write(folder / "k.cu", FAULTY)])
    commit_all()
    printed = run_action(1, program="cuda-warp-lint", sarif_file="my $(file).sarif",
                         arguments="--config={WarningsAsErrors: '*'}\n-j1\n")
    assert printed.startswith("::error file=k.cu,line=5,")
    assert '"ruleId": "cuda-warp-linear"' in (folder / "my $(file).sarif").read_text()
    assert run_action(0, program="cuda-warp-lint", diff_base="HEAD") == ""


@pytest.fixture
def archive(folder):
    """Laid out as a release, around a program that only passes its arguments on."""
    write("release/bin/cuda-warp-lint", '#!/bin/sh\necho from the archive >&2\nexec cuda-warp-lint "$@"\n').chmod(0o755)
    run("tar", "--create", "--xz", "--remove-files", "--file=../linter.tar.xz", "release")
    return folder.parent / "linter.tar.xz"


def test_the_action_with_an_archive(folder, archive):
    database([write(folder / "k.cu", FAULTY)])
    assert run_action(1, archive=str(archive)).startswith("::warning file=k.cu,line=5,")
    assert "not both" in run_action(2, archive=str(archive), program="cuda-warp-lint")


def test_an_archive_is_fetched_once_and_checked(folder, archive, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    script, checksum = ROOT / "scripts/from-archive.sh", hashlib.sha256(archive.read_bytes()).hexdigest()
    for source, complaint in [("", "--archive="), ("absent.tar.xz", "cannot read"), (write("text", "x"), "is not an archive"),
                              (f"{archive.as_uri()}#sha256={'0' * 64}", checksum), (f"{archive.as_uri()}x", "cannot fetch")]:
        assert complaint in run(script, f"--archive={source}", status=2).err
    for _ in range(2):
        assert "from the archive" in run(script, f"--archive={archive.as_uri()}#sha256={checksum}", "--version").err
        archive.unlink(missing_ok=True)


def test_the_pre_commit_hook_with_an_archive(folder, archive):
    hooks = folder.parent / "hooks"
    write(hooks / ".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
    write(hooks / "scripts/from-archive.sh", (ROOT / "scripts/from-archive.sh").read_text()).chmod(0o755)
    commit_all(cwd=hooks)
    hook = {"id": "cuda-warp-lint-archive", "args": [f"--archive={archive}"], "stages": ["pre-commit"]}
    revision = git("rev-parse", "HEAD", cwd=hooks).out.strip()
    write(".pre-commit-config.yaml", yaml.dump({"repos": [{"repo": str(hooks), "rev": revision, "hooks": [hook]}]}))
    database([write(folder / "k.cu", FAULTY)])
    commit_all()
    printed = run("pre-commit", "run", "--all-files", status=1).out
    assert "from the archive" in printed and f"'{GUARD}' selects 4 warps" in printed


def test_the_workflows_pass_actionlint(folder):
    (example,) = re.findall(r"```yaml\n(name:.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    # As a local action, its metadata and the example's inputs are checked too.
    write(folder / ".github/workflows/example.yml", re.sub(r"OWNER/cuda-warp-lint@\S+", "./", example))
    shutil.copytree(ROOT / ".github", folder / ".github", dirs_exist_ok=True)
    shutil.copy(ROOT / "action.yml", folder)
    commit_all()
    assert "Found 0 errors in 3 files" in run("actionlint", "-verbose").err


def test_the_pre_commit_hook(folder):
    hooks = folder.parent / "hooks"
    write(hooks / ".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
    commit_all(cwd=hooks)
    header = write(folder / "k.cuh", ALLOC + KERNEL)
    database([write(folder / "k.cu", '#include "k.cuh"\n' + LAUNCH)])
    commit_all()
    attempt = ["pre-commit", "try-repo", hooks, "--files", header]
    assert f"'{GUARD}' selects 4 warps" in run(*attempt, status=1).out
    write(header, CORRECT.replace(LAUNCH, ""))
    assert "Passed" in run(*attempt).out


def test_the_plugin_under_llvms_scripts(folder):
    path = write(folder / "k.cu", CORRECT)
    database([path])
    commit_all()
    write(path, FAULTY)
    lint("-p", "build", "--emit-compile-commands=clang")
    plugin = lint("--print-plugin-path").out.rstrip("\n")
    options = ["-load", plugin, "-checks=-*,cuda-warp-*", "-clang-tidy-binary", "clang-tidy-22"]
    finding = f"k.cu:5:7: warning: '{GUARD}' selects 4 warps"
    assert finding in run("run-clang-tidy-22", "-p", "clang", *options).out

    diff = ["clang-tidy-diff-22.py", "-p1", "-path", "clang", "-iregex", r".*\.cuh?", *options]
    assert finding in run(*diff, input=git("diff", "-U0").out).out
    commit_all()
    write(path, OLD_FAULT)
    assert finding not in run(*diff, input=git("diff", "-U0").out).out
