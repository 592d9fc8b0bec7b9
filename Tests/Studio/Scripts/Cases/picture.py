"""The player's handles, effects, colour and the inspector."""

import json
from pathlib import Path

from browser import expect
from cases import GREEN, RED, Case

INVERTED = [255 - value for value in RED]
BLACK = [0, 0, 0]
SCHEMA = Path(__file__).parents[4] / "docs/timeline.schema.json"


def handle(user, name):
    return user.page.locator(f"#handles [title='{name}']").first


def screen(user):
    box = user.box(user.page.locator("#screen"))
    return box["width"], box["height"]


class Tests(Case):
    def test_handles_move_scale_and_turn(self):
        user = self.open(layers=[{"source": "blue.png", "scale": 0.5}])
        user.clip(0, "layers").click()
        width, height = screen(user)
        user.drag(handle(user, "Scale"), width / 8, height / 8)
        user.drag(handle(user, "Rotation"), height / 8, height / 8)
        # It comes within three pixels of the middle's height, and snaps to that.
        user.hold(user.page.locator("#screen"), width / 5, 3)
        expect(user.page.locator("#handles .snap")).to_have_count(1)
        user.page.mouse.up()
        layer = user.timeline()["layers"][0]
        self.assertAlmostEqual(layer["scale"], 0.25, delta=0.01)
        self.assertAlmostEqual(layer["position"][0], 0.7, delta=0.01)
        self.assertEqual((layer["rotation"], layer["position"][1]), (90, 0.5))

    def test_handles_of_a_punch_in_stay_in_reach(self):
        user = self.open([{"source": "red.mov", "scale": 4}])
        width, height = screen(user)
        user.drag(handle(user, "Scale"), width / 4, height / 4)
        self.assertAlmostEqual(user.timeline()["clips"][0]["scale"], 2, delta=0.05)

    def test_crop_and_mask(self):
        user = self.open([{"source": "red.mov", "effects": ["invert"]}])
        width, _ = screen(user)
        user.button("Crop").click()
        user.drag(handle(user, "Crop left"), width / 4)
        user.wait_for_color(BLACK, at=(0.2, 0.5))
        user.wait_for_color(INVERTED, at=(0.95, 0.5))
        user.button("Add a mask to Invert").click()
        user.choose("Ellipse")
        user.wait_for_color(RED, at=(0.95, 0.5))
        user.drag(user.page.locator("#screen"), 0.4 * width)
        user.wait_for_color(INVERTED, at=(0.95, 0.5))
        user.wait_for_color(RED)

    def test_turned_clip_fits_the_frame(self):
        user = self.open(["tall.mov"])
        user.wait_for_color(BLACK, at=(0.05, 0.5))
        user.button("Turn by 90°").click()
        user.wait_for_color(GREEN, at=(0.05, 0.5))
        self.assertAlmostEqual(user.timeline()["clips"][0]["scale"], 16 / 9, places=5)

    def test_new_size_keeps_titles_in_proportion(self):
        style = {"size": 45, "box": "#000000", "color": "#000000"}
        user = self.open(layers=[{"text": "MM", "style": style}])
        user.button("Film").click()
        user.enter("Pixels", "640 × 360")
        user.wait_for("() => document.querySelector('#picture').height === 360")
        user.wait_for_color(BLACK, at=(0.5, 0.25))
        user.wait_for_color(RED, at=(0.5, 0.05))

    def test_effects_are_added_ordered_and_compared(self):
        user = self.open()
        user.tab("Effects")
        user.field("Search effects").fill("invert")
        user.wait_for_color(INVERTED, "#effect-grid [title*='egative'] canvas")
        user.button("Invert").click()
        user.wait_for_color(INVERTED)
        user.button("Before and after").click()
        user.wait_for_color(RED, "#before")
        user.button("Before and after").click()
        user.field("Search effects").fill("")
        user.button("Brightness").click()
        user.enter("Amount value", "0.5")
        user.wait_for_color([value / 2 for value in INVERTED])
        user.button("Move Brightness up").click()
        user.wait_for_color([255 - value / 2 for value in RED])
        user.page.get_by_role("switch", name="Invert").click()
        user.wait_for_color([value / 2 for value in RED])

    def test_correctors_start_neutral(self):
        user = self.open()
        user.tab("Effects")
        correctors = user.page.get_by_role("region", name="Correct", exact=True)
        for name in ("Exposure", "Contrast", "Temperature", "Vibrance", "Levels", "Hue"):
            correctors.get_by_role("button", name=name, exact=True).click()
        user.button("Invert").click()
        user.wait_for_color(INVERTED)
        expect(user.page.get_by_role("switch", name="Invert")).to_be_in_viewport()
        expect(user.page.get_by_role("region", name="For testing")).to_contain_text("Test chart")

    def test_luts_and_transitions_have_pictures(self):
        Path("swap.cube").write_text(
            "LUT_3D_SIZE 2\n" + "".join(f"{n >> 2} {n >> 1 & 1} {n & 1}\n" for n in range(8))
        )
        user = self.open(["red.mov", "green.mov"], media=["swap.cube"])
        user.tab("Effects")
        user.field("Search effects").fill("lut")
        user.wait_for_color(RED[::-1], "[aria-label=LUTs] canvas")
        user.field("Search effects").fill("wipe")
        for color, x in ((GREEN, 0.05), (RED, 0.95)):
            user.wait_for_color(color, "[aria-label=Transitions] li:not([hidden]) canvas", (x, 0.5))
        user.button("Wipe").click()
        self.assertEqual(user.timeline()["clips"][1]["transition"]["name"], "wipe")

    def test_keyframes(self):
        user = self.open([{"source": "red.mov", "effects": ["brightness:amount=0.5"]}])
        user.button("Keyframe for Amount").click()
        user.enter("Timecode", "20f")
        user.enter("Amount value", "1")
        keys = user.timeline()["clips"][0]["effects"][0]["params"]["amount"]
        self.assertEqual(keys, [{"at": 0, "value": 0.5}, {"at": 0.666667, "value": 1}])
        user.button("Previous keyframe").click()
        user.enter("Timecode", "+10f")
        expect(user.field("Amount value")).to_have_value("0.75")
        user.wait_for_color([value * 0.75 for value in RED])

    def test_colour_wheel(self):
        user = self.open([{"source": "red.mov", "effects": ["lift-gamma-gain"]}])
        user.drag(user.button("Gain colour"), 28)
        # That is half way to the rim, where Cb is 0.2. These are the factors of BT.709.
        gains = [1, 1 - 0.1873 * 0.1, 1 + 1.8556 * 0.1]
        found = user.timeline()["clips"][0]["effects"][0]["params"]["gain"]
        for gain, wanted in zip(found, gains, strict=True):
            self.assertAlmostEqual(gain, wanted, delta=0.005)

    def test_scopes(self):
        user = self.open()
        user.button("Scopes").click()
        luma = (0.2126 * RED[0] + 0.7152 * RED[1] + 0.0722 * RED[2]) / 255
        cb, cr = (RED[2] / 255 - luma) / 1.8556, (RED[0] / 255 - luma) / 1.5748
        traces = {"#waveform": [0, 1 - luma], "#vectorscope": [0.5 + cb / 1.2, 0.5 - cr / 1.2]}
        for trace in traces.items():
            user.wait_for(
                """([selector, point]) => {
                    const canvas = document.querySelector(selector);
                    const { width, height } = canvas;
                    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
                    const spot = data.findIndex((value, at) => at % 4 === 3 && value > 0) >> 2;
                    const found = [(spot % width) / width, Math.floor(spot / width) / height];
                    return found.every((fraction, axis) => Math.abs(fraction - point[axis]) < 0.02);
                }""",
                list(trace),
            )
        expect(user.page.locator("#waveform ~ span")).to_have_text(["100", "75", "50", "25", "0"])

    def test_every_key_has_a_control(self):
        Path("words.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
        masks = [{"shape": "ellipse"}, {"points": [[0, 0], [1, 0], [0, 1]]}, {"color": "white"}]
        clips = [
            {"source": "red.mov", "stabilize": True},
            {"color": "white", "transition": "dissolve", "mask": [*masks, {"matte": "@a"}]},
            {"timeline": {"clips": [{"color": "black"}]}},
        ]
        layers = [{"text": "a", "id": "a"}, "words.srt", "song.wav"]
        user = self.open(clips, layers)
        found = set()
        places = [(index, kind) for kind in ("clips", "layers") for index in range(3)]
        for element in [*(user.clip(*place) for place in places), user.button("Film")]:
            element.click()
            keys = user.page.locator("#settings [data-key]")
            found |= set(keys.evaluate_all("(all) => all.map(({ dataset }) => dataset.key)"))
        parts = json.loads(SCHEMA.read_text())["$defs"]
        wanted = {"title", "chapters"}
        for name in ("clip", "output", "mask"):
            wanted |= parts[name]["properties"].keys() - {"style", "sourceColor", "metadata"}
        for name in ("style", "sourceColor"):
            wanted |= {f"{name}.{key}" for key in parts[name]["properties"] if key != "metadata"}
        user.button("More").click()
        user.choose("Add an adjustment layer")
        self.assertTrue(any(layer.get("adjustment") for layer in user.timeline()["layers"]))
        self.assertEqual(wanted - found, {"adjustment"})
