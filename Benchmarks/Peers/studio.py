"""Times the studio's page on the 300 frames of the clip that the second argument names.

It prints the frames a second that are painted at 720p, the milliseconds from a slider's move to
its picture, and those from the start of a 500-clip project's page to its first picture.
"""

import json
import statistics
import sys
from pathlib import Path

from browser import studio
from playwright.sync_api import expect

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


def open_project(user, title, clips):
    Path("film.json").write_text(json.dumps({"clips": clips}))
    user.server.run("project", "new", title, "--from", "film.json", "--link", "--quiet")
    user.page.goto(user.server.address)
    user.wait_for("() => document.querySelector('.card img')?.naturalWidth")
    user.page.get_by_role("link", name=title).click()
    user.wait_for("() => window.paints.length > 0 && document.querySelector('.clip')")


def playback(user):
    page = user.page
    page.wait_for_timeout(1000)
    expect(page.locator("#processing")).to_be_hidden()
    page.wait_for_timeout(1000)
    page.evaluate("paints.length = 0")
    page.keyboard.press("Space")
    page.wait_for_timeout(10_000)
    expect(page.get_by_label("Timecode")).to_have_text("00:00:09:29")
    paints = page.evaluate("paints")
    # The clip lasts 10 s, and longer if playing stalls.
    last = next(time for time, frame, _ in paints if frame == paints[-1][1])
    seconds = max((last - paints[0][0]) / 1000, 10)
    return len({frame for _, frame, height in paints if height == 720}) / seconds


def slider(user):
    element = user.page.get_by_role("region", name="Brightness").get_by_role("slider")
    times = []
    for turn in range(20):
        times.append(element.evaluate(SLIDE, turn % 2 * 0.3))
        user.page.wait_for_timeout(100)
    return statistics.median(times)


with studio() as session:
    session.context.add_init_script(WATCH)
    source = sys.argv[2]
    grade = ["exposure:stops=0.3", "contrast:amount=1.1", "saturation:amount=1.2", "vignette"]
    open_project(session, "Graded", [{"source": source, "effects": [*grade, "brightness"]}])
    figures = [playback(session), slider(session)]
    cuts = [
        {"source": source, "in": cut % 9, "duration": 1, "effects": grade} for cut in range(500)
    ]
    open_project(session, "Long", cuts)
    print(*figures, session.page.evaluate("paints[0][0]"))
