"""Times the studio's page on a film of so many clips of a source of 300 frames.

Usage: studio.py HALATION editing|ahead SOURCE CLIPS

`editing` prints the frames a second that are painted at 720p, the milliseconds from a slider's move
to its picture, and those from the start of the page to its first picture.

`ahead` prints that rate while the export is rendered ahead, and the seconds that the export takes
once the bar is full and with an empty cache. It leaves those as ready.mp4 and fresh.mp4.
"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from browser import Studio, expect, studio

GRADE = ["contrast:amount=1.1", "saturation:amount=1.2", "vignette", "brightness"]
RENDERING_MILLISECONDS = 15 * 60_000

# Notes each picture that the player paints, as its time, its frame and its height.
WATCH = """
    window.paints = [];
    new MutationObserver(([{ target }]) => {
        paints.push([performance.now(), Number(target.dataset.frame), target.height]);
        window.onpaint?.();
    }).observe(document, { subtree: true, attributeFilter: ["data-frame"] });
"""

# A picture counts once it has the slider's new brightness.
SLIDE = """async (slider, position) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    const isBlack = () => {
        pen.drawImage(document.querySelector("#picture"), 0, 0, 1, 1);
        return pen.getImageData(0, 0, 1, 1).data[1] < 3;
    };
    const start = performance.now();
    await new Promise((resolve) => {
        window.onpaint = () => isBlack() === (position === 0) && resolve();
        slider.value = position;
        slider.dispatchEvent(new Event("input"));
    });
    window.onpaint = undefined;
    return performance.now() - start;
}"""


def open_project(user: Studio, timeline: dict) -> float:
    """Gives the milliseconds to the first picture."""
    Path("film.json").write_text(json.dumps(timeline))
    user.server.run("project", "new", "Graded", "--from", "film.json", "--link", "--quiet")
    user.page.goto(user.server.address)
    user.wait_for("() => document.querySelector('.card img')?.naturalWidth")
    user.page.get_by_role("link", name="Graded").click()
    user.wait_for("() => window.paints.length > 0 && document.querySelector('.clip')")
    opening = user.page.evaluate("paints[0][0]")
    user.page.wait_for_timeout(1000)
    expect(user.page.locator("#processing")).to_be_hidden()
    user.page.wait_for_timeout(1000)
    return opening


def graded(source: str, index: int, **trim: float) -> dict:
    """Each has its own exposure, so that the cache cannot use one clip for another."""
    effects = [f"exposure:stops={0.3 + index / 10_000:.4f}", *GRADE]
    return {"source": source, "effects": effects, **trim}


def playback(user: Studio) -> float:
    """Plays the first 300 frames, which last 10 s, and longer if playing stalls."""
    page = user.page
    page.evaluate("paints.length = 0")
    user.button("Play or pause").click()
    page.wait_for_timeout(10_000)
    user.wait_for("() => paints.some(([, frame]) => frame >= 299)")
    user.press("k", "Home")
    paints = page.evaluate("paints")
    paints = paints[: 1 + next(at for at, (_, frame, _) in enumerate(paints) if frame >= 299)]
    seconds = max((paints[-1][0] - paints[0][0]) / 1000, 10)
    return len({frame for _, frame, height in paints if height == 720}) / seconds


def slider(user: Studio) -> float:
    element = user.page.get_by_role("region", name="Brightness").get_by_role("slider")
    times = []
    for turn in range(20):
        times.append(element.evaluate(SLIDE, turn % 2 * 0.3))
        user.page.wait_for_timeout(100)
    return statistics.median(times)


def export(user: Studio, name: str) -> float:
    """The seconds from the press on Export to the finished file."""
    path = f"projects/{user.project()['id']}/exports/1080p"
    user.server.call("DELETE", path)
    user.button("Export").click()
    button = user.field("1080p").get_by_role("button", name="Export")
    button.hover()
    start = time.monotonic()
    button.click()
    while (job := user.server.call("GET", path))["state"] in ("none", "running"):
        time.sleep(max(0.02, (time.monotonic() - start) / 200))
    seconds = time.monotonic() - start
    assert job["state"] == "done", job
    shutil.move(user.server.call("POST", f"{path}/save")["path"], name)
    user.button("Close").click()
    return seconds


def editing(user: Studio, source: str, count: int) -> list[float]:
    trims = [{"in": index % 9, "duration": 1} for index in range(count)] if count > 1 else [{}]
    clips = [graded(source, index, **trim) for index, trim in enumerate(trims)]
    opening = open_project(user, {"clips": clips})
    return [playback(user), slider(user), opening]


def ahead(user: Studio, source: str, count: int) -> list[float]:
    noise = f"anoisesrc=color=pink:amplitude=0.2:seed=1:duration={10 * count}"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", noise, "song.wav"], check=True)
    clips = [graded(source, index) for index in range(count)]
    open_project(user, {"clips": clips, "layers": [{"source": "song.wav"}]})
    label = user.page.locator("#ahead")
    user.button("Render ahead").click()
    expect(label).to_contain_text("%")
    rate = playback(user)
    expect(label).to_have_text("Ready to export", timeout=RENDERING_MILLISECONDS)
    ready = export(user, "ready.mp4")
    user.button("Render ahead").click()
    user.server.run("cache", "clear", "--quiet")
    return [rate, ready, export(user, "fresh.mp4")]


with studio() as session:
    session.context.add_init_script(WATCH)
    job = {"editing": editing, "ahead": ahead}[sys.argv[2]]
    print(*job(session, sys.argv[3], int(sys.argv[4])))
