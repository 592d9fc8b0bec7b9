// The timeline's scale, and the part of it that is in the window.
import { clamp } from "../../model/time.js";
import { state, update, watch } from "../../session/store.js";
import { find } from "../../ui/dom.js";
import { frameAt, gesture, pixelsPerFrame } from "./arrangement.js";
import { redraw, render, windowWidth } from "./timeline.js";

const scroller = find("lanes");
/** Until the user zooms, the scale follows the film and the window. */
let isAutomatic = true;

function followPlayhead() {
    const x = state.frame * pixelsPerFrame() - scroller.scrollLeft;
    if (gesture.isActive || (x >= 0 && x < windowWidth() - 10)) return;
    // The sheet may not have its width yet.
    render();
    scroller.scrollLeft += x - windowWidth() * (x < 0 ? 0.8 : 0.1);
}

/** The zoom at which the film just fits. */
function fittingZoom() {
    return (windowWidth() - 48) / Math.max(state.layout.frames / state.layout.fps, 10);
}

/** The whole film, unless its clips would then be too narrow to tell apart. */
function automaticZoom() {
    const { clips, frames, fps } = state.layout;
    return Math.max(fittingZoom(), Math.min((48 * clips.length * fps) / (frames || 1), 30 * fps));
}

/**
 * @param {number} factor
 * @param {number} frame The frame that stays where it is.
 */
export function zoomBy(factor, frame = state.frame) {
    const x = frame * pixelsPerFrame() - scroller.scrollLeft;
    // A browser lays out nothing that is much wider than 16 million pixels.
    const closest = Math.min(30 * state.layout.fps, 8000 * fittingZoom());
    isAutomatic = false;
    update({ zoom: clamp(state.zoom * factor, Math.min(fittingZoom() / 4, closest), closest) });
    render();
    scroller.scrollLeft = frame * pixelsPerFrame() - x;
}

export function zoomToFit() {
    isAutomatic = automaticZoom() === fittingZoom();
    update({ zoom: fittingZoom() });
    scroller.scrollLeft = 0;
}

/** @param {WheelEvent} event */
function wheel(event) {
    if (event.ctrlKey) zoomBy(Math.exp(-clamp(event.deltaY, -50, 50) / 200), frameAt(event));
    else if (scroller.scrollHeight > scroller.clientHeight || event.deltaX) return;
    else scroller.scrollLeft += event.deltaY;
    event.preventDefault();
}

export function startZoom() {
    scroller.addEventListener("wheel", wheel, { passive: false });
    const adjust = () => {
        if (isAutomatic) update({ zoom: automaticZoom() });
        followPlayhead();
    };
    new ResizeObserver(() => {
        adjust();
        redraw();
    }).observe(scroller);
    watch(["nest"], () => {
        isAutomatic = true;
        adjust();
    });
    watch(["layout"], () => {
        // A film that has become shorter keeps its scale, so that a trim does not move the rest.
        if (!isAutomatic || gesture.isActive) return;
        update({ zoom: Math.min(automaticZoom(), state.zoom) });
    });
    watch(["frame"], followPlayhead);
}
