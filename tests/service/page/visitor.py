"""What a user does on the page, and the inputs that several tests share."""

import os
from pathlib import Path

from playwright.sync_api import expect

import tfmodels

GRAPH = """\
node {
  name: "image"
  op: "Placeholder"
  attr { key: "dtype" value { type: DT_FLOAT } }
}
node {
  name: "relu"
  op: "Relu"
  input: "imgae"
  attr { key: "T" value { type: DT_FLOAT } }
}
node {
  name: "scores"
  op: "SoftMax"
  input: "relu"
  attr { key: "T" value { type: DT_FLOAT } }
}
"""
UNSAFE_GRAPH = """
node { name: "path" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "read" op: "ReadFile" input: "path" }
node { name: "sync" op: "FileSystemSetConfiguration" input: ["path", "path", "path"] }
"""
MENDED_GRAPH = GRAPH.replace("imgae", "image").replace("SoftMax", "Softmax")
BINARY_GRAPH = bytes(tfmodels.loads(MENDED_GRAPH, "GraphDef"))
MARKUP = "<img src=x onerror=alert(1)>"


class Visitor:
    def __init__(self, page):
        self.page = page
        self.keys = page.keyboard
        self.editor = page.get_by_label("Message", exact=True)
        self.type = page.get_by_role("combobox", name="Type")
        self.format = page.get_by_role("combobox", name="Format")
        self.verdict = page.get_by_role("status", name="Verdict")
        self.findings = page.locator("#findings")
        self.summary = page.get_by_role("region", name="Summary")
        self.content = page.get_by_role("region", name="Content")
        self.conversion = page.get_by_role("form", name="Conversion")
        self.download = page.get_by_role("link", name="Download")

    def visit(self, url):
        self.page.goto(url)
        expect(self.page.locator("#to option").first).to_be_attached()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def sees(self, headline, tone=None):
        expect(self.verdict.get_by_role("heading")).to_have_text(headline)
        if tone:
            expect(self.page.locator("#verdict")).to_have_class(tone)

    def validate(self, text, type=""):
        self.editor.fill(text)
        self.type.fill(type)
        self.keys.press("Control+Enter")

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.keys.press("ControlOrMeta+V")

    def paste_over(self, text):
        self.editor.press("ControlOrMeta+A")
        self.paste(text)

    def open(self, path, content=None):
        file = path if content is None else {"name": path, "mimeType": "", "buffer": content}
        with self.page.expect_file_chooser() as chooser:
            self.press("Open file")
        chooser.value.set_files(file)

    def pick(self, folder):
        with self.page.expect_file_chooser() as chooser:
            self.press("Open folder")
        chooser.value.set_files(folder)

    def drop(self, *paths):
        """As a file manager does, so that the page gets files that are on disk."""
        session = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 30, "data": data})
        session.detach()

    def convert(self, to):
        self.page.get_by_label("Convert to").select_option(to)
        self.press("Convert")

    def save(self, link):
        """The name and the content of what a link saves."""
        with self.page.expect_download() as download:
            link.click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def selection(self):
        script = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
        return self.editor.evaluate(script)

    def rows(self, table):
        found = self.page.get_by_role("table", name=table, exact=True)
        expect(found).to_be_visible()
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        return found.locator("tr").evaluate_all(script)

    def fits_a_phone(self, name):
        self.photograph(name)
        self.page.set_viewport_size({"width": 375, "height": 667})
        self.photograph(f"{name}-narrow")
        return self.page.evaluate("document.documentElement.scrollWidth") == 375

    def photograph(self, name):
        if folder := os.environ.get("TFMODELS_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
