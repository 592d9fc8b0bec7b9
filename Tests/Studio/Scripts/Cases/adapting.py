"""Small windows, fingers, forced colours and the keyboard."""

import unittest

from browser import IS_FIREFOX, expect
from cases import Case, trims

CHROMIUM_ONLY = unittest.skipIf(IS_FIREFOX, "Playwright cannot have Firefox emulate this")
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


class Tests(Case):
    def test_page_fits_any_width(self):
        user = self.open()
        # The last is a window of 1280 by 720, at 200%.
        for width, height in ((390, 844), (820, 1180), (1920, 1080), (640, 360)):
            user.page.set_viewport_size({"width": width, "height": height})
            user.wait_for("(width) => innerWidth === width", width)
            self.assertLessEqual(user.page.evaluate("document.documentElement.scrollWidth"), width)
            self.assertGreater(user.box(user.page.locator("#picture"))["width"], 300)
            for name in ("Export", "Split", "Play or pause", "Import", "Turn by 90°"):
                box = user.box(user.button(name))
                self.assertTrue(box["x"] >= 0 and box["x"] + box["width"] <= width, name)

    def test_no_icon_shares_an_id_with_the_page(self):
        """Firefox gives a symbol the styles of the page's element with that id."""
        user = self.open()
        ids, shared = user.page.evaluate("""async () => {
            const icons = await (await fetch("icons.svg")).text();
            const ids = [...icons.matchAll(/id="(.*?)"/g)].map((found) => found[1]);
            return [ids, ids.filter((id) => document.getElementById(id))];
        }""")
        self.assertIn("icon-play", ids)
        self.assertEqual(shared, [])

    def test_skip_link_is_first(self):
        user = self.open()
        user.press("Tab")
        expect(user.page.get_by_role("link", name="Skip to the timeline")).to_be_in_viewport()
        user.press("Enter")
        expect(user.clip(0)).to_be_focused()

    def test_notice_leaves_the_timeline_free(self):
        user = self.open()
        user.enter("Timecode", "soon")
        notice = user.box(user.page.locator(".notice"))
        self.assertLess(notice["y"] + notice["height"], user.box(user.field("Timeline"))["y"])

    def test_full_screen(self):
        user = self.open()
        user.button("Full screen").click()
        user.wait_for("() => document.fullscreenElement?.id === 'player'")

    @CHROMIUM_ONLY
    def test_touch_selects_and_trims(self):
        user = self.open(["red.mov", "green.mov"], **PHONE)
        user.clip(1).tap()
        expect(user.clip(1)).to_have_attribute("aria-pressed", "true")
        box = user.box(user.clip(1).locator("[data-edge=end]"))
        x, y = box["x"] + box["width"] / 2, box["y"] + 9
        finger = user.context.new_cdp_session(user.page)
        for kind, seconds in (("Start", 0), ("Move", 0.7), ("Move", 1), ("End", None)):
            points = [] if seconds is None else [{"x": x - self.pixels(user, seconds), "y": y}]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(user.clip(1)).to_have_accessible_name("green.mov, 3 s")
        self.assertEqual(trims(user.timeline()["clips"])[1:], [("green", 0, 3)])

    @CHROMIUM_ONLY
    def test_touch_opens_the_clip_menu(self):
        user = self.open(["red.mov", "green.mov"], **PHONE)
        user.clip(1).tap()
        expect(user.clip(1)).to_have_attribute("aria-pressed", "true")
        user.button("Clip menu").tap()
        user.choose("Duplicate")
        self.assertEqual(trims(user.timeline()["clips"])[1:], [("green", 0, None)] * 2)

    @CHROMIUM_ONLY
    def test_forced_colours_show_state(self):
        user = self.open(["red.mov", "green.mov"], forced_colors="active")
        for index, width in enumerate(("3px", "1px")):
            expect(user.clip(index)).to_have_css("border-top-width", width)
        # A tab's background fades to its colour.
        user.wait_for("""() => {
            const tabs = [...document.querySelectorAll("[role=tab]")];
            const [chosen, ...others] = tabs.map((tab) => getComputedStyle(tab).backgroundColor);
            return document.getAnimations().length === 0 && !others.includes(chosen);
        }""")
        for role in ("slider", "switch"):
            expect(user.page.get_by_role(role).first).to_have_css("appearance", "auto")
