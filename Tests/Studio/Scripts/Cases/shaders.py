"""The shader editor, and the controls for all kinds of parameters."""

from pathlib import Path

from browser import expect
from cases import BLUE, GREEN, RED, Case


def write(user, expression):
    user.page.locator(".CodeMirror").click()
    user.press("Control+a")
    text = f"// Mine.\nvec4 color(vec4 pixel) {{\n    return {expression};\n}}\n"
    user.page.keyboard.insert_text(text)
    return text


class Tests(Case):
    def editor(self):
        user = self.open()
        user.tab("Shader")
        expect(user.page.locator("#shader-status")).to_have_text("Compiled")
        return user

    def test_errors_and_replacing(self):
        user, file = self.editor(), Path("config/halation/effects/mine.glsl")
        page = user.page
        first = write(user, "pixel.bgra")
        user.wait_for_color(RED[::-1])
        expect(page.locator("#shader-cost")).to_contain_text("ms a frame")
        user.enter("Effect name", "mine")
        expect(page.locator(".notice")).to_contain_text("mine")

        write(user, "nothing")
        expect(page.locator("#shader-status")).to_contain_text("Line 3")
        expect(page.locator(".complaint")).to_contain_text("nothing")
        second = write(user, "pixel.ggga")
        user.wait_for_color([RED[1]] * 3)
        user.button("Save effect").click()
        user.button("Cancel").click()
        self.assertEqual(file.read_text(), first)
        user.button("Save effect").click()
        with page.expect_response(lambda response: response.request.method == "PUT"):
            user.button("Replace").click()
        self.assertEqual(file.read_text(), second)
        user.tab("Effects")
        expect(user.button("Mine")).to_be_visible()
        user.wait_for_color(RED)

    def test_shader_in_use_is_applied_once(self):
        user = self.editor()
        write(user, "vec4(pixel.rgb / 2.0, 1.0)")
        user.wait_for_color([value / 2 for value in RED])
        user.enter("Effect name", "Face Blur")
        user.button("Use it here").click()
        self.assertEqual(user.timeline()["clips"][0]["effects"], ["face-blur"])
        user.tab("Shader")
        write(user, "vec4(pixel.bgr, 1.0)")
        user.wait_for_color(RED[::-1])

    def test_imported_shader_with_a_picture(self):
        Path("mix.glsl").write_text(
            "uniform float by = 0.5;\nuniform sampler2D other;\n"
            "vec4 effect(vec2 uv) { return mix(source(uv), texture(other, uv), by); }"
        )
        user = self.open(media=["blue.png"])
        user.import_files("mix.glsl")
        user.tab("Effects")
        user.button("mix.glsl").click()
        user.field("Other").select_option(label="blue.png")
        user.wait_for_color([(red + blue) / 2 for red, blue in zip(RED, BLUE, strict=True)])
        user.enter("By value", "1")
        user.wait_for_color(BLUE)

    def with_shader(self, name, text, clip=None, **options):
        """Opens a clip that has an effect."""
        self.server.call("PUT", f"effects/{name}", text.encode())
        return self.open([(clip or {"source": "red.mov"}) | {"effects": [name]}], **options)

    def test_point_angle_and_arrays(self):
        user = self.with_shader(
            "kinds",
            """
            uniform vec2 eye = vec2(0.5); // [point]
            uniform float tilt = 90.0; // [angle]
            uniform float weights[5];
            uniform vec3 inks[2]; // [color]
            uniform float bass; // [audio 40-120]
            vec4 effect(vec2 uv) {
                vec3 numbers = vec3(eye.x, tilt / 360.0, weights[4]);
                return vec4(uv.x < 0.5 ? numbers : inks[1], 1.0 + bass);
            }""",
        )
        expect(user.page.get_by_role("region", name="Kinds").locator(".control")).to_have_count(4)
        user.wait_for_color([255 / 2, 255 / 4, 0], at=(0.2, 0.5))
        for label, value in (("Eye X", "25"), ("Tilt", "180"), ("Weights 5", "0.8")):
            user.enter(f"{label} value", value)
        user.field("Inks 2").fill(f"#{bytes(GREEN).hex()}")
        user.wait_for_color([255 / 4, 255 / 2, 255 * 0.8], at=(0.2, 0.5))
        user.wait_for_color(GREEN, at=(0.8, 0.5))

    def test_curves(self):
        user = self.open([{"source": "red.mov", "effects": ["curves"]}])
        curve = user.page.get_by_role("group", name="Red", exact=True)
        user.drag(curve, 0, -user.box(curve)["height"] / 4)
        _, (x, y), _ = user.timeline()["clips"][0]["effects"][0]["params"]["red"]
        self.assertLess(max(abs(x - 0.5), abs(y - 0.75)), 0.02)
        user.button("Red point 2").dblclick()
        user.button("Red point 2").focus()
        user.press(*["Shift+ArrowDown"] * 5)
        user.wait_for_color([RED[0] / 2, *RED[1:]])

    def test_video_or_layer_as_a_parameter(self):
        # The video is green for its first second, and then blue.
        user = self.with_shader(
            "shows",
            "uniform sampler2D other;\nvec4 effect(vec2 uv) { return texture(other, uv); }",
            layers=[{"color": "white", "opacity": 0, "duration": 4}],
            media=["turning.mov"],
        )
        user.field("Other").select_option(label="turning.mov")
        user.wait_for_color(GREEN)
        user.enter("From", "2")
        user.wait_for_color(BLUE)
        user.field("Other").select_option("@0")
        user.wait_for_color([255] * 3)
        expect(user.field("From")).to_be_hidden()

    def test_every_starter_is_offered_and_compiles(self):
        user = self.editor()
        files = sorted((Path(__file__).parents[4] / "Shaders/starters").glob("*.glsl"))
        expect(user.page.locator("#shader-open [label=New] option")).to_have_count(len(files))
        # The first is open already.
        for file in files[1:]:
            text = file.read_text()
            with user.page.expect_response(lambda it: it.url.endswith("/drafts")) as answer:
                user.field("Open a shader").select_option(f"starter:{file.stem}")
            expect(user.page.locator(".CodeMirror")).to_contain_text(text.splitlines()[0])
            self.assertIn("effect", answer.value.json())

    def test_brief_warm_up_is_marked_until_the_frame_is_exact(self):
        """Each frame adds a hundredth, so frame 79 is at 0.8. The end takes hours to reach."""
        user = self.with_shader(
            "counts",
            """
            #pragma pass sum = add feedback all
            vec4 add(vec2 uv) { return vec4(previous(sum, uv).rgb + 0.01, 1.0); }
            vec4 effect(vec2 uv) { return sum(uv); }""",
            {"color": "black", "duration": 80_000},
        )
        user.enter("Timecode", "79000")
        expect(user.page.locator("#approximate")).to_be_visible()
        user.enter("Timecode", "79f")
        user.wait_for_color([0.8 * 255] * 3)
        expect(user.page.locator("#approximate")).to_be_hidden()
