"""Tries the rest of the editor on plain.mp4, of one colour, with the other files in its folder."""

from base64 import b64encode
from pathlib import Path

from browser import studio
from playwright.sync_api import expect

PLAIN = [200, 100, 50]
INVERTED = [255 - value for value in PLAIN]


def imports(user):
    user.create("Features")
    user.import_files("plain.mp4", "broken.mp4")
    user.page.evaluate(
        """(bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.fromBase64(bytes)], "song.wav"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        b64encode(Path("song.wav").read_bytes()).decode(),
    )
    tiles = user.page.locator("#bin .tile")
    expect(tiles).to_have_count(3)
    states = [tile.get_attribute("data-state") for tile in tiles.all()]
    assert states == ["ready", "failed", "ready"], states
    user.button("Remove broken.mp4").click()
    expect(tiles).to_have_count(2)
    expect(user.clip(0, "layers")).to_have_attribute("data-lane", "music")
    user.wait_for_color(PLAIN)


def undo_removal(user):
    """Undo brings back a clip, and with it a file that has been removed since."""
    tiles = user.page.locator("#bin .tile")
    user.clip(0, "layers").click()
    user.page.keyboard.press("Delete")
    user.wait_until_saved()
    user.button("Remove song.wav").click()
    expect(tiles).to_have_count(1)
    user.page.keyboard.press("Control+z")
    expect(tiles).to_have_count(2)
    expect(user.clip(0, "layers")).to_have_accessible_name("song.wav, 3 s")


def shuttle(user):
    timecode = user.page.get_by_label("Timecode")
    for key, end in (("l", "00:00:03:29"), ("j", "00:00:00:00")):
        user.page.keyboard.type(key * 3)
        expect(timecode).to_have_text(end)
        expect(user.page.locator("#rate")).to_be_hidden()


def cutting(user):
    keys = user.page.keyboard
    user.clip(0).click()
    for key in ("Home", "Shift+ArrowRight", "s", "Shift+ArrowRight", "s", "ArrowUp", "Delete"):
        keys.press(key)
    spans = [(clip.get("in", 0), clip.get("out")) for clip in user.timeline()["clips"]]
    assert spans == [(0, 1), (2, None)], spans
    user.button("Add a transition before plain.mp4").click()
    expect(user.page.get_by_label("Kind")).to_have_value("dissolve")
    keys.press("Control+z")
    expect(user.page.get_by_label("Kind")).to_have_value("")


def titles(user):
    keys = user.page.keyboard
    keys.press("Home")
    keys.press("t")
    keys.type("<b>Just</b> text")
    keys.press("Escape")
    title = user.clip(1, "layers")
    expect(title).to_have_text("<b>Just</b> text")
    # It is let go five pixels short of the cut, and snaps to it.
    user.drag(title, user.clip(1).bounding_box()["x"] - title.bounding_box()["x"] - 5)
    assert user.timeline()["layers"][1]["at"] == 1
    keys.press("Delete")


def effects(user):
    page = user.page
    page.keyboard.press("Home")
    user.clip(0).click()
    page.get_by_role("tab", name="Effects").click()
    user.wait_for_color(INVERTED, "#effect-grid [title*='egative'] canvas")
    user.button("Invert").click()
    user.wait_for_color(INVERTED)
    user.button("Before and after").click()
    user.wait_for_color(PLAIN, "#before")
    user.button("Before and after").click()

    user.button("Brightness").click()
    expect(page.get_by_label("Amount value")).not_to_have_value("1")
    page.get_by_label("Amount value").fill("0.5")
    page.keyboard.press("Enter")
    user.wait_for_color([value / 2 for value in INVERTED])
    user.button("Move Brightness up").click()
    user.wait_for_color([255 - value / 2 for value in PLAIN])
    page.get_by_role("switch", name="Invert").click()
    user.wait_for_color([value / 2 for value in PLAIN])


def keyframes(user):
    page = user.page
    page.keyboard.press("Home")
    user.button("Keyframe for Amount").click()
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    page.get_by_label("Amount value").fill("1")
    page.keyboard.press("Enter")
    keys = user.timeline()["clips"][0]["effects"][0]["params"]["amount"]
    assert keys == [{"at": 0, "value": 0.5}, {"at": 0.666667, "value": 1}], keys
    user.button("Previous keyframe").click()
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Amount value")).to_have_value("0.75")
    user.wait_for_color([value * 0.75 for value in PLAIN])
    user.button("Remove Brightness").click()


def scopes(user):
    user.wait_for_color(PLAIN)
    user.button("Histogram and waveform").click()
    luma = 0.2126 * PLAIN[0] + 0.7152 * PLAIN[1] + 0.0722 * PLAIN[2]
    user.wait_for(
        """(luma) => {
            const canvas = document.querySelector("#waveform");
            const { data } = canvas.getContext("2d").getImageData(9, 0, 1, canvas.height);
            const row = data.findIndex((value, index) => index % 4 === 3 && value > 0) >> 2;
            return Math.abs(255 * (1 - row / (canvas.height - 1)) - luma) < 5;
        }""",
        luma,
    )


def imported_effect(user):
    user.import_files("dim.glsl")
    user.page.get_by_role("tab", name="Effects").click()
    user.button("dim.glsl").click()
    user.wait_for_color([value / 2 for value in PLAIN])
    user.page.get_by_label("By value").fill("1")
    user.page.keyboard.press("Enter")
    user.wait_for_color(PLAIN)


def shaders(user):
    page = user.page

    def write(expression):
        page.locator(".CodeMirror").click()
        page.keyboard.press("Control+a")
        text = f"// Mine.\nvec4 color(vec4 pixel) {{\n    return {expression};\n}}\n"
        page.keyboard.insert_text(text)
        return text

    page.get_by_role("tab", name="Shader").click()
    expect(page.locator("#shader-status")).to_have_text("Compiled")
    first = write("pixel.bgra")
    user.wait_for_color(PLAIN[::-1])
    expect(page.locator("#shader-cost")).to_contain_text("ms a frame")
    page.get_by_label("Effect name").fill("mine")
    user.button("Save effect").click()
    expect(page.locator(".notice")).to_contain_text("mine")

    write("nothing")
    expect(page.locator("#shader-status")).to_contain_text("Line 3")
    expect(page.locator(".complaint")).to_contain_text("nothing")
    second = write("pixel.ggga")
    user.wait_for_color([PLAIN[1]] * 3)
    file = Path("config/halation/effects/mine.glsl")
    user.button("Save effect").click()
    user.button("Cancel").click()
    assert file.read_text() == first
    user.button("Save effect").click()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        user.button("Replace").click()
    assert file.read_text() == second
    page.get_by_role("tab", name="Effects").click()
    expect(user.button("Mine")).to_be_visible()
    expect(page.get_by_label("By value")).to_have_value("1")
    user.wait_for_color(PLAIN)


def stale_tab(user):
    first, other = user.page, user.new_tab(user.page.url)
    user.page = other
    user.clip(1).click()
    other.keyboard.press("Delete")
    assert len(user.timeline()["clips"]) == 1
    other.close()
    user.page = first
    first.keyboard.press("s")
    user.button("Keep this version").click()
    assert len(user.timeline()["clips"]) == 3
    # The browser notes the refusal in its console.
    assert "409" in user.errors.pop()
    user.button("Undo").click()
    expect(user.clip(1)).to_be_hidden()


def messages(user):
    """The preview's keys and headers are those of docs/studio.md."""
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


def library(user):
    page = user.page
    user.wait_until_saved()
    page.get_by_role("link", name="Projects").click()
    names = page.locator(".card strong")
    user.button("Duplicate Features").click()
    user.button("Rename Features copy").click()
    page.get_by_label("Title").fill("Second")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Second", "Features"])
    for answer in ("Cancel", "Delete"):
        user.button("Delete Features").click()
        user.button(answer).click()
    expect(names).to_have_text(["Second"])
    user.button("Undo").click()
    expect(names).to_have_count(2)


with studio() as session:
    editing = (imports, undo_removal, shuttle, cutting, titles, effects, keyframes, scopes)
    for step in (*editing, imported_effect, shaders, messages, stale_tab, library):
        step(session)
