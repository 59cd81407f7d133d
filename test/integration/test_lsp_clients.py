"""What the specification lets a client send, and what it lets the server send back."""

import json

import pytest
from lsp_client import Client, apply_edits
from support import ARCH, CODE_ACTIONS, FAULTY

EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
LITERALS = {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}
APPLY_EDIT = {"workspace": {"applyEdit": True}}


def actions(client, path, **context):
    params = client.about(path, range=EVERYWHERE, context={"diagnostics": [], **context})
    return client.request("textDocument/codeAction", params)["result"]


def opened(client, folder):
    client.open(folder / "k.cu", FAULTY)
    assert len(client.diagnostics(folder / "k.cu")) == 1
    return client, folder / "k.cu"


@pytest.mark.parametrize("header, code", [
    (b"content-length: %d", -32601),
    (b"CONTENT-LENGTH:\t%d ", -32601),
    (b"content-type: application/vscode-jsonrpc; charset=UTF-8\r\nContent-length:%d", -32601),
    (b'Content-Length: %d\r\nX-Other: 1\r\nContent-Type: application/vscode-jsonrpc; charset="utf8"', -32601),
    (b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-16", -32700),
])
def test_headers(serve, header, code):
    client, body = serve(), json.dumps({"jsonrpc": "2.0", "id": "x", "method": "unknown"}).encode()
    client.write(header % len(body) + b"\r\n\r\n" + body)
    assert client.take(lambda message: "error" in message)["error"]["code"] == code


def test_diagnostics_of_other_servers(serve, folder):
    client, path = opened(serve(*ARCH), folder)
    note = {"location": {"uri": "jar:lib.h", "range": EVERYWHERE}, "message": "here"}
    others = [{"range": EVERYWHERE, "message": "other", **fields} for fields in [
        {"code": 20, "source": "C/C++"}, {"relatedInformation": [note]}, {"tags": [1, 7], "category": 3, "data": None}]]
    assert len(actions(client, path, diagnostics=others)) == 1


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "git:/k.cu?%7B%7D", "vscode-notebook-cell:/a.ipynb#W0"])
def test_documents_that_are_no_files(serve, capfd, uri):
    client, document = serve(*ARCH), {"uri": uri, "languageId": "cuda-cpp", "version": 1, "text": FAULTY}
    params = {"textDocument": document, "contentChanges": [{"text": ""}], "position": EVERYWHERE["start"],
              "range": EVERYWHERE, "context": {"diagnostics": []}}
    for method in ["didOpen", "didChange", "didSave", "didClose"]:
        client.notify(f"textDocument/{method}", params)
        assert client.request("textDocument/hover", params)["result"] is None
        assert client.request("textDocument/codeAction", params)["result"] == []
    assert client.unread == [] and capfd.readouterr().err == ""


@pytest.mark.parametrize("capabilities, provider, has_commands", [
    ({}, False, False), (APPLY_EDIT, True, True), (LITERALS | APPLY_EDIT, {"codeActionKinds": ["quickfix"]}, False)])
def test_the_offer_follows_the_client(folder, capabilities, provider, has_commands):
    client = Client(["cuda-warp-lint", "lsp"], folder)
    offered = client.initialize(capabilities)["capabilities"]
    assert (offered["codeActionProvider"], "executeCommandProvider" in offered) == (provider, has_commands)
    assert client.stop() == 0


def test_a_fix_takes_the_form_that_the_client_knows(serve, folder):
    assert actions(*opened(serve(*ARCH, capabilities={}), folder)) == []
    (literal,) = actions(*opened(serve(*ARCH, capabilities=LITERALS), folder))
    assert "isPreferred" not in literal

    client, path = opened(serve(*ARCH, capabilities=APPLY_EDIT), folder)
    (command,) = actions(client, path)
    assert set(command) == {"title", "command", "arguments"}
    assert client.request("workspace/executeCommand", command)["result"] is None
    asked = client.take(lambda message: message.get("method") == "workspace/applyEdit")
    assert asked["params"]["edit"] == literal["edit"]
    client.send(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": {"applied": True}}).encode())
    client.change(path, apply_edits(FAULTY, literal["edit"]["changes"][path.as_uri()]))
    assert client.diagnostics(path) == []
    assert client.request("workspace/executeCommand", {"command": "other"})["error"]["code"] == -32602


def test_only_the_kinds_that_are_asked_for(serve, folder):
    client, path = opened(serve(*ARCH, capabilities=CODE_ACTIONS), folder)
    for only, count in [(["quickfix", "source"], 1), ([""], 1), (["refactor"], 0), (["quickfix.other"], 0)]:
        assert len(actions(client, path, only=only)) == count
