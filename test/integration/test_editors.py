"""The Neovim set-up in a real Neovim, and the VS Code extension's package."""

import json
import zipfile

import pytest
from support import BUILD, FAULTY, GUARD, ROOT, database, lint, run, write


@pytest.mark.parametrize("text", [
    FAULTY,
    "\ufeff" + FAULTY.replace("  if (", "  /* é🙂 */ if (").replace("\n", "\r\n"),
], ids=["plain", "bom-crlf-emoji"])
def test_neovim_applies_the_fix(folder, monkeypatch, text):
    for kind in ["CONFIG", "DATA", "STATE"]:
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / "home"))
    write(folder / "home/nvim/lsp/cuda_warp_lint.lua", (ROOT / "editors/neovim/cuda_warp_lint.lua").read_text())
    path = write(folder / "k.cu", text)
    database([path], f"-I{ROOT / 'include'}")
    seen = run("nvim", "--headless", "-l", ROOT / "test/integration/neovim.lua", path).out
    assert seen == f"cuda-warp-linear: {GUARD}\n"
    saved = path.read_bytes()
    lint("--fix", write(path, text), status=1)
    assert saved == path.read_bytes() != text.encode()


def test_the_extension_packs(folder):
    run(ROOT / "scripts/package.sh", BUILD, folder, "vsix")
    (path,) = folder.glob("*.vsix")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    manifest = json.loads((folder / "extension/package.json").read_text())
    assert manifest["version"] == lint("--version").out.split()[1]
    assert (folder / "extension" / manifest["main"]).is_file()
    for dependency in manifest["dependencies"]:
        assert (folder / "extension/node_modules" / dependency / "package.json").is_file()
