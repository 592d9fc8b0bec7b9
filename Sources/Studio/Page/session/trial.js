// The shader that is being written shows on the current clip, and is no part of the project.
import { lay } from "../model/layout.js";
import { spliced, write } from "../model/paths.js";
import { current, state } from "./store.js";

/** The clip that it shows on. A transition needs one before it. */
export function trialSpan() {
    const span = current();
    if (state.trial?.kind !== "transition") return span;
    return state.layout.clips[span?.list === "clips" ? Math.max(span.index, 1) : 1];
}

/** The layout with the shader, which stands in for its saved version where the clip has that. */
export function tried() {
    const [{ layout, trial }, span] = [state, trialSpan()];
    if (!trial || !span) return layout;
    const { kind, savedAs, ...effect } = trial;
    const put = (/** @type {string} */ key, /** @type {unknown} */ value) =>
        lay(write(layout.timeline, [span.list, span.index, key], value), layout);
    if (kind !== "transition") {
        const effects = span.clip.effects ?? [];
        const index = effects.findIndex(({ name }) => name === savedAs);
        const own = { ...effect, mask: effects[index]?.mask };
        return put("effects", spliced(effects, index < 0 ? effects.length : index, 1, own));
    }
    const room = Math.min(layout.clips[span.index - 1].length, span.length) / layout.fps / 2;
    const duration = span.clip.transition?.duration ?? Math.min(Number(room.toFixed(3)), 1);
    return put("transition", { ...effect, duration });
}
