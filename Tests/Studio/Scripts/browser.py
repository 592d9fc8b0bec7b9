"""Runs `halation studio` in the working folder, and drives its page in Debian's Chromium."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# Nothing waits this long unless it is broken, however busy the machine.
PATIENCE = 180_000
expect.set_options(timeout=PATIENCE)


class Server:
    """The command that the script's first argument names, with the working folder as its home."""

    def __init__(self):
        self.start()

    def start(self):
        homes = {f"XDG_{name.upper()}_HOME": name for name in ("cache", "config", "data")}
        folders = {**homes, "XDG_VIDEOS_DIR": "Videos"}
        self.environment = os.environ | {key: str(Path.cwd() / folders[key]) for key in folders}
        self.process = subprocess.Popen(
            [sys.argv[1], "studio", "--no-browser", "--quiet", "--device", "cpu"],
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def run(self, *arguments):
        """Runs another command on the same library, and gives what it prints."""
        return subprocess.check_output([sys.argv[1], *arguments], env=self.environment, text=True)


class Studio:
    """A server and a browser, with the steps that a user takes again and again."""

    def __init__(self, server, context):
        self.server, self.context, self.errors = server, context, []
        self.page = self.new_tab()

    def new_tab(self, address=None):
        page = self.context.new_page()
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", self.check_stays_home)
        page.goto(address or self.server.address)
        return page

    def check_stays_home(self, request):
        if not request.url.startswith(self.server.address):
            self.errors.append(f"the page asked for {request.url}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def create(self, title):
        self.button("New project").click()
        self.page.get_by_label("Title").fill(title)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_label("Project title")).to_have_value(title)

    def import_files(self, *paths):
        self.page.get_by_role("tab", name="Media").click()
        with self.page.expect_file_chooser() as chooser:
            self.page.locator("#media [data-command=import]").click()
        chooser.value.set_files(paths)
        expect(self.page.locator(".tile[data-state=loading]")).to_have_count(0)
        self.wait_until_saved()

    def wait_until_saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def clip(self, index, kind="clips"):
        return self.page.locator(f".clip[data-list={kind}][data-index='{index}']")

    def hold(self, element, pixels):
        """Drags an element sideways, and does not let go."""
        element.hover()
        box = element.bounding_box()
        self.page.mouse.down()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x + pixels, y, steps=6)

    def drag(self, element, pixels):
        self.hold(element, pixels)
        self.page.mouse.up()
        self.wait_until_saved()

    def timeline(self):
        """The timeline as the server has it."""
        self.wait_until_saved()
        project = self.page.url.split("project=")[1]
        address = f"{self.server.address}api/projects/{project}"
        return self.context.request.get(address).json()["timeline"]

    def wait_for(self, condition, argument=None):
        """Waits until a JavaScript function holds. The page's policy lets none be polled in it."""
        for _ in range(PATIENCE // 50):
            if self.page.evaluate(condition, argument):
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError(condition)

    def wait_for_color(self, color, canvas="#picture"):
        """Waits until the middle of a canvas has a colour, as nearly as JPEG gives it."""
        self.wait_for(
            """([selector, color]) => {
                const canvas = document.querySelector(selector);
                const pen = new OffscreenCanvas(1, 1).getContext("2d");
                pen.drawImage(canvas, canvas.width >> 1, canvas.height >> 1, 1, 1, 0, 0, 1, 1);
                const pixel = pen.getImageData(0, 0, 1, 1).data;
                return color.every((value, index) => Math.abs(value - pixel[index]) <= 5);
            }""",
            [canvas, color],
        )


@contextmanager
def studio(width=1280, height=720):
    """Any error in a page's console is a failure."""
    server = Server()
    try:
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path="/usr/bin/chromium")
            context = chromium.new_context(viewport={"width": width, "height": height})
            context.set_default_timeout(PATIENCE)
            session = Studio(server, context)
            try:
                yield session
            finally:
                assert not session.errors, "\n".join(session.errors)
    finally:
        server.stop()
