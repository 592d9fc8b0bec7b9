// The lanes of clips. Only those near the window have elements, so a long film opens at once.
import { keyTimes } from "../model/keyframes.js";
import { endOf, laneOf, nameOf, rowsOf } from "../model/layout.js";
import { clamp, lengthInWords } from "../model/time.js";
import { setTransition } from "../session/actions.js";
import { artwork } from "../session/artwork.js";
import { seek } from "../session/playback.js";
import { isSelected, select, state, update, watch } from "../session/store.js";
import { fill, find, icon, iconButton, make, oncePerPaint } from "../ui/dom.js";
import { effectTitle } from "../ui/words.js";
import { paintLanes, paintRuler } from "./timeline-canvas.js";
import { frameAt, gesture, pixelsPerFrame, startGestures } from "./timeline-gestures.js";

/** From the top, with the height of each of their rows. */
const lanes = [
    { id: "titles", title: "Titles", icon: "title", height: 28 },
    { id: "layers", title: "Layers", icon: "layers", height: 36 },
    { id: "clips", title: "Video", icon: "film", height: 78 },
    { id: "music", title: "Music", icon: "music", height: 36 },
];
const gap = 4;
/** Pixels that are drawn beyond each side of the window, so that scrolling shows no blank. */
const margin = 300;

/** @typedef {import("../session/artwork.js").Box & {span: Span, origin: number}} Placed */

const scroller = find("lanes");
/** @typedef {Map<string, {element: HTMLElement, looks: string}>} Elements */
/** @type {Elements} */
let elements = new Map();
/** Until the user zooms, the scale follows the film and the window. */
let isAutomatic = true;

/** The lanes' rows, and a box for each clip. `origin` is where its first frame would be. */
function arrange() {
    const [{ clips, layers }, scale] = [state.layout, pixelsPerFrame()];
    let y = gap;
    /** @type {Placed[]} */
    const boxes = [];
    const filled = lanes.map((lane) => {
        const own = layers.filter((span) => laneOf(span) === lane.id);
        return { ...lane, rows: own.length ? rowsOf(own) : [lane.id === "clips" ? clips : []] };
    });
    // The main clips take the height that is left under the ruler.
    const used = filled.reduce((sum, { rows, height }) => sum + rows.length * (height + gap), 32);
    const spare = scroller.clientHeight - used;
    const bands = filled.map((lane) => {
        const top = y;
        const height = lane.height + (lane.id === "clips" ? clamp(spare, -20, 44) : 0);
        for (const row of lane.rows) {
            for (const span of row) {
                // Two clips meet in the middle of their transition.
                const next = span.list === "clips" ? clips[span.index + 1] : undefined;
                const origin = (span.start + gesture.shift(span)) * scale;
                const x = origin + (span.overlap / 2) * scale;
                const width = (span.length - (span.overlap + (next?.overlap ?? 0)) / 2) * scale;
                boxes.push({ span, origin, x, y, width: Math.max(width - 2, 1), height });
            }
            y += height + gap;
        }
        return { ...lane, top, bottom: y };
    });
    return { bands, boxes, height: y };
}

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
        nameOf(span),
    );
    const handles = ["start", "end"].map((edge) =>
        make("i", { class: "handle", "data-edge": edge }),
    );
    return width < 16 && !isSelected(span) ? [] : [width > 36 && label, ...marks, ...handles];
}

/**
 * The element for a key, which is made once and refilled only when its looks change.
 * @param {Elements} kept
 * @param {string} key
 * @param {unknown[]} facts
 * @param {() => HTMLElement} create
 * @param {(element: HTMLElement) => void} dress
 */
function reuse(kept, key, facts, create, dress) {
    const [old, looks] = [elements.get(key), JSON.stringify(facts)];
    const element = old?.element ?? find("clips").appendChild(create());
    if (old?.looks !== looks) dress(element);
    elements.delete(key);
    kept.set(key, { element, looks });
}

/**
 * @param {HTMLElement} element
 * @param {import("../session/artwork.js").Box} box
 */
function position({ style }, { x, y, width, height }) {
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
        element.addEventListener("keydown", ({ key }) => {
            if (key !== "Enter") return;
            select({ list, index });
            seek(state.layout[list][index].start);
        });
        return element;
    };
    const isLifted = gesture.isLifted(span);
    const facts = [place, span.clip, isSelected(span), isLifted];
    reuse(kept, `${list} ${index}`, facts, create, (element) => {
        position(element, box);
        element.dataset.lane = laneOf(span);
        element.classList.toggle("lifted", isLifted);
        element.setAttribute("aria-pressed", String(isSelected(span)));
        const length = lengthInWords(span.length / state.layout.fps);
        element.setAttribute("aria-label", `${nameOf(span)}, ${length}`);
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
        element.title = clip.transition ? effectTitle(clip.transition.name) : "Add a transition";
        element.setAttribute("aria-label", `${element.title} before ${nameOf(span)}`);
    });
}

/** @param {ReturnType<typeof arrange>["bands"]} bands */
function showHeaders(bands) {
    bands.forEach(({ top, bottom }, index) => {
        const header = /** @type {HTMLElement} */ (find("lane-names").children[index]);
        header.style.height = `${bottom - top}px`;
    });
}

/** The width in which clips are seen. */
function windowWidth() {
    return scroller.clientWidth - find("lane-names").offsetWidth;
}

function render() {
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
    for (const box of near) {
        const hasJoint = box.span.list === "clips" && box.span.index > 0 && box.width > 28;
        if (hasJoint && !gesture.isActive) showJoint(kept, box);
        showClip(kept, box);
    }
    for (const { element } of elements.values()) element.remove();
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
}

const redraw = oncePerPaint(render);

function showPlayhead() {
    find("playhead").style.transform = `translateX(${state.frame * pixelsPerFrame()}px)`;
}

function followPlayhead() {
    showPlayhead();
    const x = state.frame * pixelsPerFrame() - scroller.scrollLeft;
    if (gesture.isActive || (x >= 0 && x < windowWidth() - 10)) return;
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

export function startTimeline() {
    const headers = lanes.map((lane) => make("div", {}, icon(lane.icon), lane.title));
    fill(find("lane-names"), ...headers);
    scroller.addEventListener("scroll", redraw);
    scroller.addEventListener("wheel", wheel, { passive: false });
    artwork.addEventListener("load", redraw);
    new ResizeObserver(() => {
        if (isAutomatic) update({ zoom: automaticZoom() });
        redraw();
    }).observe(scroller);
    watch(["layout"], () => {
        // A film that has become shorter keeps its scale, so that a trim does not move the rest.
        if (!isAutomatic || gesture.isActive) return;
        update({ zoom: Math.min(automaticZoom(), state.zoom) });
    });
    watch(["layout", "selection", "zoom"], redraw);
    watch(["frame"], followPlayhead);
    startGestures(redraw, () => arrange().bands[lanes.findIndex(({ id }) => id === "clips")]);
}
