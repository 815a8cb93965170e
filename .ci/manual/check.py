"""Runs the commands in the manual's `sh` and `console` blocks, and checks those in its prose.

Each page is one bash script, run in its own copy of `files/` with its own QUIPDESK_HOME. The
stand-ins in `bin/` cut long jobs short. Every URL but the desk's leads to `site/`, on loopback.
Output is not compared. A command that cannot run here goes in `not-run.toml`.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from names import Names

HERE = Path(__file__).resolve().parent
NOT_RUN = tomllib.loads((HERE / "not-run.toml").read_text())
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# What opens a command in each kind of block. The other kinds hold none.
PROMPTS = {"sh": "", "console": "$ "}
OTHER_BLOCKS = {"ini", "json", "rust", "text", "toml"}
DESK = "http://127.0.0.1:8642"
LONGEST_PAGE_SECONDS = 1200


class Site(SimpleHTTPRequestHandler):
    """A news site, a wiki and a chat server, whose answers are files."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def commands(page: Path) -> Iterator[tuple[int, str]]:
    """Each command of a page's blocks, with its line's number."""
    text = page.read_text()
    for block in BLOCK.finditer(text):
        if block[1] in OTHER_BLOCKS:
            continue
        if block[1] not in PROMPTS:
            sys.exit(f"{page}:{line_of(text, block.start())}: is this block sh, console or text?")
        prompt = re.escape(PROMPTS[block[1]])
        for command in re.finditer(rf"^ *{prompt}((?:.*\\\n)*.+)", block[2], re.MULTILINE):
            yield line_of(text, block.start(2) + command.start()), command[1].replace("\\\n", "")


def quotations(page: Path) -> Iterator[tuple[int, str]]:
    """Each piece of code in a page's prose and tables, with its line's number."""
    text = BLOCK.sub(lambda block: "\n" * block[0].count("\n"), page.read_text())
    for span in re.finditer("`([^`]+)`", text):
        yield line_of(text, span.start()), " ".join(span[1].split())


def excuses(command: str) -> set[str]:
    return {pattern for pattern in NOT_RUN if fnmatchcase(command, pattern)}


def excused(page: Path) -> list[tuple[int, str]]:
    return [(number, command) for number, command in commands(page) if excuses(command)]


def script(page: Path, site: str) -> str:
    """The commands to run, each on the line that it has in the page."""
    text = f"set -Eeuo pipefail; trap 'echo \"{page}:$LINENO: this command failed\"' ERR"
    for number, command in commands(page):
        if not excuses(command):
            command = re.sub(r"https?://[\w.:-]+", site, command.replace(DESK, "$(<desk-address)"))
            text += "\n" * (number - line_of(text, len(text))) + command
    return text


def run(page: Path, files: Path, site: str) -> bool:
    # The caller's keys and addresses stay out of it.
    own = re.compile("QUIPDESK_(?!SHARED)|NEWSAPI_")
    environment = {name: value for name, value in os.environ.items() if not own.match(name)}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        shutil.copytree(files, folder, dirs_exist_ok=True)
        environment |= {
            "PATH": f"{HERE / 'bin'}:{os.environ['PATH']}",
            "QUIPDESK_HOME": f"{folder}/home",
            "QUIPDESK_WIKIPEDIA_URL": f"{site}/w/api.php",
            "SITE": site,
        }
        shell = subprocess.Popen(
            ["bash", "-c", script(page, site)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            has_passed = shell.wait(LONGEST_PAGE_SECONDS) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        if not has_passed:
            log.seek(0)
            print(*log.readlines()[-20:], sep="", end="")
        return has_passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    parser.add_argument("--no-run", action="store_true", help="check only the names")
    args = parser.parse_intermixed_args()
    manual = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    pages = args.pages or manual

    names = Names(Path(os.environ["PROGRAMS"]))
    faults = [
        f"{page}:{number}: no help has `{name}`, as in `{code}`"
        for page in pages
        for number, code in [*excused(page), *quotations(page)]
        for name in names.unknown(code)
    ]
    used = {it for page in manual for _, command in excused(page) for it in excuses(command)}
    faults += [f"not-run.toml: no command matches `{it}`" for it in NOT_RUN if it not in used]

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=str(HERE / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for page in [] if args.no_run else pages:
        start = time.monotonic()
        if not run(page, args.files, f"http://127.0.0.1:{server.server_port}"):
            faults.append(f"{page}: a command failed")
        print(f"{time.monotonic() - start:5.0f} s  {page}", flush=True)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
