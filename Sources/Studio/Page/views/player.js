import { seconds, timecode } from "../model/time.js";
import { describe } from "../session/playback.js";
import { state, watch } from "../session/store.js";
import { drag, fill, find, icon, make, paint } from "../ui/dom.js";

function showPicture() {
    const canvas = find("picture", HTMLCanvasElement);
    canvas.hidden = !state.picture;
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
    const { status, rate } = state;
    const proxies = status.proxies < 1 && `Preparing proxies ${Math.floor(status.proxies * 100)}%`;
    const text = rate && status.behind ? "Processing…" : proxies;
    find("processing").hidden = !text;
    find("processing").textContent = text || "";
    find("rate").hidden = rate === 0 || rate === 1;
    find("rate").textContent = `${rate < 0 ? "◀" : "▶"} ${Math.abs(rate)}×`;
}

function showShape() {
    const { width, height, fps } = state.film;
    find("screen").style.setProperty("--shape", String(width / height));
    find("format").textContent = `${width} × ${height} · ${Number(seconds(fps).toFixed(2))} fps`;
}

function startSplit() {
    const slider = find("split", HTMLInputElement);
    const place = () => find("screen").style.setProperty("--split", `${slider.value}%`);
    const follow = (/** @type {PointerEvent} */ { clientX }) => {
        const { left, width } = find("screen").getBoundingClientRect();
        slider.valueAsNumber = (100 * (clientX - left)) / width;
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

export function startPlayer() {
    watch(["picture"], showPicture);
    watch(["fault", "layout"], showFault);
    watch(["status", "rate"], showStatus);
    watch(["film"], showShape);
    watch(["rate"], () => fill(find("play"), icon(state.rate ? "pause" : "play")));
    watch(["isMuted"], () => fill(find("mute"), icon(state.isMuted ? "muted" : "sound")));
    watch(["frame", "layout"], () => {
        find("timecode").textContent = timecode(state.frame, state.layout.fps);
        find("length").textContent = timecode(state.layout.frames, state.layout.fps);
    });
    startSplit();
}
