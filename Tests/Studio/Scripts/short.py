"""Makes the vertical short.mp4 of song.wav and wide.mp4, which is blue with a red left side."""

from browser import studio
from playwright.sync_api import expect


def reframe(user):
    page = user.page
    user.create("Short")
    user.import_files("wide.mp4", "song.wav")
    user.button("Film").click()
    user.field("Size").select_option(label="1080 × 1920 (9:16)")
    expect(page.locator("#format")).to_contain_text("1080 × 1920")
    page.get_by_label("Fit all clips").select_option("cover")
    user.clip(0).click()
    user.wait_for_color([0, 0, 255])

    # The clip is (16/9)² frames wide. It stops where its left edge meets the frame's.
    user.drag_picture(1.5, 0.2)
    user.wait_for_color([255, 0, 0])
    x, y = user.timeline()["clips"][0]["position"]
    assert abs(x - (16 / 9) ** 2 / 2) < 1e-5 and y == 0.5, (x, y)


def export(user):
    page = user.page
    page.keyboard.press("e")
    row = user.field("720p")
    row.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        row.get_by_role("link", name="Download").click()
    download.value.save_as("short.mp4")


with studio() as session:
    for step in (reframe, export):
        step(session)
