"""Times each command and API route at three sizes, on Linux, with the models already fetched."""

import csv
import gzip
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter
from typing import Any

Prepare = Callable[[int], None]
Row = list[str]
DATA = Path(os.environ.get("QUIPDESK_SHARED", "../shared")).resolve() / "data/en"
# Each run has a folder of its own, so these paths give it a new home and the one shared index.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "QUIPDESK" not in name}
ENVIRONMENT |= {"QUIPDESK_HOME": "home", "HF_HUB_OFFLINE": "1", "BOT_TOKEN": "unused"}
LIBRARY = "--index ../library"
# A withheld story costs next to nothing, and would flatter the figures.
STORIES = "--allow-sensitive -i in.jsonl"
SURVEY = "survey create trial in.jsonl --form satire --field onion,e_context"
LINES = "-i in.jsonl --field headline"


def start(command: str, **streams: Any) -> subprocess.Popen[str]:
    return subprocess.Popen([binary, *command.split()], env=ENVIRONMENT, text=True, **streams)


def await_peak_memory(process: subprocess.Popen[str]) -> str:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # Linux starts a child's peak at its parent's, so a smaller one cannot be seen.
    is_bound = usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{'≤ ' if is_bound else ''}{usage.ru_maxrss * 1024 / 1e6:,.0f} MB"


def run(command: str) -> tuple[float, str]:
    """The seconds and memory of a command. Only a few failed stories in a batch are forgiven."""
    with open("errors.log", "w") as log:
        began = perf_counter()
        process = start(command, stdout=subprocess.DEVNULL, stderr=log)
        memory, seconds = await_peak_memory(process), perf_counter() - began
    errors = Path("errors.log").read_text()
    tally = re.search(r"(\d+) of (\d+) stories failed", errors)
    are_few = tally is not None and int(tally[1]) <= (int(tally[2]) + 8) // 10
    if process.returncode != 0 and not (process.returncode == 1 and are_few):
        sys.exit(f"`{command}` ended with status {process.returncode}:\n{errors[-2000:]}")
    return seconds, memory


def rows(name: str, *keys: str) -> Iterator[dict[str, str]]:
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        picked = ({key: row.get(key) for key in keys} for row in map(json.loads, lines))
        yield from (row for row in picked if all(row.values()))


def sample(name: str, *keys: str) -> Prepare:
    def write(count: int) -> None:
        with open("in.jsonl", "w") as file:
            file.writelines(json.dumps(row) + "\n" for row in islice(rows(name, *keys), count))

    return write


headlines, pairs = sample("stories", "headline"), sample("paper_contexts", "headline", "context")
outputs = sample("paper_generations", "context", "onion", "e_context")


def rated_survey(stories: int) -> None:
    outputs(stories)
    run(SURVEY)
    run("survey export trial --output sheet.csv")
    randint = random.Random(0).randint
    with open("sheet.csv", encoding="utf-8-sig") as sheet, open("filled.csv", "w") as filled:
        print("id,rater,coherent,onion,funny", file=filled)
        for item, rater in product((row["id"] for row in csv.DictReader(sheet)), "abc"):
            print(item, rater, randint(0, 1), randint(0, 1), randint(1, 3), sep=",", file=filled)
    run("survey import trial filled.csv")


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None: ...


def feed_with_news(count: int) -> None:
    """A bot past its first pass. Its line waits for approval, so nothing is posted."""
    site = f"http://127.0.0.1:{feeds.server_port}"
    account = f'service = "mastodon"\nserver = "{site}"\ntoken_env = "BOT_TOKEN"'
    Path("bot.toml").write_text(f'[[feeds]]\nurl = "{site}/feed"\n[[accounts]]\n{account}')
    stories = enumerate(islice(rows("stories", "headline"), count + 1))
    items = [{"id": str(n), "url": f"{site}/{n}", "title": row["headline"]} for n, row in stories]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "News"}
    Path("feed").write_text(json.dumps(feed | {"items": items[:1]}))
    os.utime("feed", (1e9, 1e9))  # Or the next edition, of the same second, passes for unchanged.
    run("bot --once")
    Path("feed").write_text(json.dumps(feed | {"items": items}))


