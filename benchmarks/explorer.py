"""How soon the explorer is usable, how fast it answers lookups and searches, and whether twenty clients get errors.

python -m benchmarks explorer INDEX [--lookups N]

It starts `substrindex serve` on the loopback, and needs chromium on PATH. "Usable" is from the command until a
browser that was already running shows a string's neighbors and concordance. A lookup is the one request that the
page makes for a string: every view's neighbors, both sides' counts and a concordance. The server caches none.
A search is the two requests before a pattern's strings show: whether it is a pattern, and its 20 most frequent
strings. The patterns are made of the index's terms. The other tabs, and patterns around the most frequent symbols,
take time in proportion to the occurrences and are listed apart.
"""

import argparse
import random
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import pairwise
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import sync_playwright

import substrindex
from benchmarks.shared.drawing import Drawn
from benchmarks.shared.serving import ask, connect, serving

STARTS, CLIENTS, LOOKUPS_EACH = 3, 20, 25
GOAL_SECONDS, GOAL_MS, GOAL_SHARE = 2, 50, 0.95


def lookup(string):
    return [("lookup", {"q": string})]


def search(pattern):
    return [("syntax", {"q": pattern}), ("search", {"pattern": pattern})]


def draw_lookups(drawn, size):
    kinds = {kind: drawn.strings[kind][:size] for kind in ("stored", "rare", "unseen")}
    kinds |= {"terms": drawn.terms[:size], drawn.frequent[0]: drawn.frequent[:1] * 100}
    return {kind: list(map(lookup, strings)) for kind, strings in kinds.items()}


def draw_searches(drawn, size):
    gap, often = " " * (drawn.unit == "word"), literal(drawn.frequent[0])
    pairs = list(pairwise(map(literal, drawn.terms[: size // 4 + 1])))
    shapes = ["* A", "A *", f"A {often} *", "{A|B} *", "~{A} *"]
    parts = [{"A": a, "B": b, " ": gap} for a, b in pairs]
    return {
        shape: [search(re.sub("[AB ]", lambda mark, each=each: each[mark[0]], shape)) for each in parts]
        for shape in shapes
    }


def draw_others(drawn, size):
    terms, gap = drawn.terms[: size // 4], " " * (drawn.unit == "word")
    tabs = {"sorted concordance": ("concordance", {"sort": "left", "limit": 50}), "collocations": ("collocations", {})}
    tabs |= {f"rates by {name}": ("rates", {"by": name}) for name in drawn.index.info().attributes[:1]}
    others = {
        f"{name}, {kind}": [[(call, values | {"q": string})] for string in strings]
        for name, (call, values) in tabs.items()
        for kind, strings in (("terms", terms), ("frequent", drawn.frequent))
    }
    others["document"] = [[("document", {"number": drawn.index.concordance(term, 1)[0].document})] for term in terms]
    return others | {"* A, frequent": [search(f"*{gap}{literal(symbol)}") for symbol in drawn.frequent]}


def literal(string):
    return re.sub(r"[*{}|~\\＊｛｝｜～〜＼¥￥]", r"\\\g<0>", string)


def time_starts(path, string):
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        for _ in range(STARTS):
            page, began = browser.new_page(), time.perf_counter()
            with serving(path) as url:
                page.goto(f"{url}#explore?{urlencode({'q': string})}")
                page.wait_for_selector(".concordance mark")
                usable = time.perf_counter() - began
                page.wait_for_selector(".labels a")
                print(f"usable after {usable:.2f} s, map drawn after {time.perf_counter() - began:.2f} s")
                page.close()
                yield usable
        browser.close()


def timed(url, actions):
    """The milliseconds of each action, which is a list of requests, or NaN for an error."""
    times = []
    with connect(url) as connection:
        for requests in actions:
            began = time.perf_counter()
            try:
                for call, values in requests:
                    ask(connection, call, values)
                times.append(1000 * (time.perf_counter() - began))
            except (OSError, HTTPException):
                connection.close()
                times.append(np.nan)
    return np.array(times)


def report(name, times):
    median, high, worst = np.nanpercentile(times, [50, 95, 100])
    print(f"| {len(times):7,} | {median:9.1f} | {high:7.1f} | {worst:8.1f} | {np.isnan(times).sum():6} | {name}")


def report_kinds(url, name, kinds):
    print(f"\n|   times | median ms | 95th ms | worst ms | errors | {name}")
    times = {kind: timed(url, actions) for kind, actions in kinds.items() if actions}
    for kind, each in times.items():
        report(kind, each)
    return np.concatenate(list(times.values()))


def verdict(is_met):
    return "met" if is_met else "MISSED"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("--lookups", type=int, default=500, help="of each kind")
    arguments = parser.parse_args()
    drawn, size = Drawn(substrindex.open(arguments.index), 1_000_000), arguments.lookups
    lookups = draw_lookups(drawn, size)
    slowest = max(time_starts(arguments.index, drawn.terms[0]))
    print(f"the slowest start took {slowest:.2f} s; goal of {GOAL_SECONDS} s {verdict(slowest <= GOAL_SECONDS)}")

    with serving(arguments.index) as url:
        for name, kinds in (("lookups", lookups), ("searches", draw_searches(drawn, size))):
            report("all of them", times := report_kinds(url, name, kinds))
            share = np.mean(times <= GOAL_MS)
            print(f"{share:.1%} of {name} within {GOAL_MS} ms; goal of {GOAL_SHARE:.0%} {verdict(share >= GOAL_SHARE)}")
        report_kinds(url, "other requests", draw_others(drawn, size))
        mixed = [action for actions in lookups.values() for action in actions]
        lists = [random.Random(client).choices(mixed, k=LOOKUPS_EACH) for client in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as clients:
            times = np.concatenate(list(clients.map(timed, [url] * CLIENTS, lists)))
        report(f"lookups by {CLIENTS} clients at once", times)


if __name__ == "__main__":
    main()
