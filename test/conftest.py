import pytest
from lsp_client import Client

pytest.register_assert_rewrite("support")
from support import ARCH, CODE_ACTIONS, lint, write


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """Two units make the driver precompile its prelude, which then serves most tests."""
    folder = tmp_path_factory.mktemp("cache")
    sources = [write(folder / name, "") for name in ("a.cu", "b.cu")]
    lint(f"--cache-dir={folder / 'cuda-warp-lint'}", *sources, *ARCH, status=0)
    return folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, shared_cache):
    """Every test runs in an empty folder of its own, whose name needs quoting everywhere."""
    path = tmp_path / "my projèct"
    path.mkdir()
    monkeypatch.chdir(path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_cache))
    return path


@pytest.fixture
def serve(folder):
    """Starts a language server, which must shut down cleanly after the test."""
    clients = []

    def start(*arguments, capabilities=CODE_ACTIONS):
        clients.append(Client(["cuda-warp-lint", "lsp", *arguments], folder))
        clients[-1].initialize(capabilities)
        return clients[-1]

    yield start
    for client in clients:
        assert client.stop() == 0
