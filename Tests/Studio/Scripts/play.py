"""Serves the working folder, and prints the numbers that some frames of a film show in Chromium."""

import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

# The server gives no ranges, without which a plain file can be sought only from memory.
READ = """async ([name, frames]) => {
    const video = document.createElement("video");
    const event = (type) => new Promise((resolve, reject) => {
        video.addEventListener(type, resolve, { once: true });
        video.onerror = () => reject(new Error(video.error.message));
    });
    const isStream = name.endsWith(".m3u8");
    video.src = isStream ? name : URL.createObjectURL(await (await fetch(name)).blob());
    await event("loadeddata");
    const context = new OffscreenCanvas(64, 64).getContext("2d");
    const numbers = [];
    for (const frame of frames) {
        const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        video.currentTime = (frame + 0.5) / 30;
        await Promise.all([event("seeked"), frame > 0 && shown]);
        context.drawImage(video, 0, 0, 64, 64);
        let number = 0;
        for (let bit = 0; bit < 16; bit++) {
            const [x, y] = [16 * (bit % 4) + 8, 16 * (bit >> 2) + 8];
            if (context.getImageData(x, y, 1, 1).data[1] > 128) number |= 1 << bit;
        }
        numbers.push(number);
    }
    return numbers;
}"""

Path("blank.html").write_text("<!doctype html>")
server = ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
    page.goto(f"http://127.0.0.1:{server.server_port}/blank.html", timeout=180_000)
    print(*page.evaluate(READ, [sys.argv[1], [int(frame) for frame in sys.argv[2:]]]))
