"""Runs `halation studio` in the working folder, and drives its page in one of Debian's browsers."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import expect, sync_playwright

# Nothing waits this long unless it is broken, however busy the machine. The variable is in seconds.
PATIENCE = 1000 * int(os.environ.get("HALATION_PATIENCE", "180"))
expect.set_options(timeout=PATIENCE)

IS_FIREFOX = os.environ.get("HALATION_BROWSER") == "firefox"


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
        self.process.communicate()

    def run(self, *arguments):
        """Runs another command on the same library, and gives what it prints."""
        return subprocess.check_output([sys.argv[1], *arguments], env=self.environment, text=True)

    def call(self, method, path, body=None, **query):
        """Calls a route of the API, and gives its JSON."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = Request(f"{self.address}api/{path}?{urlencode(query)}", data, method=method)
        with build_opener(ProxyHandler({})).open(request) as answer:
            return json.load(answer)


class Studio:
    """A server and a browser, with the steps that a user takes again and again."""

    def __init__(self, server, browser, renders_ahead=False, **options):
        self.server, self.errors, self.excused = server, [], []
        options.setdefault("viewport", {"width": 1280, "height": 720})
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE)
        if not renders_ahead:
            self.context.add_init_script("if (location.host) localStorage.rendersAhead ??= false")

    def open(self, address=None):
        """Opens a new tab, which the steps below then go to."""
        self.page = page = self.context.new_page()
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("request", self.check_stays_home)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address or self.server.address)
        return page

    def check_stays_home(self, request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            self.errors.append(f"the page asked for {request.url}")

    def close(self):
        """Any error in a page's console is a failure."""
        self.context.close()
        errors = [text for text in self.errors if not any(word in text for word in self.excused)]
        assert not errors, "\n".join(errors)

    def excuse(self, *words):
        """Allows the console's notes of requests that are meant to fail."""
        self.excused += words

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, label, text):
        """It types, since in Firefox a box that Playwright fills has no change event."""
        self.field(label).press("Control+a")
        self.page.keyboard.type(text)
        self.press("Enter")

    def choose(self, item):
        self.page.get_by_role("menuitem", name=item, exact=True).click()

    def create(self, title):
        self.button("New project").click()
        self.field("Size").select_option(label="As the first clip")
        self.enter("Title", title)
        expect(self.field("Project title")).to_have_value(title)
        self.wait_for_effects()

    def import_files(self, *paths):
        self.tab("Media")
        self.page.locator("#files").set_input_files(paths)
        expect(self.page.locator(".tile[data-state=loading]")).to_have_count(0)
        self.wait_until_saved()

    def wait_until_saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def wait_for_effects(self):
        """The inspector is built anew when the effects' descriptions come."""
        expect(self.page.locator("#effect-grid .tile").first).to_be_attached()

    def wait_for_paint(self):
        """The timeline is drawn a frame after a change, and again if that changes its zoom."""
        self.page.evaluate("""async () => {
            const frame = () => new Promise((done) => requestAnimationFrame(done));
            await frame();
            await frame();
        }""")

    def box(self, element):
        """Where an element lies, once the page has drawn all changes so far."""
        element.wait_for()
        self.wait_for_paint()
        return element.bounding_box()

    def clip(self, index, kind="clips"):
        return self.page.locator(f".clip[data-list={kind}][data-index='{index}']")

    def hold(self, element, across, down=0):
        """Drags an element by some pixels, and does not let go."""
        element.hover()
        box = element.bounding_box()
        self.page.mouse.down()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x + across, y + down, steps=3)

    def drag(self, element, across, down=0):
        self.hold(element, across, down)
        self.page.mouse.up()
        self.wait_until_saved()

    def drag_picture(self, across, down):
        """Drags from the middle of the player's picture, by fractions of its sides."""
        box = self.box(self.page.locator("#picture"))
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + across * box["width"], y + down * box["height"], steps=4)
        self.page.mouse.up()

    def project(self):
        """The project as the server has it."""
        self.wait_until_saved()
        return self.server.call("GET", f"projects/{self.page.url.split('project=')[1]}")

    def timeline(self):
        return self.project()["timeline"]

    def wait_for(self, condition, argument=None):
        """Waits until a JavaScript function holds. The page's policy lets none be polled in it."""
        for _ in range(PATIENCE // 50):
            if self.page.evaluate(condition, argument):
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError(condition)

    def wait_for_color(self, color, canvas="#picture", at=(0.5, 0.5)):
        """Waits until a point of a canvas has a colour, as nearly as JPEG gives it."""
        self.wait_for(
            """([selector, color, at]) => {
                const canvas = document.querySelector(selector);
                if (!canvas?.width || !canvas.height) return false;
                const pen = new OffscreenCanvas(1, 1).getContext("2d");
                const [x, y] = [at[0] * canvas.width, at[1] * canvas.height].map(Math.floor);
                pen.drawImage(canvas, x, y, 1, 1, 0, 0, 1, 1);
                const pixel = pen.getImageData(0, 0, 1, 1).data;
                const isNear = (value, index) => Math.abs(value - pixel[index]) <= 5;
                return pixel[3] > 0 && color.every(isNear);
            }""",
            [canvas, color, list(at)],
        )


@contextmanager
def server_and_browser():
    server = Server()
    try:
        with sync_playwright() as playwright:
            if IS_FIREFOX:
                # This channel speaks WebDriver BiDi, which needs no patched Firefox.
                kind = playwright.firefox
                options = {"channel": "moz-firefox", "executable_path": "/usr/bin/firefox-esr"}
            else:
                kind, options = playwright.chromium, {"executable_path": "/usr/bin/chromium"}
            yield server, kind.launch(**options)
    finally:
        server.stop()


@contextmanager
def studio():
    """One user's session, from the library's page on."""
    with server_and_browser() as (server, browser):
        user = Studio(server, browser)
        try:
            user.open()
            yield user
        finally:
            user.close()
