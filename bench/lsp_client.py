"""A small language client, for the server's benchmark and its tests."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

Json = Any


def offset_of(text: str, position: Json) -> int:
    """The index in text of a position that counts UTF-16 units."""
    lines = text.split("\n")
    units = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return sum(len(line) + 1 for line in lines[: position["line"]]) + len(units.decode("utf-16-le"))


def position_of(text: str, needle: str) -> Json:
    before = text[: text.index(needle)].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def apply_edits(text: str, edits: Sequence[Json]) -> str:
    spans = [
        (offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"]), edit)
        for edit in edits
    ]
    for start, end, edit in sorted(spans, key=lambda span: span[:2], reverse=True):
        text = text[:start] + edit["newText"] + text[end:]
    return text


def process_tree(pid: int) -> list[int]:
    """A process and all its descendants, parents first."""
    children = []
    for entry in filter(str.isdigit, os.listdir("/proc")):
        try:
            status = Path("/proc", entry, "stat").read_text()
        except OSError:  # It has just ended.
            continue
        if int(status.rpartition(")")[2].split()[1]) == pid:
            children += process_tree(int(entry))
    return [pid, *children]


class Client:
    patience_seconds = 60

    def __init__(self, command: Sequence[str | Path], folder: Path) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.unread: list[Json] = []
        self._versions: dict[Path, int] = {}
        self._last_id = 0
        self._inbox: queue.Queue[Json] = queue.Queue()
        threading.Thread(target=self._read, args=[self.process.stdout], daemon=True).start()

    def _read(self, stream: IO[bytes]) -> None:
        try:
            while header := stream.readline():
                stream.readline()
                self._inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))
        finally:
            self._inbox.put(None)

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Json = None, **fields: Json) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        self.send(json.dumps(message).encode())

    def take(self, wanted: Callable[[Json], bool]) -> Json:
        """Waits for the first message that is wanted, and keeps the others."""
        while not (found := [message for message in self.unread if wanted(message)]):
            if (message := self._inbox.get(timeout=self.patience_seconds)) is None:
                raise EOFError(f"the server quit with status {self.process.wait()}")
            self.unread.append(message)
        self.unread.remove(found[0])
        return found[0]

    def request(self, method: str, params: Json = None) -> Json:
        self._last_id += 1
        self.notify(method, params, id=self._last_id)
        return self.take(lambda message: message.get("id") == self._last_id and "method" not in message)

    def initialize(self, capabilities: Json = None) -> Json:
        params = {"rootUri": self.folder.as_uri(), "capabilities": capabilities or {}}
        reply = self.request("initialize", params)
        self.notify("initialized", {})
        return reply["result"]

    def about(self, path: Path, **params: Json) -> Json:
        return {"textDocument": {"uri": path.as_uri()}, **params}

    def open(self, path: Path, text: str) -> None:
        self._versions[path] = 1
        item = {"uri": path.as_uri(), "languageId": "cuda-cpp", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, path: Path, text: str, **where: Json) -> None:
        self._versions[path] += 1
        params = self.about(path, contentChanges=[{"text": text, **where}])
        params["textDocument"]["version"] = self._versions[path]
        self.notify("textDocument/didChange", params)

    def close(self, path: Path) -> None:
        del self._versions[path]
        self.notify("textDocument/didClose", self.about(path))

    def diagnostics(self, path: Path) -> list[Json]:
        """Waits for the next diagnostics of the file's present version."""

        def wanted(message: Json) -> bool:
            params = message.get("params", {})
            is_current = params.get("version") == self._versions.get(path)
            return bool(params.get("uri") == path.as_uri() and is_current)

        return list(self.take(wanted)["params"]["diagnostics"])

    def stop(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        return self.process.wait(self.patience_seconds)
