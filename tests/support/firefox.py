"""A small Marionette client. Playwright drives only its own build of Firefox, and this drives the system's."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

ENTER = "\ue007"
# A free port, and no name is looked up, so that Firefox's own services reach nothing.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.connectivity-service.enabled": False}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Firefox did not get there."
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.command("NewSession", capabilities={})

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def evaluate(self, expression):
        return self.command("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def wait_for(self, expression):
        return wait_until(lambda: self.evaluate(expression))

    def press(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.command("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])


@contextmanager
def running(program, profile):
    """Headless Firefox, with a profile in an empty folder."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    arguments = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "MarionetteActivePort"
            port = int(wait_until(lambda: file.exists() and file.read_text()))
            with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
