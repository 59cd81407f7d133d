"""The server's life cycle, and what it survives."""

import os
import signal
import time

import pytest
from lsp_client import Client, process_tree
from support import ARCH, CORRECT, FAULTY, lint


def error_code(reply):
    return reply["error"]["code"]


def test_life_cycle(folder):
    client = Client(["cuda-warp-lint", "lsp"], folder)
    assert error_code(client.request("textDocument/hover", {})) == -32002
    assert client.initialize()["capabilities"]["hoverProvider"]
    assert error_code(client.request("initialize", {})) == -32600
    assert error_code(client.request("textDocument/rename", {})) == -32601
    assert error_code(client.request("textDocument/hover", {"position": "x"})) == -32602
    assert client.request("shutdown")["result"] is None
    assert error_code(client.request("textDocument/hover", {})) == -32600
    client.notify("exit")
    assert client.process.wait(30) == 0


@pytest.mark.parametrize("leave", [lambda c: c.notify("exit"), lambda c: c.process.stdin.close()])
def test_leaving_without_shutdown_fails(folder, leave):
    client = Client(["cuda-warp-lint", "lsp"], folder)
    client.initialize()
    leave(client)
    assert client.process.wait(30) == 1


@pytest.mark.parametrize("argument", ["k.cu", "--fix", "--format=sarif"])
def test_arguments_of_the_command_line_are_refused(folder, argument):
    assert "the language server takes no" in lint("lsp", argument, status=2, input="").err


def test_malformed_messages(serve, folder):
    client, path = serve(*ARCH), folder / "k.cu"
    for body, code in [
        (b"{", -32700),
        (b'"\xff"', -32700),
        (b"[" * 1_000_000, -32700),
        (b"[]", -32600),
        (b"{}", -32600),
        (b'{"jsonrpc": "1.0", "method": "exit"}', -32600),
    ]:
        client.send(body)
        assert error_code(client.take(lambda message: "error" in message)) == code
    client.write(b"Content-Length: 99999999999999\r\n\r\nno header\r\n\r\n")
    client.send(b'{"jsonrpc": "2.0", "id": 7, "result": null}')
    for method in ["didOpen", "didChange", "didSave", "didClose"]:
        for params in [None, 3, {"textDocument": {"uri": "untitled:1"}}, client.about(path)]:
            client.notify(f"textDocument/{method}", params)
    client.notify("workspace/didChangeWatchedFiles", {"changes": [1, {"uri": "file:"}]})

    client.open(path, FAULTY)
    assert len(client.diagnostics(path)) == 1
    for line, character in [(-1, -1), (10**6, 0), (0, 10**6)]:
        where = client.about(path, position={"line": line, "character": character})
        assert client.request("textDocument/hover", where)["result"] is None


def test_half_typed_code(serve, folder):
    client, path = serve(*ARCH), folder / "k.cu"
    client.open(path, "")
    for end in range(0, len(FAULTY), 11):
        client.change(path, FAULTY[:end])
        assert "crashed" not in str(client.diagnostics(path))
    client.change(path, FAULTY.replace("    alloc();", "    alloc(slo"))
    assert {found["code"] for found in client.diagnostics(path)} == {"cuda-warp-unanalyzed"}
    client.change(path, FAULTY)
    assert [found["code"] for found in client.diagnostics(path)] == ["cuda-warp-linear"]


def test_a_crash_is_reported_and_outlived(serve, folder):
    client, path = serve(*ARCH), folder / "k.cu"
    crash = "#pragma clang __debug crash\n"
    client.open(path, FAULTY)
    # In the body, and then in the preamble.
    for text in [FAULTY + crash, crash + FAULTY]:
        client.change(path, text)
        (found,) = client.diagnostics(path)
        assert found["code"] == "cuda-warp-unanalyzed"
        assert "crashed" in found["message"]
    client.change(path, CORRECT)
    assert client.diagnostics(path) == []


def test_stale_work_is_dropped(serve, folder):
    client, path = serve(*ARCH), folder / "k.cu"
    client.open(path, CORRECT)
    client.diagnostics(path)
    # Reading this header never ends, so only a job that is dropped makes way.
    os.mkfifo(folder / "endless.h")
    client.change(path, FAULTY + '#include "endless.h"\n')
    while len(process_tree(client.process.pid)) < 3:
        time.sleep(0.05)
    client.notify("textDocument/hover", client.about(path, position={"line": 0, "character": 0}), id="h")
    client.change(path, FAULTY)
    assert error_code(client.take(lambda message: message.get("id") == "h")) == -32801
    assert len(client.diagnostics(path)) == 1
    assert client.unread == []


def test_a_job_times_out(serve, folder):
    client, path = serve("--timeout=1", *ARCH), folder / "k.cu"
    os.mkfifo(folder / "endless.h")
    client.open(path, FAULTY + '#include "endless.h"\n')
    assert "timed out" in client.diagnostics(path)[0]["message"]


def test_workers_end_with_their_documents(serve, folder):
    client, path = serve(*ARCH), folder / "k.cu"
    client.open(path, FAULTY)
    client.diagnostics(path)
    server, worker = process_tree(client.process.pid)
    os.kill(worker, signal.SIGKILL)
    client.change(path, FAULTY + "\n")
    assert [found["code"] for found in client.diagnostics(path)] == ["cuda-warp-unanalyzed"]
    client.change(path, FAULTY)
    assert [found["code"] for found in client.diagnostics(path)] == ["cuda-warp-linear"]
    client.close(path)
    assert client.diagnostics(path) == []
    assert process_tree(server) == [server]