# A name, its options, what is counted, the tiny and usual counts, and what writes the input.
JOBS: list[tuple[str, str, str, int, int, Prepare]] = [
    ("wordplay", STORIES, "headlines", 1, 200, headlines),
    ("satire", STORIES, "headlines", 1, 2, headlines),
    ("context", f"{LIBRARY} -i in.jsonl", "headlines", 1, 20, headlines),
    ("summarize", "-i in.jsonl", "articles", 1, 3, sample("stories", "headline", "body")),
    ("index add", "in.jsonl", "events", 10, 10_000, sample("news_events", "date", "text")),
    ("dataset", f"{LIBRARY} -i in.jsonl", "ledes", 5, 20, sample("satire", "headline", "lede")),
    ("train", "--data in.jsonl --out writer --max-steps 2", "pairs, 2 steps", 40, 1000, pairs),
    ("probe", f"{STORIES} --change entity --most 1 --drafts 6", "headlines", 1, 2, headlines),
    ("eval relevance", LINES, "lines", 10, 1000, pairs),
    ("eval variety", LINES, "lines", 10, 1000, pairs),
    ("eval phrases", LINES, "lines", 10, 1000, pairs),
    ("eval novelty", f"{LINES} --training data/headlines.txt", "lines", 10, 1000, pairs),
    ("survey create", SURVEY.removeprefix("survey create"), "stories", 5, 150, outputs),
    ("survey report", "trial --html trial.html", "stories", 5, 150, rated_survey),
    ("bot", "--once", "new items", 1, 50, feed_with_news),
    ("models list", "", "", 0, 0, lambda _: None),
]
ROUTES = ["wordplay", "satire", "context"]


def enter_new_folder(options: str) -> None:
    os.chdir(mkdtemp(dir=scratch))
    Path("data").symlink_to(DATA)
    if LIBRARY in options and not Path("../library").exists():
        run(f"index add {LIBRARY} data/news_articles.jsonl.gz data/wikipedia_leads.jsonl.gz")


def show(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def time_command(name: str, options: str, prepare: Prepare, count: int) -> tuple[float, str]:
    runs: list[tuple[float, str]] = []
    while not runs or (runs[0][0] < 1 and len(runs) < 3):
        enter_new_folder(options)
        prepare(count)
        runs.append(run(f"{name} {options}"))
    return sorted(runs)[len(runs) // 2]


def command_row(name: str, options: str, unit: str, tiny: int, usual: int, prepare: Prepare) -> Row:
    counts = [tiny, usual, 10 * usual] if usual else [tiny]
    runs = [time_command(name, options, prepare, count) for count in counts]
    cells = [f"{show(seconds)}, {memory}" for seconds, memory in runs]
    if not usual:
        return [f"`{name}`", "", *cells, "", "", ""]
    each = (runs[2][0] - runs[1][0]) / (9 * usual)
    sizes = " / ".join(f"{count:,}" for count in counts)
    return [f"`{name}`", f"{sizes} {unit}", *cells, show(each) if each > 0 else "within noise"]


def texts(words: int) -> Iterator[str]:
    """Headlines, each followed by this many words of its article and of the next ones."""
    for first, story in enumerate(rows("stories", "headline", "body")):
        bodies = (row["body"] for row in islice(rows("stories", "body"), first, None))
        body = islice((word for text in bodies for word in text.split()), words)
        yield f"{story['headline']}\n\n{' '.join(body)}".strip()


def ask(address: str, route: str, text: str) -> float:
    body = json.dumps({"text": text} | ({} if route == "context" else {"allow_sensitive": True}))
    began, client = perf_counter(), HTTPConnection(address, timeout=120)
    client.request("POST", f"/api/v1/{route}", body, {"Content-Type": "application/json"})
    answer = (reply := client.getresponse()).read()
    if reply.status != 200:
        sys.exit(f"/api/v1/{route} answered {reply.status}: {answer.decode()}")
    return perf_counter() - began


def route_row(route: str, words: int) -> Row:
    options = LIBRARY if route == "context" else ""
    enter_new_folder(options)
    began, server = perf_counter(), start(f"serve --port 0 {options}", stdout=subprocess.PIPE)
    try:
        greeting, ready = server.stdout.readline() if server.stdout else "", perf_counter() - began
        if not (address := re.search(r"http://([\d.:]+)/", greeting)):
            sys.exit("the server did not start")
        first, *later = (ask(address[1], route, text) for text in islice(texts(words), 4))
    finally:
        os.kill(server.pid, signal.SIGTERM)
        memory = await_peak_memory(server)
    return [f"`{route}`", f"{words:,}", show(ready), show(first), show(median(later)), memory]


def print_table(header: str, body: Iterator[Row]) -> None:
    print(f"\n| {header} |\n|{' --- |' * len(header.split('|'))}")
    for cells in body:
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    names = {job[0].split()[0] for job in JOBS} | {"serve"}
    wanted = set(sys.argv[2:]) or names
    if len(sys.argv) < 2 or wanted - names:
        sys.exit(f"usage: timings.py BINARY [JOB...]\njobs: {', '.join(sorted(names))}")
    binary = Path(sys.argv[1]).absolute()
    with TemporaryDirectory() as scratch, HTTPServer(("127.0.0.1", 0), QuietFiles) as feeds:
        threading.Thread(target=feeds.serve_forever, daemon=True).start()
        if wanted != {"serve"}:
            commands = (command_row(*job) for job in JOBS if job[0].split()[0] in wanted)
            print_table("Command | Sizes | Tiny | Usual | Ten times | Each further item", commands)
        if "serve" in wanted:
            requests = (route_row(route, words) for route in ROUTES for words in (0, 500, 5000))
            print_table("Route | Article words | Start-up | First | Later | Peak memory", requests)
