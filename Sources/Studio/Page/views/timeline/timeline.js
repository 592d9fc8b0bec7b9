// The lanes of clips. Only those near the window have elements, so a long film opens at once.
import { keyTimes } from "../../model/keyframes.js";
import { laneOf } from "../../model/lanes.js";
import { endOf, nameOf } from "../../model/layout.js";
import { markersOf } from "../../model/markers.js";
import { clamp, lengthInWords, seconds } from "../../model/time.js";
import { setTransition } from "../../session/actions.js";
import { artwork } from "../../session/artwork.js";
import { seek } from "../../session/playback.js";
import { isSelected, select, selected, state, watch } from "../../session/store.js";
import { fill, find, icon, iconButton, make, oncePerPaint } from "../../ui/dom.js";
import { effectTitle } from "../../ui/words.js";
import { arrange, gesture, lanes, pixelsPerFrame } from "./arrangement.js";
import { paintLanes, paintRuler } from "./canvas.js";

/** Pixels that are drawn beyond each side of the window, so that scrolling shows no blank. */
const margin = 300;

/** @typedef {import("./arrangement.js").Placed} Placed */

const scroller = find("lanes");
/** @typedef {Map<string, {element: HTMLElement, looks: string}>} Elements */
/** @type {Elements} */
let elements = new Map();

/**
 * The clip that an element shows, or is a part of.
 * @param {EventTarget | null} target
 * @returns {Span | undefined}
 */
export function spanOf(target) {
    const element = target instanceof Element && target.closest(".clip");
    const { list, index } =
        element instanceof HTMLElement ? element.dataset : { list: "", index: 0 };
    return list === "clips" || list === "layers" ? state.layout[list][Number(index)] : undefined;
}

/** @param {Place} place */
export const elementOf = ({ list, index }) => elements.get(`${list} ${index}`)?.element;

/** @param {Placed} box */
function clipContent({ span, x, origin, width }) {
    const effects = (span.clip.effects ?? []).filter(({ enabled = true }) => enabled);
    const length = span.length / state.layout.fps;
    const times = isSelected(span) ? keyTimes(span.clip) : [];
    const marks = times
        .filter((time) => time >= 0 && time < length + 0.001)
        .map((time) => {
            const mark = make("i", { class: "key" });
            mark.style.left = `${clamp(origin - x + time * state.zoom, 15, width - 15)}px`;
            return mark;
        });
    const names = effects.map(({ name }) => effectTitle(name)).join(", ");
    const label = make(
        "span",
        { class: "caption" },
        effects.length > 0 && make("b", { title: names }, "fx"),
        span.clip.timeline && icon("group"),
        nameOf(span),
    );
    const handles = ["start", "end"].map((edge) =>
        make("i", { class: "handle", "data-edge": edge }),
    );
    // A title or a caption has no picture to be known by.
    const isNamed = width > (span.clip.text === undefined ? 48 : 20);
    return width < 16 && !isSelected(span) ? [] : [isNamed && label, ...marks, ...handles];
}

/**
 * The element for a key, which is made once and refilled only when its looks change.
 * @param {Elements} kept
 * @param {string} key
 * @param {unknown[]} facts
 * @param {() => HTMLElement} create
 * @param {(element: HTMLElement) => void} refill
 * @param {string} parent
 */
function reuse(kept, key, facts, create, refill, parent = "clips") {
    const [old, looks] = [elements.get(key), JSON.stringify(facts)];
    const element = old?.element ?? find(parent).appendChild(create());
    if (old?.looks !== looks) refill(element);
    elements.delete(key);
    kept.set(key, { element, looks });
}

/**
 * @param {HTMLElement} element
 * @param {import("../../session/artwork.js").Box} box
 */
export function position({ style }, { x, y, width, height }) {
    [style.left, style.top] = [`${x}px`, `${y}px`];
    [style.width, style.height] = [`${width}px`, `${height}px`];
}

/**
 * @param {Elements} kept
 * @param {Placed} box
 */
function showClip(kept, box) {
    const { span, ...place } = box;
    const { list, index } = span;
    const create = () => {
        const element = make("div", { class: "clip", role: "button", tabindex: 0 });
        Object.assign(element.dataset, { list, index });
        return element;
    };
    const isLifted = gesture.isLifted(span);
    const facts = [place, span.clip, nameOf(span), isSelected(span), isLifted];
    reuse(kept, `${list} ${index}`, facts, create, (element) => {
        position(element, box);
        element.dataset.lane = laneOf(span);
        element.classList.toggle("lifted", isLifted);
        element.setAttribute("aria-pressed", String(isSelected(span)));
        const length = lengthInWords(span.length / state.layout.fps);
        element.setAttribute("aria-label", `${nameOf(span)}, ${length}`);
        element.title = nameOf(span);
        fill(element, ...clipContent(box));
    });
}

/**
 * The button on a cut, which adds a transition there or shows its settings.
 * @param {Elements} kept
 * @param {Placed} box
 */
