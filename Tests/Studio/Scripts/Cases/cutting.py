"""Selecting, copying and cutting clips, and the layers that go with them."""

from browser import expect
from cases import BLUE, GREEN, RED, Case, trims

THREE = ["red.mov", "green.mov", "blue.mov"]
TITLE = {"text": "Hello", "at": 9, "duration": 1}


def names(user):
    return [name for name, _, _ in trims(user.timeline()["clips"])]


class Tests(Case):
    def test_split_delete_and_transition(self):
        user = self.open()
        user.press("Shift+ArrowRight", "s", "Shift+ArrowRight", "s", "ArrowUp", "Delete")
        self.assertEqual(trims(user.timeline()["clips"]), [("red", 0, 1), ("red", 2, None)])
        user.button("Add a transition before red.mov").click()
        expect(user.field("Kind")).to_have_value("dissolve")
        user.press("Control+z")
        expect(user.field("Kind")).to_have_value("")

    def test_layers_stay_with_their_clip(self):
        user = self.open(THREE, [TITLE, {"source": "song.wav", "at": 8.5}, "song.wav"])
        user.enter("Length", "2")
        self.assertEqual(self.starts(user), [7, 6.5, 0])
        user.button("Add a transition before green.mov").click()
        self.assertEqual(self.starts(user), [6, 5.5, 0])
        user.enter("Timecode", "5.8")
        user.press("s")
        self.assertEqual(self.starts(user), [6, 5.5, 0])
        user.drag(user.clip(3), -self.pixels(user, 5.7))
        self.assertEqual(names(user), ["blue", "red", "green", "blue"])
        self.assertEqual(self.starts(user), [0.2, 8.7, 0])

    def test_lanes_show_the_order_and_a_drag_changes_it(self):
        box = {"text": "Hello", "duration": 3, "style": {"box": "#000000", "color": "#000000"}}
        user = self.open(layers=[box], media=["blue.png"])
        user.page.locator("#bin .tile").last.hover()
        user.button("Add blue.png as a layer").click()
        user.enter("Scale value", "400")
        user.wait_for_color(BLUE, at=(0.9, 0.1))
        user.wait_for_color([0, 0, 0])
        picture, title = (user.page.locator(".clip", has_text=name) for name in ("blue", "Hello"))
        rise = user.box(picture)["y"] - user.box(title)["y"]
        self.assertGreater(rise, 0)
        user.drag(picture, 0, -rise)
        user.wait_for_color(BLUE)
        self.assertLess(user.box(picture)["y"], user.box(title)["y"])

    def test_title_snaps_and_stays_text(self):
        user = self.open(THREE)
        user.press("t")
        user.page.keyboard.type("<b>Just</b> text")
        user.press("Escape")
        title = user.clip(0, "layers")
        expect(title).to_have_text("<b>Just</b> text")
        # It is let go five pixels short of the cut.
        user.drag(title, user.box(user.clip(1))["x"] - user.box(title)["x"] - 5)
        self.assertEqual(self.starts(user), [4])

    def test_select_several(self):
        user = self.open(THREE, [TITLE])
        selected = user.page.locator(".clip[aria-pressed=true]")
        user.clip(2).click(modifiers=["Control"])
        expect(selected).to_have_count(2)
        user.clip(0).click()
        user.clip(2).click(modifiers=["Shift"])
        expect(selected).to_have_count(3)
        user.press("Control+a")
        expect(selected).to_have_count(4)
        start, end = user.box(user.clip(0, "layers")), user.box(user.clip(1))
        user.page.mouse.move(start["x"] + start["width"] + 9, start["y"] + 9)
        user.page.mouse.down()
        user.page.mouse.move(end["x"] + 20, end["y"] + 20, steps=2)
        user.page.mouse.up()
        expect(selected).to_have_count(3)
        user.press("Delete")
        self.assertEqual((names(user), self.starts(user)), (["red"], []))

    def test_cut_copy_paste_and_duplicate(self):
        user = self.open(THREE, [TITLE])
        user.clip(2).click()
        user.press("Control+x", "Home", "Control+v")
        self.assertEqual((names(user), self.starts(user)), (["blue", "red", "green"], [1]))
        user.press("Control+d")
        self.assertEqual((names(user)[:3], self.starts(user)), (["blue", "blue", "red"], [1, 5]))
        user.clip(0, "layers").click()
        user.press("Control+c")
        user.enter("Timecode", "10")
        user.press("Control+v")
        self.assertEqual(self.starts(user), [1, 5, 10])

    def test_paste_effects_from_the_context_menu(self):
        user = self.open([{"source": "red.mov", "effects": ["invert"]}, *THREE[1:]])
        user.clip(0).click(button="right")
        user.choose("Copy")
        user.clip(1).click()
        user.clip(2).click(modifiers=["Shift"])
        user.clip(2).click(button="right")
        user.choose("Paste effects")
        self.assertEqual([clip["effects"] for clip in user.timeline()["clips"]], [["invert"]] * 3)

    def test_group_and_open(self):
        user = self.open(THREE)
        user.clip(1).click()
        user.clip(2).click(modifiers=["Shift"])
        user.press("Control+g")
        expect(user.clip(1)).to_have_accessible_name("Group 1, 8 s")
        user.clip(1).dblclick()
        expect(user.clip(0)).to_have_accessible_name("green.mov, 4 s")
        user.wait_for_color(GREEN)
        user.press("Delete")
        user.wait_for_color(BLUE)
        user.button("Main film").click()
        expect(user.clip(1)).to_have_accessible_name("Group 1, 4 s")
        expect(user.page.locator("#picture")).to_have_attribute("data-frame", "120")
        self.assertEqual(
            trims(user.timeline()["clips"][1]["timeline"]["clips"]), [("blue", 0, None)]
        )
        user.press("Home")
        user.wait_for_color(RED)

    def test_group_takes_its_layers_and_leaves_the_marks(self):
        user = self.open(THREE, [TITLE])
        user.press("Shift+ArrowRight", "i")
        user.clip(1).click()
        user.clip(2).click(modifiers=["Shift"])
        user.press("Control+g")
        user.clip(1).dblclick()
        expect(user.clip(0)).to_have_accessible_name("green.mov, 4 s")
        user.press("Delete")
        inside = user.timeline()["clips"][1]["timeline"]
        self.assertEqual(inside["layers"][0]["attach"], inside["clips"][0]["id"])
        user.button("Main film").click()
        user.press("e")
        expect(user.page.locator("#export-options")).to_contain_text("00:00:01:00 to")

    def test_offer_to_undo_goes_with_the_next_edit(self):
        user = self.open(THREE, [TITLE])
        offer = user.page.locator(".notice").get_by_role("button", name="Undo")
        user.clip(2).click()
        user.press("Delete")
        offer.click()
        self.assertEqual((len(names(user)), self.starts(user)), (3, [9]))
        user.clip(2).click()
        user.press("Delete")
        user.wait_until_saved()
        expect(offer).to_be_visible()
        user.press("m")
        self.assertEqual(offer.count(), 0)

    def test_trim_tells_of_captions_that_it_takes(self):
        caption = TITLE | {"at": 3, "metadata": {"studio": {"isCaption": True}}}
        user = self.open(THREE, [caption])
        user.drag(user.clip(0).locator("[data-edge=end]"), -self.pixels(user, 2))
        expect(user.page.locator(".notice")).to_contain_text("A caption has gone")

    def test_paste_splits_at_the_playhead_in_one_step(self):
        user = self.open(THREE[:2])
        user.clip(1).click()
        user.press("Control+c", "Home", "Shift+ArrowRight", "Control+v")
        wanted = [("red", 0, 1), ("green", 0, None), ("red", 1, None), ("green", 0, None)]
        self.assertEqual(trims(user.timeline()["clips"]), wanted)
        user.press("Control+z")
        self.assertEqual(names(user), ["red", "green"])

    def test_each_part_of_a_split_keeps_its_detached_sound(self):
        user = self.open()
        user.press("d")
        user.clip(0).click()
        user.press("Home", "Shift+ArrowRight", "s")
        user.clip(0).click()
        user.press("Delete")
        sounds = trims(user.timeline()["layers"])
        self.assertEqual((sounds, self.starts(user)), ([("red", 1, None)], [0]))

    def test_roll_and_slip(self):
        clips = [{"source": name, "in": 1, "out": 3} for name in THREE]
        user = self.open(clips)
        user.press("n")
        user.button("Roll cuts").click()
        user.drag(user.clip(0).locator("[data-edge=end]"), self.pixels(user, 0.5))
        user.button("Slip clips").click()
        user.drag(user.clip(2), self.pixels(user, 3))
        wanted = [("red", 1, 3.5), ("green", 1.5, 3), ("blue", 0, 2)]
        self.assertEqual(trims(user.timeline()["clips"]), wanted)

    def test_detached_sound(self):
        user = self.open(["red.mov", {"source": "green.mov", "in": 1, "audioLead": 0.5}])
        user.clip(1).click()
        user.press("d")
        expect(user.clip(0, "layers")).to_have_attribute("data-lane", "music")
        timeline = user.timeline()
        self.assertIs(timeline["clips"][1]["audio"], False)
        self.assertEqual(
            (trims(timeline["layers"]), self.starts(user)), ([("green", 0.5, None)], [3.5])
        )

    def test_source_viewer(self):
        user = self.open(media=["blue.mov"])
        user.button("View blue.mov").click()
        user.wait_for_color(BLUE, "#source-picture")
        for frame, mark in ((30, "i"), (74, "o")):
            user.field("Time in the file").fill(str(frame))
            user.press(mark)
        expect(user.page.locator("#source-picture")).to_have_attribute("data-frame", "74")
        user.button("Insert at the playhead").click()
        expect(user.clip(1)).to_be_visible()
        self.assertEqual(trims(user.timeline()["clips"]), [("blue", 1, 2.5), ("red", 0, None)])

    def test_markers_and_typed_times(self):
        user = self.open()
        user.enter("Timecode", "0:00:01:15")
        user.press("m")
        user.enter("Timecode", "+1")
        user.press("m", "Shift+ArrowUp")
        expect(user.page.locator("#picture")).to_have_attribute("data-frame", "45")
        user.enter("Timecode", "soon")
        expect(user.page.get_by_role("alert")).to_contain_text("“soon” is no time")
        user.button("Film").click()
        user.page.get_by_role("region", name="Marker 2").get_by_label("Chapter").click()
        self.assertEqual(user.timeline()["chapters"], [{"at": 2.5, "title": "Marker 2"}])

    def test_split_inside_a_fade(self):
        user = self.open([{"source": "red.mov", "fadeIn": 2}])
        user.press("Shift+ArrowRight", "s")
        user.wait_until_saved()
        for time, fraction in ((0.5, 0.25), (1, 0.5), (1.5, 0.75)):
            user.enter("Timecode", str(time))
            user.wait_for_color([fraction * value for value in RED])

    def test_speed_takes_keys_along(self):
        scale = [{"at": 0, "value": 1}, {"at": 4, "value": 2}]
        user = self.open([{"source": "red.mov", "scale": scale}], [TITLE | {"at": 3}])
        user.enter("Speed value", "2")
        self.assertEqual([key["at"] for key in user.timeline()["clips"][0]["scale"]], [0, 2])
        self.assertEqual(self.starts(user), [1.5])

    def test_long_film_shows_any_frame(self):
        clips = [{"source": name, "duration": 1} for name in THREE] * 200
        user = self.open(clips)
        for time, color in ((599, BLUE), (300, RED), (100, GREEN)):
            user.enter("Timecode", str(time))
            expect(user.page.locator("#picture")).to_have_attribute("data-frame", str(30 * time))
            user.wait_for_color(color)
