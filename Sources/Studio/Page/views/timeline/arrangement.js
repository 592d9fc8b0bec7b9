// Where each lane and each clip lies on the timeline's sheet.
import { laneOf, rowsOf, stackOf } from "../../model/lanes.js";
import { clamp } from "../../model/time.js";
import { state } from "../../session/store.js";
import { find } from "../../ui/dom.js";

/** @typedef {import("../../session/artwork.js").Box & {span: Span, origin: number}} Placed */

/** From the top, with the height of each of their rows. */
export const lanes = [
    { id: "captions", title: "Captions", icon: "captions", height: 26 },
    { id: "layers", title: "Layers", icon: "layers", height: 34 },
    { id: "clips", title: "Video", icon: "film", height: 78 },
    { id: "music", title: "Sound", icon: "music", height: 36 },
];
export const gap = 4;

/** How the drag in hand changes the timeline's looks. */
export const atRest = {
    isActive: false,
    /** @type {(span: Span) => number} Frames by which a clip is drawn away from its place. */
    shift: () => 0,
    /** @type {(span: Span) => boolean} */
    isLifted: () => false,
};
export const gesture = { ...atRest };

export function pixelsPerFrame() {
    return state.zoom / state.layout.fps;
}

/** @param {MouseEvent} event */
export function frameAt({ clientX }) {
    return (clientX - find("sheet").getBoundingClientRect().left) / pixelsPerFrame();
}

/** @type {WeakMap<Layout, Record<string, Span[][]>>} */
const knownRows = new WeakMap();

/**
 * The rows of each lane, from the top. Only that of captions goes when it is empty.
 * @param {Layout} layout
 */
function rowsByLane(layout) {
    const packed = (/** @type {string} */ id) =>
        rowsOf(layout.layers.filter((span) => laneOf(span) === id));
    const orEmpty = (/** @type {Span[][]} */ rows) => (rows.length ? rows : [[]]);
    const rows = knownRows.get(layout) ?? {
        captions: packed("captions"),
        layers: orEmpty(stackOf(layout).reverse()),
        clips: [layout.clips],
        music: orEmpty(packed("music")),
    };
    knownRows.set(layout, rows);
    return rows;
}

/** The lanes' rows, and a box for each clip. `origin` is where its first frame would be. */
export function arrange() {
    const [{ clips }, scale] = [state.layout, pixelsPerFrame()];
    let y = gap;
    /** @type {Placed[]} */
    const boxes = [];
    const filled = lanes.map((lane) => ({ ...lane, rows: rowsByLane(state.layout)[lane.id] }));
    // The main clips take the height that is left under the ruler.
    const used = filled.reduce((sum, { rows, height }) => sum + rows.length * (height + gap), 36);
    const spare = find("lanes").clientHeight - used;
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
