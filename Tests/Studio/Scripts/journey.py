"""Makes a film of first.mp4 and second.mp4, restarts the server, and downloads film.mp4."""

import re

from browser import studio
from playwright.sync_api import expect

TITLE = '<img src=x onerror="alert(1)"> & Co/2'


def edit(user):
    page = user.page
    user.create(TITLE)
    user.import_files("first.mp4", "second.mp4")
    expect(page.locator(".tile[data-state=ready]")).to_have_count(2)
    expect(user.clip(1)).to_have_accessible_name("second.mp4, 2 s")

    # The player shows the frame under the handle: half a second in, at 30 frames a second.
    second = user.box(user.clip(1))["x"] - user.box(user.clip(0))["x"]
    user.hold(user.clip(0).locator("[data-edge=start]"), second / 4)
    expect(page.locator("#tip")).to_contain_text("1.5 s")
    expect(page.locator("#picture")).to_have_attribute("data-frame", "15")
    page.mouse.up()
    expect(user.clip(0)).to_have_accessible_name("first.mp4, 1.5 s")

    user.drag(user.clip(1), -second * 0.7)
    expect(user.clip(0)).to_have_accessible_name("second.mp4, 2 s")

    page.get_by_role("tab", name="Effects").click()
    user.button("Sepia").click()
    expect(page.get_by_role("slider", name="Intensity")).to_be_visible()
    user.wait_until_saved()


def find_again(user):
    user.page.close()
    user.server.stop()
    user.server.start()
    user.open()
    expect(user.page.locator(".card strong")).to_have_text(TITLE)
    user.wait_for("() => document.querySelector('.card img').naturalWidth > 0")
    user.page.locator(".card a").click()
    expect(user.clip(0)).to_have_accessible_name("second.mp4, 2 s")
    expect(user.clip(1)).to_have_accessible_name("first.mp4, 1.5 s")
    sepia = user.page.get_by_role("region", name="Sepia")
    user.clip(0).click()
    expect(sepia).to_be_visible()
    user.button("Undo").click()
    expect(sepia).to_be_hidden()
    user.button("Redo").click()
    expect(sepia).to_be_visible()


def export(user):
    """The tab that starts the export is closed at once."""
    user.button("Export").click()
    with user.page.expect_response(re.compile("presets=720p")):
        user.field("720p").get_by_role("button", name="Export").click()
    address = user.page.url
    user.page.close()
    user.open(address)
    expect(user.clip(0)).to_be_visible()
    user.page.keyboard.press("e")
    with user.page.expect_download() as download:
        user.page.get_by_role("link", name="Download").click()
    download.value.save_as("film.mp4")
    for name in ("720p.mp4", "720p (2).mp4"):
        user.button("Save to Videos").click()
        expect(user.page.locator("#export-note")).to_contain_text(name)


with studio() as session:
    for step in (edit, find_again, export):
        step(session)
