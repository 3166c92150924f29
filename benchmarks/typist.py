"""Just enough of an editor to time the language server."""

import json
import subprocess
import time


class Typist:
    def __init__(self, command, file, slip=('"telegraphMs": ', '"telegraphMs": -'), rule="out-of-range"):
        """`slip` is some text of the file, and what to type in its place to break the rule."""
        self.slip, self.rule = slip, rule
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.text, self.version = file.as_uri(), file.read_text(), 0

    def __enter__(self):
        self.send("initialize", {"capabilities": {}, "processId": None, "rootUri": None}, id=1)
        self.receive()
        self.send("initialized", {})
        time.sleep(2)  # files younger than this are read again each time, and a designer's are older
        document = {"uri": self.uri, "languageId": "json", "version": 0, "text": self.text}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.diagnostics()
        return self

    def __exit__(self, *_):
        self.server.kill()

    def edit(self):
        """Makes a mistake and mends it, in turn."""
        self.version += 1
        text = self.text.replace(*self.slip, self.version % 2)
        document = {"uri": self.uri, "version": self.version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        assert (self.rule in [found.get("code") for found in self.diagnostics()]) == self.version % 2

    def diagnostics(self):
        while (params := self.receive().get("params", {})).get("uri") != self.uri:
            pass
        return params["diagnostics"]

    def send(self, method, params, **id):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **id}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(self.server.stdout.readline, b"\r\n"))
        return json.loads(self.server.stdout.read(int(headers[b"Content-Length"])))
