import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

PATIENCE = 30_000  # ms, for a slow and busy machine


def need(module):
    if find_spec(module) is None:
        (pytest.fail if os.environ.get("LOOTWRIGHT_REQUIRE_TOOLS") else pytest.skip)(f"needs {module}")


@pytest.fixture
def drafts(tmp_path_factory):
    return tmp_path_factory.mktemp("drafts")


@pytest.fixture
def serve(tmp_path, drafts):
    """Runs `lootwright design` in the test's folder. The process has a `link`."""
    need("nicegui")
    started = []

    def start(file, *options, **environment):
        command = [sys.executable, "-m", "lootwright", "design", str(file), *(options or ["--no-browser"])]
        environment.setdefault("LOOTWRIGHT_DRAFTS", str(drafts))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(process := subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, **pipes))
        process.link = process.stdout.readline().strip()
        assert process.link, process.stderr.read()
        return process

    yield start
    for process in started:
        process.terminate()
        printed, messages = process.communicate(timeout=30)
        assert printed == ""
        assert "Traceback" not in messages, messages
        assert "http" not in messages


@pytest.fixture(scope="module")
def browser(program):
    need("playwright")
    from playwright.sync_api import expect, sync_playwright

    from tests.designer.driver import launch

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = launch(playwright, program("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def visit(browser, serve):
    """Opens a file's designer, or a link, in a new tab. No tab may meet an error, or ask for another address."""
    from tests.designer.driver import Designer

    context = browser.new_context(viewport={"width": 1440, "height": 810})
    context.set_default_timeout(PATIENCE)
    faults, addresses = [], set()

    def open_tab(file):
        link = file if str(file).startswith("http:") else serve(file).link
        addresses.add(link.partition("?")[0])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda it: it.url.startswith((*addresses, "data:", "blob:")) or faults.append(it.url))
        return Designer(page, link)

    yield open_tab
    context.close()
    assert faults == []
