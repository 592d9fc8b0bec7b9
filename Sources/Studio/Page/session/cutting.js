// What buttons and keys do to the selected clips.
import { copied, pasted, withEffectsOf } from "../model/copying.js";
import * as edits from "../model/edits.js";
import { restacked } from "../model/lanes.js";
import { clipAt, covers, endOf, lay } from "../model/layout.js";
import { grouped } from "../model/nesting.js";
import { detachSound, freeze, roll, slip } from "../model/retiming.js";
import { clamp } from "../model/time.js";
import { notify } from "../ui/dialogs.js";
import { editAndSelect, partAtPlayhead } from "./actions.js";
import { edit, reportLoss } from "./editing.js";
import { recall, remember } from "./memory.js";
import { seek } from "./playback.js";
import { current, selected, selectedSpans, state } from "./store.js";

/** The tabs of a project share it. Another project would not have its files. */
const clipboard = `clipboard ${state.project.id}`;

/** @param {Place["list"]} wanted */
const selectedIn = (wanted) => selectedSpans().filter(({ list }) => list === wanted);

/** The clips that the playhead would cut in two: the selected ones, or else the main one. */
export function splittable() {
    const { layout, frame } = state;
    const isCut = (/** @type {Span} */ span) => edits.canSplit(layout, span, frame);
    const [own, main] = [selectedSpans().filter(isCut), clipAt(layout, frame)];
    return own.length || !main ? own : [main].filter(isCut);
}

export function split() {
    let { layout } = state;
    // Layers first and from the last on, so that no split moves a clip that is yet to be cut.
    const spans = splittable().sort(
        (first, second) => second.list.localeCompare(first.list) || second.index - first.index,
    );
    for (const { list, index } of spans) {
        layout = lay(edits.split(layout, layout[list][index], state.frame), layout);
    }
    const { list, index } = spans[spans.length - 1];
    edit(layout.timeline, [{ list, index: index + 1 }]);
}

/** Nothing is selected afterwards, so that a second press deletes nothing. */
export function remove() {
    const { layout, nest } = state;
    const timeline = edits.remove(layout, selectedSpans());
    if (nest.length && !timeline.clips.length) return notify("A nested film needs one clip.");
    const chosen = selectedIn("layers").length;
    reportLoss((count) => {
        const others = count - chosen;
        const words = others === 1 ? "The layer on it has" : `The ${others} layers on it have`;
        return others > 0 && `${words} gone too.`;
    });
    edit(timeline, []);
}

/** @type {typeof edits.trim} A trim that tells of any captions that go with the picture. */
export const reportedTrim = (layout, span, edge, move) => {
    reportLoss((count) => {
        const words = count === 1 ? "A caption has" : `${count} captions have`;
        return count > 0 && `${words} gone with the trim.`;
    });
    return edits.trim(layout, span, edge, move);
};

/** @param {Edge} edge */
export function trimToPlayhead(edge) {
    const span = splittable().pop();
    if (!span) return;
    const move = edge === "start" ? state.frame - span.start : state.frame + 1 - endOf(span);
    edit(reportedTrim(state.layout, span, edge, move), [span]);
    if (edge === "start" && span.list === "clips") seek(span.start);
}

/**
 * Rolls or slips by a frame, or moves main clips by one place, or layers by one frame.
 * @param {1 | -1} direction
 */
export function nudge(direction) {
    const [{ layout, tool }, span] = [state, current()];
    if (!span) return;
    if (tool === "slip") return edit(slip(layout, span, -direction));
    if (span.list === "layers")
        return edit(edits.moveLayers(layout, selectedIn("layers"), direction));
    if (tool === "roll") return span.index > 0 && edit(roll(layout, span, direction));
    const spans = selected() ? selectedIn("clips") : [span];
    const slot = Math.min(...spans.map(({ index }) => index)) + direction;
    reorder(spans, clamp(slot, 0, layout.clips.length - spans.length));
}

/**
 * The playhead goes along.
 * @param {Span[]} spans
 * @param {number} slot
 */
export function reorder(spans, slot) {
    const [first] = [...spans].sort((one, other) => one.index - other.index);
    const offset = clamp(state.frame - first.start, 0, first.length - 1);
    /** @type {Place[]} */
    const places = spans.map((_, number) => ({ list: "clips", index: slot + number }));
    edit(edits.reorder(state.layout, spans, slot), places);
    seek(state.layout.clips[slot].start + offset);
}

/**
 * A timeline in which some layers have gone up or down by rows, and their places in it.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {number} rise
 * @returns {[Timeline, Place[]]}
 */
export function raised(layout, spans, rise) {
    const order = restacked(layout, spans, rise);
    const layers = order.map((index) => layout.timeline.layers[index]);
    return [
        { ...layout.timeline, layers },
        spans.map(({ index }) => ({ list: "layers", index: order.indexOf(index) })),
    ];
}

/** @param {1 | -1} rise */
export function raise(rise) {
    edit(...raised(state.layout, selectedIn("layers"), rise));
}

export function copy() {
    const clip = selected()?.clip;
    remember(clipboard, { ...copied(state.layout, selectedSpans()), clip });
}

export function cut() {
    copy();
    remove();
}

export const canPaste = () => localStorage.getItem(clipboard) !== null;

/**
 * @param {import("../model/copying.js").CopiedClips} copies
 * @param {number} index
 * @param {number} frame
 */
function insert(copies, index, frame) {
    const list = copies.clips.length ? "clips" : "layers";
    editAndSelect(pasted(state.layout, copies, index, frame), [list]);
    if (list === "clips") seek(state.layout.clips[index].start);
}

export function paste() {
    const copies = recall(clipboard);
    insert(copies, copies.clips.length ? partAtPlayhead() : 0, state.frame);
}

export function duplicate() {
    const spans = selectedSpans();
    const index = Math.max(-1, ...selectedIn("clips").map((span) => span.index)) + 1;
    insert(copied(state.layout, spans), index, Math.max(...spans.map(endOf)));
}

export function pasteEffects() {
    edit(withEffectsOf(state.layout, selectedSpans(), recall(clipboard).clip));
}

export function group() {
    const { layout } = state;
    const count = [...layout.clips, ...layout.layers].filter(({ clip }) => clip.timeline).length;
    const list = selectedIn("clips").length ? "clips" : "layers";
    editAndSelect(grouped(layout, selectedSpans(), `Group ${count + 1}`), [list]);
}

/** The clip whose sound could be a layer of its own. */
export function detachable() {
    const span = selected();
    const { video = true, audio = true } = span?.clip ?? {};
    return span?.media?.sound && span.media.kind === "video" && video && audio ? span : undefined;
}

export function detach() {
    const span = detachable();
    const place = { list: /** @type {const} */ ("layers"), index: state.layout.layers.length };
    if (span) edit(detachSound(state.layout, span), [place]);
}

/** The main clip whose frame at the playhead could be held. */
export function freezable() {
    const span = clipAt(state.layout, state.frame);
    return span?.media?.duration && covers(span, state.frame) ? span : undefined;
}

export function freezeFrame() {
    const span = freezable();
    if (!span) return;
    const index = span.index + Number(state.frame > span.start);
    edit(freeze(state.layout, span, state.frame), [{ list: "clips", index }]);
}
