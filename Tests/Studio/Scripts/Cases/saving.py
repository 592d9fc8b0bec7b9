"""No work is lost, or changed by surprise."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from browser import expect
from cases import BLUE, GREEN, RED, Case, trims

# What browsers say in their consoles of a server that is gone, or that refuses a request.
OUTAGE = ("Failed to load resource", "WebSocket connection", "ws://127.0.0.1")


class Relay:
    """Passes connections on to the server, as `ssh -L` does."""

    def __init__(self, address):
        self.target, self.port, self.open = urlsplit(address).port, 0, []
        self.start()
        self.address = address.replace(f":{self.target}", f":{self.port}")

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.open.append(listener)
        threading.Thread(target=self.accept, args=[listener], daemon=True).start()

    def accept(self, listener):
        with suppress(OSError):
            while True:
                pair = [listener.accept()[0], socket.create_connection(("127.0.0.1", self.target))]
                self.open += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def stop(self):
        for end in self.open:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()


class Tests(Case):
    def relayed(self):
        user, relay = self.open(["red.mov", "green.mov"]), Relay(self.server.address)
        self.addCleanup(relay.stop)
        user.excuse(*OUTAGE)
        user.page.goto(user.page.url.replace(self.server.address, relay.address))
        user.wait_for_color(RED)
        return user, relay

    def test_edits_outlast_a_dropped_connection(self):
        user, relay = self.relayed()
        relay.stop()
        expect(user.page.locator("#saving")).to_contain_text("Reconnecting")
        user.press(*["Shift+ArrowRight", "s"] * 3, "Control+z", "Control+z", "Control+y")
        expect(user.page.locator(".clip")).to_have_count(4)
        relay.start()
        self.assertEqual([clip[1] for clip in trims(user.timeline()["clips"])], [0, 1, 2, 0])
        user.press("Control+z")
        expect(user.page.locator(".clip")).to_have_count(3)
        user.press("End")
        user.wait_for_color(GREEN)

    def test_page_finds_a_restarted_server(self):
        user = self.open(["red.mov", "green.mov"])
        user.excuse(*OUTAGE)
        self.server.stop()
        user.press("Delete")
        self.server.start()
        self.assertEqual(trims(user.timeline()["clips"]), [("green", 0, None)])
        user.wait_for_color(GREEN)
        self.assertTrue(user.page.url.startswith(self.server.address))

    def test_edit_and_draft_outlast_a_closed_tab_and_a_restart(self):
        user = self.open(["red.mov", "green.mov"])
        user.excuse(*OUTAGE)
        user.tab("Shader")
        expect(user.page.locator("#shader-status")).to_have_text("Compiled")
        self.server.stop()
        user.page.locator(".CodeMirror").click()
        user.page.keyboard.type("// Draft")
        user.clip(1).click()
        user.press("s")
        address = user.page.url
        user.page.close()
        self.server.start()
        user.open(address)
        expect(user.clip(2)).to_be_visible()
        self.assertEqual(len(user.timeline()["clips"]), 3)
        expect(user.field("Timecode")).not_to_have_value("00:00:00:00")
        user.tab("Shader")
        expect(user.page.locator(".CodeMirror")).to_contain_text("// Draft")

    def test_other_tab_follows(self):
        user = self.open(["red.mov", "green.mov"])
        first = user.page
        user.open(first.url)
        user.clip(0).click()
        user.press("Delete")
        user.wait_until_saved()
        user.page = first
        first.bring_to_front()
        user.wait_for_color(GREEN)
        expect(user.clip(1)).to_be_hidden()

    def test_many_tabs_each_have_a_picture(self):
        """A browser keeps only six connections to a host for its requests."""
        user = self.open(["red.mov", "green.mov"])
        tabs = [user.page, *(user.open(user.page.url) for _ in range(8))]
        user.clip(0).click()
        user.press("Delete")
        for user.page in tabs:
            user.page.bring_to_front()
            user.wait_for_color(GREEN)

    def test_reload_keeps_the_playhead(self):
        user = self.open(["red.mov", "green.mov"])
        user.enter("Timecode", "5.5")
        user.page.reload()
        expect(user.page.locator("#picture")).to_have_attribute("data-frame", "165")

    def test_export_that_a_restart_cuts_off_is_told_of(self):
        user = self.open([{"color": "white", "duration": 80_000}])
        user.excuse(*OUTAGE)
        user.press("e")
        user.field("ProRes").get_by_role("button", name="Export").click()
        expect(user.field("ProRes")).to_contain_text("left")
        user.page.close()
        self.server.stop()
        self.server.start()
        user.open(f"{self.server.address}edit.html?project={self.path.split('/')[1]}")
        user.page.locator(".notice", has_text="ProRes export has failed").get_by_text(
            "Show"
        ).click()
        expect(user.field("ProRes")).to_contain_text("stopped before this export was done")

    def test_conflict_keeps_both_versions(self):
        user, relay = self.relayed()
        relay.stop()
        user.press("Delete")
        revision = self.server.call("GET", self.path)["revision"]
        theirs = {"clips": [{"color": f"#{bytes(BLUE).hex()}"}], "output": {"size": "160x90"}}
        self.server.call("PUT", f"{self.path}/timeline", theirs, revision=revision)
        relay.start()
        expect(user.button("Load the other")).to_be_focused()
        user.press("Enter")
        user.wait_for_color(BLUE)
        self.assertEqual(user.timeline()["clips"], theirs["clips"])
        user.button("Undo").click()
        user.wait_for_color(GREEN)

    def test_slider_that_goes_back_changes_nothing(self):
        dissolving = [
            {"source": name, "transition": "dissolve"} for name in ("green.mov", "blue.mov")
        ]
        user = self.open(["red.mov", *dissolving])
        user.clip(1).click()
        before = user.project()
        for name, usual in (("Overlap", 0.3), ("Speed", 0.3)):
            slider = user.page.get_by_role("slider", name=name)
            slider.scroll_into_view_if_needed()
            box = user.box(slider)
            # The thumb is 12 pixels wide.
            x, y = box["x"] + 6 + usual * (box["width"] - 12), box["y"] + box["height"] / 2
            user.page.mouse.move(x, y)
            user.page.mouse.down()
            user.page.mouse.move(box["x"] + box["width"], y)
            expect(user.button("Add a transition before blue.mov")).to_be_visible()
            user.page.mouse.move(x, y)
            expect(user.button("Dissolve before blue.mov")).to_be_visible()
            user.page.mouse.up()
            self.assertEqual(user.project(), before)

    def test_held_key_is_one_undo_step(self):
        user = self.open(layers=[{"text": "Hello", "at": 1, "duration": 1}])
        user.clip(0, "layers").click()
        revision = user.project()["revision"]
        for _ in range(15):
            user.page.keyboard.down(".")
        user.page.keyboard.up(".")
        self.assertEqual((self.starts(user), user.project()["revision"]), ([1.5], revision + 1))

    def test_keys_go_to_what_has_the_focus(self):
        user = self.open(["red.mov", "green.mov", "blue.mov"])
        user.tab("Shader")
        # The starter would replace what is typed before it comes.
        expect(user.page.locator("#shader-status")).to_have_text("Compiled")
        user.page.locator(".CodeMirror").click()
        user.page.keyboard.type("oops")
        user.page.locator(".complaint").click()
        user.press("Backspace", "Escape")
        user.tab("Media")
        user.press("Delete")
        self.assertEqual(len(user.timeline()["clips"]), 3)

        user.clip(0).click()
        user.page.locator("#skip").focus()
        user.press("Enter")
        expect(user.clip(0)).to_be_focused()
        # The button on the cut comes between the two.
        user.press("Tab", "Tab", "Delete", "Delete")
        self.assertEqual([clip[0] for clip in trims(user.timeline()["clips"])], ["red", "blue"])
