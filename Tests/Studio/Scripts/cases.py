"""Runs the tests of `Cases/NAME.py`. Each has a project and a browser's context of its own.

Usage: cases.py HALATION NAME [TEST...]
"""

import subprocess
import sys
import unittest
from pathlib import Path

from browser import Studio, expect, server_and_browser

RED, GREEN, BLUE = [200, 100, 50], [50, 180, 80], [40, 80, 200]
SECOND = 30

# A notice goes after 8 s or more, which on a busy machine can be before a test has used it.
LASTING_NOTICES = """{
    const later = window.setTimeout.bind(window);
    window.setTimeout = (work, delay, ...rest) => later(work, delay >= 8000 ? 1e9 : delay, ...rest);
}"""


def video(color, size="160x90", change="null"):
    """Four seconds of one colour, with a tone at half of full scale."""
    return (
        f"-f lavfi -i color=0x{bytes(color).hex()}:s={size}:r=30:d=4,format=rgb24,{change} "
        "-f lavfi -i aevalsrc=0.5*sin(2*PI*1000*t):d=4:s=48000 -c:a pcm_s16le "
        "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -preset ultrafast"
    )


RECIPES = {
    "red.mov": video(RED),
    "green.mov": video(GREEN),
    "blue.mov": video(BLUE),
    "tall.mov": video(GREEN, "54x96"),
    "turning.mov": video(GREEN, change=f"drawbox=c=0x{bytes(BLUE).hex()}:t=fill:enable='gte(t,1)'"),
    "song.wav": "-f lavfi -i aevalsrc=0.1*sin(2*PI*1000*t):d=3:s=48000",
    "blue.png": f"-f lavfi -i color=0x{bytes(BLUE).hex()}:s=160x90,format=rgb24 -frames:v 1",
}


def file(name):
    if not Path(name).exists():
        subprocess.run(["ffmpeg", "-v", "error", *RECIPES[name].split(), name], check=True)
    return name


def trims(clips):
    """Each clip's file without its extension, and its `in` and `out`."""
    return [(Path(clip["source"]).stem, clip.get("in", 0), clip.get("out")) for clip in clips]


class Case(unittest.TestCase):
    server = browser = None

    def open(self, clips=("red.mov",), layers=(), output=None, media=(), **options):
        """Opens a project. A clip is a file's name, or has one as its `source`."""
        project = self.server.call("POST", "projects", title=self.id().split(".")[-1])
        self.path = f"projects/{project['id']}"
        sources = {}

        def source(name):
            if name not in sources:
                body = Path(file(name)).read_bytes()
                sources[name] = self.server.call("POST", f"{self.path}/media", body, name=name)
            return sources[name]["source"]

        def filled(clip):
            clip = {"source": clip} if isinstance(clip, str) else dict(clip)
            return clip | {"source": source(clip["source"])} if "source" in clip else clip

        timeline = {
            "output": {"size": "160x90", "fps": SECOND} | (output or {}),
            "clips": [filled(clip) for clip in clips],
            "layers": [filled(clip) for clip in layers],
        }
        for name in media:
            source(name)
        self.server.call("PUT", f"{self.path}/timeline", timeline, revision=project["revision"])
        user = Studio(self.server, self.browser, **options)
        self.addCleanup(user.close)
        user.context.add_init_script(LASTING_NOTICES)
        user.open(f"{self.server.address}edit.html?project={project['id']}")
        user.wait_for_effects()
        if clips:
            expect(user.page.locator("#picture")).to_have_attribute("data-frame", "0")
            expect(user.clip(0)).to_be_visible()
        return user

    def pixels(self, user, seconds):
        """How far some seconds reach on the timeline."""
        user.wait_for_paint()
        return seconds * user.page.evaluate(
            "import('./session/store.js').then((m) => m.state.zoom)"
        )

    def starts(self, user):
        """The second at which each layer starts, where all main clips are uncut or have an out."""
        timeline, start, starts = user.timeline(), 0, {None: 0}
        for clip in timeline["clips"]:
            start -= clip.get("transition", {}).get("duration", 0)
            starts[clip.get("id", "")] = start
            start += (clip.get("out", 4) - clip.get("in", 0)) / clip.get("speed", 1)
        layers = timeline.get("layers", [])
        return [round(starts[layer.get("attach")] + layer.get("at", 0), 3) for layer in layers]


if __name__ == "__main__":
    # The tests get `Case` from this file under its own name.
    import cases

    sys.path.append(str(Path(__file__).parent / "Cases"))
    with server_and_browser() as (cases.Case.server, cases.Case.browser):
        names = [f"Tests.test_{name}" for name in sys.argv[3:]]
        unittest.main(sys.argv[2], argv=["cases.py", "--verbose", *names])
