// What all drags on the timeline share: snapping, scrolling, and a tip that tells the change.
import { endOf, snap } from "../../model/layout.js";
import { clamp } from "../../model/time.js";
import { markerFrames } from "../../session/navigation.js";
import { state } from "../../session/store.js";
import { drag, find } from "../../ui/dom.js";
import { atRest, frameAt, gesture, pixelsPerFrame } from "./arrangement.js";
import { redraw } from "./timeline.js";

/** Pixels within which an edge snaps, and that a press must travel to become a drag. */
const [reach, slop] = [8, 4];

/** @param {number} [frame] */
export function showGuide(frame) {
    find("guide").hidden = frame === undefined;
    find("guide").style.left = `${(frame ?? 0) * pixelsPerFrame()}px`;
}

/**
 * A move of some edges, corrected so that one of them meets a mark that is near.
 * @param {number} move
 * @param {number[]} edges
 * @param {number[]} marks
 * @param {MouseEvent} event Alt turns snapping around.
 */
export function snapped(move, edges, marks, event) {
    const moved = edges.map((edge) => edge + move);
    const isWanted = state.isSnapping !== event.altKey;
    const found = isWanted ? snap(moved, marks, reach / pixelsPerFrame()) : undefined;
    showGuide(found?.mark);
    return Math.round(move + (found?.move ?? 0));
}

/**
 * The markers, and the edges of all clips that stay where they are while some move.
 * @param {Span[]} moving
 */
export function edgesBeside(...moving) {
    const [{ clips, layers }, apart] = [state.layout, new Set(moving)];
    // The main clips after one that is trimmed move with it, and so do their layers.
    const first = moving.find(({ list }) => list === "clips");
    const early = layers.filter((span) => !first || !span.clip.attach || span.start < first.start);
    const others = [...clips.slice(0, first?.index), ...early].filter((span) => !apart.has(span));
    return [0, ...markerFrames(), ...others.flatMap((span) => [span.start, endOf(span)])];
}

/**
 * Follows a drag in frames, and scrolls while it is held at either side of the window.
 * @param {PointerEvent} press
 * @param {(move: number, event: PointerEvent) => void} follow
 * @param {(isKept: boolean) => void} [finish]
 * @param {() => void} [click] Called instead if it never became a drag.
 */
export function track(press, follow, finish, click) {
    const origin = frameAt(press);
    let latest = press;
    const scroll = () => {
        if (!gesture.isActive) return;
        const low = find("lane-names").getBoundingClientRect().right;
        const over = latest.clientX - clamp(latest.clientX, low, innerWidth - 16);
        find("lanes").scrollLeft += over / 2;
        if (over) follow(frameAt(latest) - origin, latest);
        requestAnimationFrame(scroll);
    };
    const move = (/** @type {PointerEvent} */ event) => {
        latest = event;
        const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
        if (!gesture.isActive && distance < slop) return;
        if (!gesture.isActive) requestAnimationFrame(scroll);
        gesture.isActive = true;
        follow(frameAt(event) - origin, event);
    };
    drag(move, (isKept) => {
        const wasActive = gesture.isActive;
        Object.assign(gesture, atRest);
        showGuide();
        find("tip").hidden = true;
        if (wasActive) finish?.(isKept);
        else if (isKept) click?.();
        redraw();
    });
}

/**
 * @param {PointerEvent} event
 * @param {string} words
 * @param {boolean} showsFrame
 */
export function showTip({ clientX }, words, showsFrame) {
    const tip = find("tip");
    tip.hidden = false;
    tip.style.left = `${clamp(clientX, 90, innerWidth - 90)}px`;
    find("tip-words").textContent = words;
    find("tip-frame").hidden = !showsFrame;
}
