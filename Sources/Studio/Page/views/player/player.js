import { seconds, timecode } from "../../model/time.js";
import { describe, pause, seek } from "../../session/playback.js";
import { frameSize, otherShape } from "../../session/reframing.js";
import { state, update, watch } from "../../session/store.js";
import { drag, fill, find, icon, make, paint, pointIn } from "../../ui/dom.js";
import { timeField } from "../controls/widgets.js";

function showPicture() {
    const canvas = find("picture", HTMLCanvasElement);
    canvas.hidden = !state.picture;
    find("approximate").hidden = !state.picture?.isApproximate;
    if (!state.picture) return;
    paint(canvas, state.picture.bitmap);
    canvas.dataset.frame = String(state.picture.frame);
}

function showFault() {
    const { fault, layout } = state;
    find("fault").hidden = !fault;
    if (fault) fill(find("fault"), icon("warning"), make("p", {}, describe(fault)));
    find("no-film").hidden = layout.frames > 0;
    find("screen").hidden = layout.frames === 0;
}

function showStatus() {
    const { status, rate, rendered } = state;
    const proxies = status.proxies < 1 && `Preparing proxies ${Math.floor(status.proxies * 100)}%`;
    const cached = rate && rendered.length > 0 && "Playing from the render";
    const text = rate && status.behind ? "Processing…" : cached || proxies;
    find("processing").hidden = !text;
    find("processing").textContent = text || "";
    find("rate").hidden = rate === 0 || rate === 1;
    find("rate").textContent = `${rate < 0 ? "◀" : "▶"} ${Math.abs(rate)}×`;
}

function showShape() {
    const [{ width, height }, { fps }] = [frameSize(), state.film];
    find("shape", HTMLSelectElement).value = state.shape ?? "";
    find("reframing").hidden = !otherShape();
    find("screen").style.setProperty("--shape", String(width / height));
    find("format").textContent = `${width} × ${height} · ${Number(seconds(fps).toFixed(2))} fps`;
}

function startWipe() {
    const slider = find("wipe", HTMLInputElement);
    const place = () => find("screen").style.setProperty("--split", `${slider.value}%`);
    const follow = (/** @type {PointerEvent} */ event) => {
        slider.valueAsNumber = 100 * pointIn(find("screen"), event)[0];
        place();
    };
    slider.addEventListener("input", place);
    find("comparison").addEventListener("pointerdown", (event) => {
        follow(event);
        drag(follow);
    });
    watch(["isComparing"], () => (find("comparison").hidden = !state.isComparing));
    watch(["before"], () => {
        if (state.before) paint(find("before", HTMLCanvasElement), state.before);
        state.before?.close();
    });
}

export function toggleFullScreen() {
    return document.fullscreenElement
        ? document.exitFullscreen()
        : find("player").requestFullscreen();
}

export function startPlayer() {
    watch(["picture"], showPicture);
    watch(["fault", "layout"], showFault);
    watch(["status", "rate", "rendered"], showStatus);
    watch(["film", "shape"], showShape);
    const shapes = find("shape", HTMLSelectElement);
    shapes.addEventListener("change", () =>
        update({ shape: /** @type {Shape} */ (shapes.value) || undefined }),
    );
    const field = find("timecode", HTMLInputElement);
    field.addEventListener("focus", pause);
    const showTime = timeField(field, seek);
    watch(["rate"], () => fill(find("play"), icon(state.rate ? "pause" : "play")));
    watch(["isMuted"], () => fill(find("mute"), icon(state.isMuted ? "muted" : "sound")));
    watch(["frame", "layout"], () => {
        showTime(state.frame);
        find("length").textContent = timecode(state.layout.frames, state.layout.fps);
    });
    startWipe();
}
