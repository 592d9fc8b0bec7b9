"""The few cases that `make test` runs, beside its journeys."""

import statistics

from browser import expect
from cases import Case

RECORD_PEAKS = """() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.peaks = [];
    AudioBufferSourceNode.prototype.start = function (when) {
        window.peaks.push(Math.max(...this.buffer.getChannelData(0)));
        start.call(this, when);
    };
}"""


class Tests(Case):
    def test_film_plays_to_its_end_with_its_sound(self):
        user = self.open([{"source": "red.mov", "out": 1}, {"source": "green.mov", "in": 3}])
        picture = user.page.locator("#picture")
        user.page.evaluate(RECORD_PEAKS)
        for key, frame in (("End", "59"), ("Home", "0")):
            user.press(key)
            expect(picture).to_have_attribute("data-frame", frame)
        user.press("Space")
        expect(user.field("Timecode")).to_have_value("00:00:01:29")
        expect(picture).to_have_attribute("data-frame", "59")
        level = statistics.median(user.page.evaluate("window.peaks"))
        self.assertAlmostEqual(level, 0.5, delta=0.02)
        user.press("ArrowLeft")
        expect(picture).to_have_attribute("data-frame", "58")

    def with_title(self):
        """Types a title at the end of a vertical film of four seconds, which has a song."""
        user = self.open(layers=["song.wav"], output={"size": "90x160", "fps": 5})
        user.press("End", "t")
        user.page.keyboard.type("The end")
        return user

    def test_typing_ends_when_another_clip_is_selected(self):
        user = self.with_title()
        # The inspector changes to the song while the text box still has the focus.
        user.clip(0, "layers").click()
        user.enter("Fade out value", "2")
        slider = user.page.get_by_role("slider", name="Fade out")
        expect(slider).to_have_attribute("aria-valuetext", "2 s")
        user.press("ArrowLeft")
        expect(user.field("Timecode")).to_have_value("00:00:03:03")
        song, title = user.timeline()["layers"]
        self.assertEqual((song["fadeOut"], title["text"], title["at"]), (2, "The end", 1))

    def test_dragged_title_snaps_to_the_middle(self):
        user = self.with_title()
        user.clip(1, "layers").click()
        user.drag_picture(0.01, 0.25)
        x, y = user.timeline()["layers"][1]["position"]
        self.assertEqual(x, 0.5)
        self.assertAlmostEqual(y, 0.75, delta=0.01)

    def test_export_is_old_after_an_edit(self):
        user = self.open([{"source": name, "duration": 0.1} for name in ("red.mov", "green.mov")])
        row = user.field("720p")
        user.press("e")
        row.get_by_role("button", name="Export").click()
        expect(row).to_contain_text("made today")
        user.press("Escape")
        user.button("Delete").click()
        user.wait_until_saved()
        user.press("e")
        expect(row).to_contain_text("before your last change")
