"""What a user does in the designer, for the tests and the benchmark."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect


def launch(playwright, program):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
    return playwright.chromium.launch(executable_path=program, args=quiet)


class Designer:
    def __init__(self, page, link):
        self.page = page
        self.link = link
        page.goto(link)
        self.wait_for_connection()

    def wait_for_connection(self):
        self.page.wait_for_function("() => window.did_handshake")

    def wait_until(self, condition):
        """For what the page does not show."""
        for _ in range(600):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("it never came true")

    @contextmanager
    def reloading(self):
        """Waits for the new page that comes of what is done inside."""
        with self.page.expect_event("load"):
            yield
        self.wait_for_connection()

    def reload(self):
        with self.reloading():
            self.page.reload()

    def open(self, name):
        self.click("Open")
        with self.reloading():
            self.click(name)

    def select(self, label, option):
        self.page.locator(".q-select", has_text=label).locator("visible=true").click()
        self.click(option, "option")
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def download(self, name):
        with self.page.expect_download() as coming:
            self.click(name)
        return coming.value.suggested_filename, Path(coming.value.path()).read_bytes()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).locator("visible=true").last.click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true")

    def answer(self, label, text, action):
        self.field(label).fill(text)
        self.click(action)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def choose(self, table):
        self.page.get_by_role("treeitem", name=table, exact=True).first.click()
        expect(self.page.locator(".editor:not(.deck) .heading .title")).to_have_attribute("title", table)

    def cell(self, row, column, grid="entries"):
        return self.page.locator(f'.{grid} .ag-row[row-index="{row}"] .ag-cell[col-id="{column}"]')

    def names(self):
        """The name cells, in the order of the rows."""
        return self.page.locator('.entries .ag-row:not(.unused) .ag-cell[col-id="name"]')

    def type(self, row, column, text, grid="entries"):
        self.cell(row, column, grid).dblclick()
        self.finish(text)

    def finish(self, text):
        """Types into the cell that is being edited."""
        self.page.locator(".ag-cell-inline-editing input").fill(text)
        self.page.keyboard.press("Enter")

    def odds(self, item, part="figure"):
        return self.page.locator(".odds").get_by_role("row", name=item, exact=True).locator(f".{part}")

    def paste(self, text):
        self.page.evaluate(
            """text => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            text,
        )

    def save(self):
        expect(self.state).to_have_text("Unsaved")
        self.click("Save")
        expect(self.state).to_have_text("Saved")

    @property
    def state(self):
        return self.page.locator(".header .state")
