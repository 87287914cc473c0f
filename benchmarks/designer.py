"""From the Enter that ends an edit to the frame that shows the new odds, in Chromium.

python benchmarks/designer.py ../shared
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from timing import duration

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.designer.driver import Designer, launch

EDITS = 21
STOPWATCH = """() => {
    const odds = document.querySelector(".odds");
    const before = odds.textContent;
    window.took = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
        const watcher = new MutationObserver(() => {
            if (odds.textContent === before) return;
            watcher.disconnect();
            requestAnimationFrame(() => done(performance.now() - timeStamp));
        });
        watcher.observe(odds, { subtree: true, childList: true, characterData: true });
    }, { once: true, capture: true }));
}"""


def measure(browser, name: str, file: Path, table: str, target: float) -> None:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lootwright", "design", shutil.copy(file, folder), "--no-browser"]
        environment = os.environ | {"LOOTWRIGHT_DRAFTS": folder}
        server = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
        )
        try:
            page = browser.new_page(viewport={"width": 1440, "height": 810})
            app = Designer(page, server.stdout.readline().strip())
            page.get_by_placeholder("Find a table or item").fill(table)
            app.choose(table)
            times = []
            for edit in range(EDITS):
                page.wait_for_timeout(500)  # a person's pace
                app.cell(0, "weight").dblclick()
                page.locator(".ag-cell-inline-editing input").fill(str(40 + 3 * edit))
                page.evaluate(STOPWATCH)
                page.keyboard.press("Enter")  # at once: after a pause, checking what was typed has done half the work
                times.append(page.evaluate("took") / 1000)
            page.close()
        finally:
            server.terminate()
            server.wait()
    verdict = "" if median(times) < target else ", **missed**"
    print(f"| {name} | {duration(median(times))} | {duration(max(times))} | {duration(target)}{verdict} |", flush=True)


if __name__ == "__main__":
    real = Path(sys.argv[1] if sys.argv[1:] else "../shared", "real")
    print("| deck | median | slowest | target |\n|---|---|---|---|")
    with sync_playwright() as playwright:
        chromium = launch(playwright, shutil.which("chromium"))
        measure(chromium, "Rogue", real / "rogue.yaml", "thing", 0.1)
        measure(chromium, "all of Minecraft", real / "minecraft/26.2.zip", "minecraft:chests/simple_dungeon#1", 0.5)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
