// Shows handles over the picture, and follows their drags.
import { covers } from "../../model/layout.js";
import { read } from "../../model/paths.js";
import { selectedPicture } from "../../session/actions.js";
import { edit, revert, sketch } from "../../session/editing.js";
import { pause } from "../../session/playback.js";
import { current, select, state, update, watch } from "../../session/store.js";
import { drag, draw, fill, find, make, pointIn, putAt } from "../../ui/dom.js";
import * as outlines from "./outlines.js";

/** Pixels within which a clip snaps to a line, and that make a press a drag. */
const [reach, slop] = [6, 3];
const overlay = find("handles");

/** @returns {import("./outlines.js").Figure | undefined} */
function figure() {
    const [span, { handles, selection, rate, layout }] = [selectedPicture(), state];
    const isShown = span ? covers(span, state.frame) : selection.length === 0;
    if (!isShown || rate || state.isComparing || !layout.frames) return undefined;
    const subject = new outlines.Subject(span);
    /** @type {Mask | undefined} */
    const mask = Array.isArray(handles)
        ? read(layout.timeline, [...subject.path, ...handles])
        : undefined;
    if (Array.isArray(handles) && mask?.shape) return outlines.shapeFigure(subject, handles);
    if (Array.isArray(handles) && mask?.points) return outlines.polygonFigure(subject, handles);
    const points = outlines.pointHandles(subject);
    if (!span || span.clip.adjustment) return { outline: [], handles: points };
    const own = (handles === "crop" ? outlines.cropFigure : outlines.placeFigure)(subject);
    return { ...own, handles: [...own.handles, ...points] };
}

/** @type {number[]} The lines across and down that a drag has snapped to. */
let guides = [];

function show() {
    const { outline, handles } = figure() ?? { outline: [], handles: [] };
    const lines = guides.flatMap((fraction, axis) => {
        const ends = [0, 1].map((end) => (axis ? [end, fraction] : [fraction, end]));
        return draw("polyline", { class: "snap", points: ends.join(" ") });
    });
    const box = { viewBox: "0 0 1 1", preserveAspectRatio: "none" };
    const knobs = handles.flatMap(({ name, point }, index) => {
        const knob = make("i", { title: name, "data-handle": index });
        if (point) putAt(knob, point);
        return point ? [knob] : [];
    });
    const polygon = draw("polygon", { points: outline.join(" ") });
    fill(overlay, draw("svg", box, polygon, ...lines), ...knobs);
    find("screen").classList.toggle(
        "movable",
        handles.some(({ point }) => !point),
    );
}

/** @param {PointerEvent} press */
function begin(press) {
    if (press.button !== 0 || state.isComparing) return;
    const { handle: index } = /** @type {HTMLElement} */ (press.target).dataset;
    pause();
    // This may finish an edit in the inspector.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const handles = figure()?.handles ?? [];
    const handle = index ? handles[Number(index)] : handles.find(({ point }) => !point);
    if (!handle) return select(current());
    const from = pointIn(overlay, press);
    let hasMoved = false;
    const follow = (/** @type {PointerEvent} */ event) => {
        hasMoved ||=
            Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= slop;
        if (!hasMoved) return;
        const within = [reach / overlay.clientWidth, reach / overlay.clientHeight];
        const snaps = state.isSnapping !== event.altKey;
        guides = [];
        sketch(handle.follow({ from, to: pointIn(overlay, event), snaps, reach: within }, guides));
    };
    drag(follow, (isKept) => {
        guides = [];
        if (isKept) edit();
        else revert();
        show();
    });
}

export function startHandles() {
    find("screen").addEventListener("pointerdown", begin);
    let place = "";
    watch(["selection"], () => {
        const next = JSON.stringify(state.selection);
        if (next !== place) update({ handles: undefined });
        place = next;
    });
    watch(["layout", "selection", "handles", "shape", "rate", "isComparing", "effects"], show);
    watch(["frame"], () => state.rate || show());
    watch(["showsGuides"], () => (find("guides").hidden = !state.showsGuides));
}
