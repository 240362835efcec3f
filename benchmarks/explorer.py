"""How soon the explorer is usable, how fast it answers lookups, and whether twenty clients get errors.

python -m benchmarks explorer INDEX [--lookups N]

It starts `substrindex serve` on the loopback, and needs chromium on PATH. "Usable" is from the command until a
browser that was already running shows a string's neighbors and concordance. A lookup is the one request that the
page makes for a string: every view's neighbors, both sides' counts and a concordance. The server caches none.
"""

import argparse
import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import sync_playwright

import substrindex
from benchmarks.shared.drawing import Drawn
from benchmarks.shared.serving import ask, connect, serving

STARTS, CLIENTS, LOOKUPS_EACH = 3, 20, 25


def draw_strings(path, size):
    drawn = Drawn(substrindex.open(path), 1_000_000)
    kinds = {kind: drawn.strings[kind][:size] for kind in ("stored", "rare", "unseen")}
    return kinds | {"terms": drawn.terms[:size], drawn.frequent[0]: drawn.frequent[:1] * 100}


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
        browser.close()


def look_up(url, strings):
    """Each lookup's milliseconds, or NaN for an error."""
    times = []
    with connect(url) as connection:
        for string in strings:
            began = time.perf_counter()
            try:
                ask(connection, "lookup", {"q": string})
                times.append(1000 * (time.perf_counter() - began))
            except (OSError, HTTPException):
                connection.close()
                times.append(np.nan)
    return times


def report(name, times):
    median, high, worst = np.nanpercentile(times, [50, 95, 100])
    print(f"| {len(times):7,} | {median:9.1f} | {high:7.1f} | {worst:8.1f} | {np.isnan(times).sum():6} | {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("--lookups", type=int, default=500, help="of each kind")
    arguments = parser.parse_args()
    kinds = draw_strings(arguments.index, arguments.lookups)
    time_starts(arguments.index, kinds["terms"][0])

    print("| lookups | median ms | 95th ms | worst ms | errors | strings")
    with serving(arguments.index) as url:
        times = {name: look_up(url, strings) for name, strings in kinds.items()}
        for name, each in times.items():
            report(name, each)
        report("all of them", np.concatenate(list(times.values())))
        mixed = [string for strings in kinds.values() for string in strings]
        lists = [random.Random(client).choices(mixed, k=LOOKUPS_EACH) for client in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as clients:
            report(f"{CLIENTS} clients at once", np.concatenate(list(clients.map(look_up, [url] * CLIENTS, lists))))


if __name__ == "__main__":
    main()
