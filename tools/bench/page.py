"""The page with long texts: what opening one costs, and what each key costs.

Needs Playwright, and chromium on PATH. With --url, it measures a service that is running.
"""

import argparse
import contextlib
import json
import shutil
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tools.bench.service import service

KEYS = "abcdefghijklmnopqrst"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
NODES = [{"name": f"block/layer_{number:06}", "op": "NoOp"} for number in range(640_000)]


def text_format(nodes: int) -> str:
    return "".join(
        f'node {{\n  name: "{node["name"]}"\n  op: "NoOp"\n}}\n' for node in NODES[:nodes]
    )


TEXTS = {
    "editable, most lines": text_format(750),
    "editable, longest line": json.dumps({"node": NODES[:3_250]}),
    "read-only": text_format(640_000),
}


def measure(page: Page, path: Path) -> tuple[float, list[float]]:
    """Milliseconds of the page's own thread, up to the next frame: to open, and for each key."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    def cost(act: Callable[[], object]) -> float:
        before = busy()
        act()
        page.evaluate(NEXT_FRAME)
        return 1000 * (busy() - before)

    def open_file() -> None:
        page.locator("#file").set_input_files(path)
        page.wait_for_function("() => !document.getElementById('source').hidden", timeout=0)

    opening = cost(open_file)
    if page.locator("#text").is_hidden():
        return opening, []
    page.locator("#text").focus()
    return opening, [cost(partial(page.keyboard.press, key)) for key in KEYS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url")
    url = parser.parse_args().url
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with contextlib.ExitStack() as stack:
        url = url or stack.enter_context(service()).url
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "graph"
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        print("| Text | MB | Lines | To open | A key, median | A key, slowest |")
        print("|---|--:|--:|--:|--:|--:|")
        for name, text in TEXTS.items():
            path.write_text(text)
            with browser.new_page() as page:
                page.goto(url)
                opening, keys = measure(page, path)
            typing = [statistics.median(keys), max(keys)] if keys else []
            times = [f"{time:.0f} ms" for time in (opening, *typing)] + ["-"] * (2 - len(typing))
            size = f"{len(text) / 1e6:.2f} | {len(text.splitlines()):,}"
            print(f"| {name} | {size} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
