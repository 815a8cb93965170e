"""Checks that a quoted command's subcommands and options are in the programs' help."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

OPTION = r"--?[a-z][a-z-]*"
QUOTED = r""""[^"]*"|'[^']*'"""


@dataclass
class Command:
    options: set[str]
    subcommands: dict[str, "Command"]

    @classmethod
    def read(cls, *call: str | Path) -> "Command":
        text = subprocess.check_output([*call, "--help"], text=True)
        options = re.findall(rf"^ +(?:(-\w), )?({OPTION})", text, re.MULTILINE)
        listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
        names = set(re.findall(r"^  (\S+)", listing, re.MULTILINE)) - {"help"}
        subcommands = {name: cls.read(*call, name) for name in names}
        return cls({name for pair in options for name in pair}, subcommands)

    def family(self) -> Iterator["Command"]:
        yield self
        for subcommand in self.subcommands.values():
            yield from subcommand.family()

    def unknown(self, words: list[str]) -> list[str]:
        """The subcommand or options among these arguments that do not exist."""
        for at, word in enumerate(words):
            if word in self.subcommands:
                return self.subcommands[word].unknown(words[:at] + words[at + 1 :])
        if self.subcommands and words and re.fullmatch("[a-z][a-z-]*", words[0]):
            return words[:1]
        return [word for word in words if re.fullmatch(OPTION, word) and word not in self.options]


class Names:
    def __init__(self, programs: Path) -> None:
        self.programs = {name: Command.read(programs / name) for name in ("quipdesk", "xtask")}

    def unknown(self, code: str) -> list[str]:
        """The same for a line of shell, or for a part of a call such as `survey links --url`."""
        code = re.sub(QUOTED, "TEXT", code).partition(" #")[0]
        calls = re.findall(r"(?<![\w./-])(?<!-p )(quipdesk|xtask) ([^;|>)]*)", code)
        if calls and not re.match("cargo (?!xtask)|useradd", code):
            return [it for name, rest in calls for it in self.programs[name].unknown(rest.split())]

        # A part is right if it fits anywhere.
        words = code.split() or [""]
        places = [command for program in self.programs.values() for command in program.family()]
        if not re.fullmatch(OPTION, words[0]):
            places = [command for command in places if words[0] in command.subcommands]
        return min((command.unknown(words) for command in places), key=len, default=[])
