"""The shader editor, and the controls for all kinds of parameters."""

from pathlib import Path

from browser import expect
from cases import BLUE, RED, Case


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

    def test_controls_of_each_kind(self):
        """The page's own controls are given parameters as the effects' JSON describes them."""
        user = self.open()
        parameters = [
            {"name": "master", "type": "sampler2D", "control": "curve", "default": None},
            {"name": "eye", "type": "vec2", "control": "point", "default": [0.5, 0.5]},
            {"name": "tilt", "type": "float", "control": "angle", "default": 0},
            {"name": "bass", "type": "float", "control": "audio", "default": 0},
            {"name": "weights", "type": "float[5]", "control": None, "default": [1, 2, 3, 4, 5]},
        ]
        user.page.evaluate(
            """async (parameters) => {
                const { control } = await import("./views/controls/control.js");
                const { fieldsFor } = await import("./views/controls/fields.js");
                window.params = {};
                const rows = parameters.flatMap((own) => fieldsFor(own, [])).map((field) => {
                    const set = (value) => {
                        window.params[field.name] = value;
                        row.refresh();
                    };
                    const row = control(field, { get: () => window.params[field.name], set });
                    return row.element;
                });
                document.querySelector("#settings").replaceChildren(...rows);
            }""",
            parameters,
        )
        expect(user.page.locator("#settings .control")).to_have_count(4)
        curve = user.page.get_by_role("group", name="Master")
        user.hold(curve, 0, -curve.bounding_box()["height"] / 4)
        user.page.mouse.up()
        user.button("Master point 3").focus()
        user.press("Shift+ArrowDown")
        for label, value in (("Eye X", "25"), ("Tilt", "-90"), ("Weights 5", "7")):
            user.enter(f"{label} value", value)
        params = user.page.evaluate("params")
        points = [[round(share, 1) for share in point] for point in params.pop("master")]
        self.assertEqual([points[0], points[1][0], points[2]], [[0, 0], 0.5, [1, 0.9]])
        self.assertIn(points[1][1], (0.7, 0.8))
        self.assertEqual(params, {"eye": [0.25, 0.5], "tilt": -90, "weights": [1, 2, 3, 4, 7]})