function showJoint(kept, { span, x, y, height }) {
    const { index, overlap, clip } = span;
    const click = () => {
        const latest = state.layout.clips[index];
        if (!latest.overlap) return setTransition(latest, { name: "dissolve" });
        select(latest);
        seek(latest.start + latest.overlap / 2);
    };
    const width = Math.max(overlap * pixelsPerFrame(), 20);
    const place = { x: x - 1 - width / 2, y: y + height - 21, width, height: 18 };
    const create = () => iconButton("transition", "", click);
    const facts = [place, clip.transition?.name, nameOf(span)];
    reuse(kept, `joint ${index}`, facts, create, (element) => {
        position(element, place);
        element.className = overlap ? "joint set" : "joint";
        fill(element, icon(overlap ? "transition" : "plus"));
        element.title = clip.transition ? effectTitle(clip.transition.name) : "Add a transition";
        element.setAttribute("aria-label", `${element.title} before ${nameOf(span)}`);
    });
}

/**
 * @param {Elements} kept
 * @param {import("../../session/artwork.js").Box} view
 */
function showMarkers(kept, view) {
    for (const { at, title, isChapter } of markersOf(state.layout.timeline)) {
        const x = seconds(at) * state.zoom;
        if (x < view.x || x > view.x + view.width) continue;
        const click = () => seek(seconds(at) * state.layout.fps);
        const create = () => make("button", { class: "marker", click });
        const refill = (/** @type {HTMLElement} */ element) => {
            [element.style.left, element.title] = [`${x}px`, title];
            element.classList.toggle("chapter", Boolean(isChapter));
            fill(element, title);
        };
        const key = `marker ${at}`;
        if (!kept.has(key)) reuse(kept, key, [x, title, isChapter], create, refill, "ruler");
    }
}

/** @param {{top: number, bottom: number}[]} bands */
function showHeaders(bands) {
    bands.forEach(({ top, bottom }, index) => {
        const header = /** @type {HTMLElement} */ (find("lane-names").children[index]);
        header.hidden = bottom === top;
        header.style.height = `${bottom - top}px`;
    });
}

/** The width in which clips are seen. */
export function windowWidth() {
    return scroller.clientWidth - find("lane-names").offsetWidth;
}

export function render() {
    const { bands, boxes, height } = arrange();
    const { layout } = state;
    const end = layout.layers.reduce((last, span) => Math.max(last, endOf(span)), layout.frames);
    const seen = windowWidth();
    // During a drag the sheet only grows, or the window would scroll away under the pointer.
    const least = gesture.isActive ? scroller.scrollLeft + seen : seen;
    const sheet = Math.max(end * pixelsPerFrame() + 40, least);
    Object.assign(find("sheet").style, { width: `${sheet}px`, minHeight: `${height}px` });
    const left = Math.max(Math.floor(scroller.scrollLeft) - margin, 0);
    const view = { x: left, y: 0, width: Math.min(seen + 2 * margin, sheet - left), height };
    const near = boxes.filter(({ x, width }) => x < left + view.width && x + width > left);
    /** @type {Elements} */
    const kept = new Map();
    // Tab comes to the main clips first.
    for (const box of near.sort((one, other) => one.span.list.localeCompare(other.span.list))) {
        const hasJoint = box.span.list === "clips" && box.span.index > 0 && box.width > 28;
        if (hasJoint && !gesture.isActive) showJoint(kept, box);
        showClip(kept, box);
    }
    showMarkers(kept, view);
    for (const { element } of elements.values()) {
        if (element === document.activeElement) scroller.focus({ preventScroll: true });
        element.remove();
    }
    elements = kept;
    showHeaders(bands);
    paintRuler(view);
    const isLifted = (/** @type {Placed} */ box) => Number(gesture.isLifted(box.span));
    near.sort((first, second) => isLifted(first) - isLifted(second));
    paintLanes(view, bands, near);
    const ends = layout.clips.map((span) => endOf(span) + gesture.shift(span));
    const last = ends.reduce((latest, frame) => Math.max(latest, frame), 0);
    find("beyond").style.left = `${last * pixelsPerFrame()}px`;
    showPlayhead();
    followSelection();
}

export const redraw = oncePerPaint(render);

function showPlayhead() {
    find("playhead").style.transform = `translateX(${state.frame * pixelsPerFrame()}px)`;
}

/** Keys act on the selection, so the focus and the selection stay together among the clips. */
function followSelection() {
    const [held, span] = [spanOf(document.activeElement), selected()];
    if (!held || isSelected(held)) return;
    ((span && elementOf(span)) ?? scroller).focus({ preventScroll: true });
}

/** @param {FocusEvent} event */
function followFocus({ target }) {
    const span = spanOf(target);
    if (span && !isSelected(span) && document.body.classList.contains("tabbing")) select(span);
}

export function startTimeline() {
    const headers = lanes.map(({ icon: name, title }) =>
        make("div", { title }, icon(name), make("span", {}, title)),
    );
    fill(find("lane-names"), ...headers);
    scroller.addEventListener("scroll", redraw);
    scroller.addEventListener("focusin", followFocus);
    artwork.addEventListener("load", redraw);
    watch(["layout", "selection", "zoom", "range", "ahead", "rendersAhead", "isOnline"], redraw);
    watch(["frame"], showPlayhead);
    watch(["tool"], () => (scroller.dataset.tool = state.tool));
}
