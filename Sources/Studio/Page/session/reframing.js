// The keys that frame a clip belong to the shape that the player shows.
import { changed } from "../model/edits.js";
import { noted, notesOf } from "../model/notes.js";
import { write } from "../model/paths.js";
import { framedFor, isSameShape, shapes } from "../model/shapes.js";
import { state } from "./store.js";

/** The shape in the player, unless that is the film's own. */
export function otherShape() {
    return state.shape && !isSameShape(state.film, shapes[state.shape]) ? state.shape : undefined;
}

/** @returns {Size} */
export function frameSize() {
    const shape = otherShape();
    return shape ? shapes[shape] : state.film;
}

/**
 * A clip as the player shows it.
 * @param {Span} span
 * @returns {Span}
 */
export function framed(span) {
    const shape = otherShape();
    return shape ? { ...span, clip: framedFor(span, shape, state.film) } : span;
}

/**
 * @param {Layout} layout
 * @param {Span} span
 * @param {Clip} [keys] With none, another shape frames the clip by itself again.
 */
export function reframed(layout, span, keys) {
    const shape = otherShape();
    if (!shape) return changed(layout, span, keys ?? {});
    const own = keys && { ...notesOf(span.clip)[shape], ...keys };
    return write(layout.timeline, [span.list, span.index], noted(span.clip, { [shape]: own }));
}
