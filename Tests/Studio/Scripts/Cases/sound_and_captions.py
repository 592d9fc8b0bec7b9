"""Levels, sound effects and captions."""

from pathlib import Path

from browser import expect
from cases import Case


def cues(user):
    layers = user.timeline().get("layers", [])
    return [(layer["text"], layer["duration"]) for layer in layers]


class Tests(Case):
    def test_volume_in_decibels_and_loudness(self):
        user = self.open()
        user.enter("Volume value", "-20")
        self.assertEqual(user.timeline()["clips"][0]["volume"], 0.1)
        expect(user.page.get_by_role("slider", name="Volume")).to_have_attribute(
            "aria-valuetext", "-20 dB"
        )
        user.button("Film").click()
        user.button("Measure loudness").click()
        # By ITU-R BS.1770, a tone of 1 kHz on both sides has as many LUFS as its peak has dBFS.
        expect(user.page.locator("#loudness")).to_have_text("−26.0 LUFS, −26.0 dBTP")

    def test_ducking_has_its_unit(self):
        user = self.open(layers=[{"source": "song.wav", "duck": 10, "volume": 0.5}])
        user.clip(0, "layers").click()
        for name, words in (("Duck", "10 dB"), ("Volume", "-6 dB")):
            slider = user.page.get_by_role("slider", name=name)
            expect(slider).to_have_attribute("aria-valuetext", words)

    def test_sound_effect(self):
        user = self.open()
        user.button("Add a sound effect").click()
        user.choose("Highpass")
        user.enter("Hz value", "1000")
        user.button("Film").click()
        user.button("Measure loudness").click()
        # The filter is 3 dB down at its frequency, and the tone is at -6 dBFS.
        expect(user.page.locator("#loudness")).to_contain_text("−9.0 LUFS")

    def test_level_meter(self):
        user = self.open([{"source": "red.mov", "loop": True, "duration": 600}])
        user.press("Space")
        expect(user.page.locator("#peak")).to_have_text("−6.0")

    def test_captions_are_typed_split_moved_and_saved(self):
        user = self.open(["red.mov", "green.mov"])
        user.tab("Captions")
        user.button("Add").click()
        user.page.keyboard.type("<i>One --> two\n\nthree four")
        user.enter("Caption 1 end", "3")
        user.field("Caption 1").evaluate("(area) => area.setSelectionRange(14, 14)")
        user.button("Split caption 1").click()
        user.enter("Caption 2 start", "5")
        expect(user.field("Align")).to_have_value("bottom")
        user.wait_until_saved()
        text = user.page.evaluate(
            """() => new Promise((resolve) => {
                URL.createObjectURL = (blob) => (resolve(blob.text()), "#");
                HTMLAnchorElement.prototype.click = () => {};
                document.querySelector("#save-captions").click();
            })"""
        )
        # The caret stood 14 of 26 letters in, which of 90 frames is 48.
        first = "1\n00:00:00,000 --> 00:00:01,600\n<\u2060i>One --\u2060> two\n\n"
        self.assertEqual(text, first + "2\n00:00:05,000 --> 00:00:06,400\nthree four\n\n")

    def test_corrected_file_replaces_the_first(self):
        for name, word in (("first.srt", "Helo"), ("second.srt", "Hello")):
            Path(name).write_text(f"1\n00:00:00,500 --> 00:00:02,000\n<i>{word}</i>\n")
        user = self.open()
        user.import_files("first.srt")
        self.assertEqual((cues(user), self.starts(user)), ([("Helo", 1.5)], [0.5]))
        user.page.locator("#files").set_input_files("second.srt")
        user.button("Replace them").click()
        expect(user.clip(0, "layers")).to_have_text("Hello")
        user.press("Shift+ArrowRight", "s")
        self.assertEqual((cues(user), len(user.timeline()["clips"])), ([("Hello", 1.5)], 2))
        self.assertIs(user.timeline()["layers"][0]["style"]["italic"], True)

    def test_file_in_a_code_page(self):
        Path("old.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nDéjà\n", "windows-1252")
        user = self.open()
        user.excuse("400")
        user.import_files("old.srt")
        expect(user.field("Align")).to_have_value("bottom")
        expect(user.field("Outline value")).to_have_value(str(round(90 / 18 / 16 + 1e-9, 3)))
        user.field("Encoding").select_option(label="Western")
        user.button("Edit as cues").click()
        expect(user.clip(0, "layers")).to_have_text("Déjà")
        self.assertEqual(cues(user), [("Déjà", 1)])
