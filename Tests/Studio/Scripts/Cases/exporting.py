"""Exports with their options, other shapes, and rendering ahead."""

import json
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from browser import expect
from cases import GREEN, RED, Case


def row(user, title):
    return user.page.get_by_role("listitem", name=title, exact=True)


class Tests(Case):
    def download(self, user, title):
        link = row(user, title).get_by_role("link", name="Download")
        with build_opener(ProxyHandler({})).open(link.get_attribute("href")) as answer:
            Path(title).write_bytes(answer.read())
        probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", title]
        return json.loads(subprocess.check_output(probe))["streams"]

    def colors(self, name):
        """The two ends of the middle row of a file's first frame."""
        scale = "scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=iw:1"
        command = ["ffmpeg", "-v", "error", "-i", name, "-vf", scale, "-frames:v", "1"]
        pixels = subprocess.check_output([*command, "-f", "rawvideo", "-"])
        return [*pixels[:3], *pixels[-3:]]

    def assert_near(self, found, wanted):
        pairs = zip(found, wanted, strict=True)
        self.assertLessEqual(max(abs(one - other) for one, other in pairs), 3, found)

    def test_several_outputs_of_a_range(self):
        user = self.open(["red.mov", "green.mov"])
        for time, key in (("3", "i"), ("4.5", "o")):
            user.enter("Timecode", time)
            user.press(key)
        user.press("e")
        user.page.get_by_role("combobox", name="Loudness").select_option("-23")
        for title in ("ProRes", "Sound", "Still"):
            user.field(f"Select {title}").click()
        user.button("Export 3 selected").click()
        self.assertEqual(self.download(user, "ProRes")[0]["nb_frames"], "46")
        [sound] = self.download(user, "Sound")
        self.assertEqual(sound["duration_ts"], 46 * 1600)
        meter = ["ffmpeg", "-i", "Sound", "-af", "ebur128", "-f", "null", "-"]
        report = subprocess.run(meter, capture_output=True, text=True).stderr
        self.assertAlmostEqual(float(report.split("I:")[-1].split()[0]), -23, delta=0.5)
        self.assertEqual(self.download(user, "Still")[0]["codec_name"], "png")
        self.assert_near(self.colors("Still"), GREEN * 2)

    def test_other_shape_is_seen_and_reframed_first(self):
        moved = {"source": "tall.mov", "position": [0.2, 0.5], "duration": 0.1}
        user = self.open([moved, {"source": "red.mov", "duration": 0.1}])
        user.press("e")
        expect(row(user, "Vertical").get_by_role("button")).to_have_text(["See and reframe"])
        row(user, "Vertical").get_by_role("button").click()
        user.wait_for_color(GREEN, at=(0.98, 0.5))
        user.press("End")
        user.enter("Scale value", "10")
        clips = user.timeline()["clips"]
        self.assertEqual(clips[1]["metadata"], {"studio": {"vertical": {"scale": 0.1}}})
        self.assertEqual((clips[0]["position"], clips[1].get("scale")), ([0.2, 0.5], None))
        user.press("e")
        row(user, "Vertical").get_by_role("button", name="Export").click()
        picture = self.download(user, "Vertical")[0]
        self.assertEqual((picture["width"], picture["height"]), (1080, 1920))
        self.assert_near(self.colors("Vertical"), GREEN * 2)

    def test_grouped_clip_keeps_its_framing(self):
        aside = {"studio": {"vertical": {"position": [2.5, 0.5]}}}
        clips = [{"source": "red.mov", "duration": 0.1, "metadata": aside}]
        user = self.open(clips, output={"background": "#" + bytes(GREEN).hex()})
        user.press("Control+g", "e")
        row(user, "Vertical").get_by_role("button").click()
        # It is 3.16 frames wide, and so starts at 0.92.
        user.wait_for_color(RED, at=(0.98, 0.5))
        user.wait_for_color(GREEN, at=(0.5, 0.5))

    def test_export_is_old_once_its_shader_is_replaced(self):
        shader = b"vec4 color(vec4 pixel) { return pixel; }"
        self.server.call("PUT", "effects/own", shader)
        user = self.open([{"source": "red.mov", "effects": ["own"]}])
        user.press("e")
        row(user, "Still").get_by_role("button", name="Export").click()
        expect(row(user, "Still")).to_contain_text("made today")
        self.server.call("PUT", "effects/own", shader + b"\n", replace="true")
        user.press("Escape", "e")
        expect(row(user, "Still")).to_contain_text("before your last change")

    def test_film_is_rendered_ahead_and_played_from_that(self):
        clips = [{"source": "red.mov", "duration": 0.2}, {"source": "green.mov", "duration": 0.1}]
        user = self.open(clips, renders_ahead=True)
        expect(user.page.locator("#ahead")).to_have_text("Ready to export")
        self.assertEqual(self.server.call("GET", f"{self.path}/ahead")["ready"], [[0, 9]])
        user.wait_for_color([0x62, 0xC7, 0x95], "#ticks", (0.01, 0.95))

        # A frame that has taken longer than it lasts shows that the film cannot play live.
        user.page.evaluate("""async () => {
            const { state, watch } = await import("./session/store.js");
            state.picture.seconds = 1;
            watch(["rendered"], () => (window.rendered = state.rendered));
            (await import("./session/playback.js")).play(1);
        }""")
        user.wait_for("() => String(window.rendered) === '0,9'")
        user.wait_for_color(GREEN)
        user.press("Home")
        user.wait_for_color(RED)
        user.button("Render ahead").click()
        expect(user.page.locator("#ahead")).to_have_text("Render ahead")

    def test_rendering_ahead_yields_to_playback_and_can_be_switched_off(self):
        user = self.open(
            [{"source": "red.mov", "loop": True, "duration": 3600}], renders_ahead=True
        )
        label = user.page.locator("#ahead")
        for key, stage in (("k", "running"), ("l", "paused"), ("k", "running")):
            user.press(key)
            expect(label).to_have_attribute("data-state", stage)
        with user.page.expect_response(lambda it: it.request.method == "DELETE") as answer:
            user.button("Render ahead").click()
        self.assertEqual(answer.value.json()["state"], "none")
        user.page.reload()
        expect(user.button("Render ahead")).to_have_attribute("aria-pressed", "false")
