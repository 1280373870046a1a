"""A real terminal to run mlstep in."""

import os
import sys

import pexpect
import pyte


class Screen:
    """mlstep in a real pseudo-terminal, 80 by 60."""

    def __init__(self, *words):
        environment = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
        self.child = pexpect.spawn(
            sys.executable, ["-m", "mlstep", *words], dimensions=(60, 80), env=environment, encoding="utf-8"
        )
        self.screen = pyte.Screen(80, 60)
        self.screen.write_process_input = self.child.send  # answers the query for the cursor's position
        self.stream = pyte.Stream(self.screen)

    def wait_for(self, text, prompt=True):
        """Until the text is on the screen, and the program is waiting at an empty prompt."""
        while True:
            lines = [line.rstrip() for line in self.screen.display]
            if text in "\n".join(lines) and (not prompt or lines[self.screen.cursor.y] == ">"):
                return
            self.stream.feed(self.child.read_nonblocking(4096, timeout=60))

    def reply(self, keys, text):
        self.child.send(keys + "\r")
        self.wait_for(text)
