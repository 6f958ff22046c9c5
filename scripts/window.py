"""The built game in a window of its own, driven by xdotool and read through its probe."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")).resolve()
GAME = Path(os.environ.get("BARROWMARCH_PROGRAM", TARGET / "debug/barrowmarch")).resolve()

Report = dict[str, Any]


@dataclass
class Window:
    folder: Path
    display: str
    process_id: int

    def until(self, holds: Callable[[Report], object]) -> Report:
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            try:
                seen: Report = json.loads((self.folder / "probe.json").read_text())
                if holds(seen):
                    return seen
            except (FileNotFoundError, KeyError):
                pass
            time.sleep(0.03)
        raise TimeoutError("the game never showed what was waited for")

    def settled(self) -> Report:
        """After frames enough for input to take effect, and for a scene to fade in."""
        frame = self.until(bool)["frame"]
        return self.until(lambda seen: seen["frame"] > frame + 12)

    def send(self, commands: str) -> None:
        subprocess.run(["xdotool", *commands.split()], env={**os.environ, "DISPLAY": self.display}, check=True)

    def do(self, commands: str) -> Report:
        self.send(commands)
        return self.settled()

    def point(self, pixel: list[float]) -> Report:
        return self.do(f"mousemove {round(pixel[0])} {round(pixel[1])}")

    def click(self, label: str) -> Report:
        self.until(lambda seen: label in seen["buttons"])
        self.point(self.settled()["buttons"][label])
        return self.do("click 1")


@contextmanager
def playing(*arguments: str, env: Mapping[str, str] = {}, program: Sequence[str | Path] = ()) -> Iterator[Window]:
    """The log goes to log.txt. `program` is the command that starts another build of the game."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "settings.ron").write_text("(shake: false, volume: 0)")
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"], stdout=subprocess.PIPE)
        assert server.stdout
        display = f":{int(server.stdout.readline())}"
        environment = {**os.environ, **env, "DISPLAY": display, "WAYLAND_DISPLAY": "", "BARROWMARCH_DATA": "."}
        with (folder / "log.txt").open("w") as log:
            game = subprocess.Popen([*(program or [GAME]), *arguments, "--probe", "probe.json"], cwd=folder, env=environment, stderr=log)
        window = Window(folder, display, game.pid)
        try:
            window.settled()
            window.do("search --sync --name Barrowmarch windowfocus mousemove 640 2")
            yield window
        finally:
            for process in (game, server):
                process.terminate()
                process.wait()
