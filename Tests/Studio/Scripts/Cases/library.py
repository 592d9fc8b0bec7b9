"""Projects, imports, playing, and the preview's messages."""

from base64 import b64encode
from pathlib import Path

from browser import expect
from cases import RED, Case, file


class Tests(Case):
    def test_imports(self):
        Path("broken.mp4").write_text("This is no film.")
        user = self.open([])
        user.import_files(file("red.mov"), "broken.mp4")
        user.page.evaluate(
            """(bytes) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([Uint8Array.fromBase64(bytes)], "song.wav"));
                dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
            }""",
            b64encode(Path(file("song.wav")).read_bytes()).decode(),
        )
        tiles = user.page.locator("#bin .tile")
        expect(tiles).to_have_count(3)
        for index, state in enumerate(("ready", "failed", "ready")):
            expect(tiles.nth(index)).to_have_attribute("data-state", state)
        user.button("Remove broken.mp4").click()
        expect(tiles).to_have_count(2)
        expect(user.clip(0, "layers")).to_have_attribute("data-lane", "music")
        user.wait_for_color(RED)

    def test_undo_brings_back_a_removed_file(self):
        user = self.open(layers=["song.wav"])
        tiles = user.page.locator("#bin .tile")
        user.clip(0, "layers").click()
        user.press("Delete")
        user.wait_until_saved()
        user.button("Remove song.wav").click()
        expect(tiles).to_have_count(1)
        user.press("Control+z")
        expect(tiles).to_have_count(2)
        expect(user.clip(0, "layers")).to_have_accessible_name("song.wav, 3 s")

    def test_thumbnails_have_stand_ins_until_they_come(self):
        user, held = self.open(), []
        user.page.route("**/thumbnails", lambda route: held.append(route))
        user.page.reload()
        expect(user.page.locator("#picture")).to_have_attribute("data-frame", "0")
        expect(user.page.locator("#bin .face > svg")).to_be_visible()
        # The tile's canvas lets its icon through, and the clip has a film's perforations.
        count_colors = """([selector, from, to]) => {
            const pen = document.querySelector(selector).getContext("2d");
            return new Set(new Uint32Array(pen.getImageData(...from, ...to).data.buffer)).size;
        }"""
        clip, sheet = user.box(user.clip(0)), user.box(user.page.locator("#strips"))
        row = [clip["x"] - sheet["x"] + 24, clip["y"] - sheet["y"] + 5]
        self.assertEqual(user.page.evaluate(count_colors, ["#strips", row, [48, 1]]), 2)
        self.assertEqual(user.page.evaluate(count_colors, ["#bin canvas", [0, 0], [256, 144]]), 1)
        # A request that is made only now must not be held for ever.
        user.page.route("**/thumbnails", lambda route: route.continue_())
        for route in held:
            route.continue_()
        user.wait_for_color(RED, "#bin canvas")

    def test_shuttle(self):
        user = self.open()
        for key, end in (("l", "00:00:03:29"), ("j", "00:00:00:00")):
            user.page.keyboard.type(key * 3)
            expect(user.field("Timecode")).to_have_value(end)
            expect(user.page.locator("#rate")).to_be_hidden()

    def test_new_project_is_1080p_in_the_shape_of_its_first_clip(self):
        user = self.open([])
        user.page.get_by_role("link", name="Projects").click()
        user.page.locator("#library .create").click()
        user.enter("Title", "Small")
        expect(user.field("Project title")).to_have_value("Small")
        user.import_files(file("tall.mov"))
        expect(user.page.locator("#format")).to_contain_text("1080 × 1920")

    def test_projects_are_copied_renamed_and_deleted(self):
        user = self.open()
        user.enter("Project title", "Aspen")
        expect(user.page).to_have_title("Aspen · Halation")
        user.page.get_by_role("link", name="Projects").click()
        first, second = (user.page.locator(".card", has_text=name) for name in ("Aspen", "Birch"))
        user.button("Duplicate Aspen").click()
        user.button("Rename Aspen copy").click()
        user.enter("Title", "Birch")
        expect(second).to_have_count(1)
        for answer in ("Cancel", "Delete"):
            user.button("Delete Aspen").click()
            user.button(answer).click()
        expect(first).to_have_count(0)
        user.button("Undo").click()
        expect(first).to_have_count(1)

    def test_messages(self):
        """The preview's keys and headers are those of docs/studio.md."""
        user = self.open(layers=["song.wav"])
        song = {"source": user.timeline()["layers"][0]["source"], "loop": True}
        clips = [{"color": "white", "duration": 600}]
        heard = user.page.evaluate(
            """(timeline) => new Promise((resolve) => {
                const project = new URLSearchParams(location.search).get("project");
                const socket = new WebSocket(`api/projects/${project}/preview`);
                const send = (message) => socket.send(JSON.stringify(message));
                const heard = {};
                socket.binaryType = "arraybuffer";
                socket.onopen = () => [{ timeline: 1 }, { timeline, seek: 7 }].forEach(send);
                socket.onmessage = ({ data }) => {
                    if (typeof data === "string") return Object.assign(heard, JSON.parse(data));
                    const [kind, number] = new Int32Array(data, 0, 2);
                    if (kind === 2) heard.sound ??= [number, new Float64Array(data, 8, 1)[0]];
                    if (kind === 1 && number === 7 && !heard.picture) {
                        heard.picture = [...new Uint8Array(data, 16, 2)];
                        send({ play: 1 });
                    }
                    if (!heard.sound || !heard.status?.rate) return;
                    socket.close();
                    resolve(heard);
                };
            })""",
            {"output": {"size": "64x36", "fps": 10}, "clips": clips, "layers": [song]},
        )
        assert heard["refusal"].keys() == {"code", "file", "place", "message"}, heard
        assert heard["film"] == {"width": 64, "height": 36, "fps": 10}, heard
        assert heard["status"].keys() == {"rate", "run", "behind", "proxies"}, heard
        assert heard["picture"] == [0xFF, 0xD8], heard
        assert heard["sound"] == [heard["status"]["run"], 0.7], heard
