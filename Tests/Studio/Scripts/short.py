"""Makes the vertical short.mp4 of song.wav and wide.mp4, which is blue with a red left side."""

from browser import studio
from playwright.sync_api import expect


def drag_picture(user, across, down):
    """Drags by shares of the picture's sides."""
    box = user.box(user.page.locator("#picture"))
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    user.page.mouse.move(x, y)
    user.page.mouse.down()
    user.page.mouse.move(x + across * box["width"], y + down * box["height"], steps=4)
    user.page.mouse.up()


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
    drag_picture(user, 1.5, 0.2)
    user.wait_for_color([255, 0, 0])
    x, y = user.timeline()["clips"][0]["position"]
    assert abs(x - (16 / 9) ** 2 / 2) < 1e-5 and y == 0.5, (x, y)


def title(user):
    page = user.page
    page.keyboard.press("End")
    page.keyboard.press("t")
    page.keyboard.type("The end")

    # The inspector changes to the song while the text box still has the focus.
    user.clip(0, "layers").click()
    user.enter("Fade out value", "2")
    expect(page.get_by_role("slider", name="Fade out")).to_have_attribute("aria-valuetext", "2 s")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_label("Timecode")).to_have_value("00:00:03:03")

    user.clip(1, "layers").click()
    drag_picture(user, 0.01, 0.25)
    song, words = user.timeline()["layers"]
    assert song["fadeOut"] == 2, song
    assert (words["text"], words["at"], words["position"][0]) == ("The end", 1, 0.5), words
    assert abs(words["position"][1] - 0.75) < 0.01, words


def export(user):
    page = user.page
    page.keyboard.press("e")
    row = user.field("720p")
    row.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        row.get_by_role("link", name="Download").click()
    download.value.save_as("short.mp4")
    expect(row).to_contain_text("made today")

    page.keyboard.press("Escape")
    user.button("Delete").click()
    user.wait_until_saved()
    page.keyboard.press("e")
    expect(row).to_contain_text("before your last change")


with studio() as session:
    for step in (reframe, title, export):
        step(session)
