"""A long-running command, such as `frontdesk serve`, whose output a test can wait for."""

import queue
import re
import subprocess
import threading

PATIENCE_SECONDS = 90


class Process:
    def __init__(self, *command, **options):
        self.output, self._lines = "", queue.Queue()
        self._process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
        )
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def wait_for(self, pattern):
        """The match in the next line that has one."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE_SECONDS)
            except queue.Empty:
                line = None
            assert line is not None, f"It never printed {pattern!r}:\n{self.output}"
            self.output += line
            if match := re.search(pattern, line):
                return match

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(PATIENCE_SECONDS)
