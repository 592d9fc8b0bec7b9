// All that the editor's views share. A view reads `state`, and is told of changes through `watch`.
import { clipAt, lay } from "../model/layout.js";

const id = new URLSearchParams(location.search).get("project") ?? "";
export const projectPath = `projects/${encodeURIComponent(id)}`;

export const state = {
    /** @type {OpenProject} */
    project: { id, title: "", modified: "", revision: 0, clips: 0, canUndo: false, canRedo: false },
    /** @type {Media[]} */
    media: [],
    /** The timeline on screen, laid out. During a drag it is ahead of the saved one. */
    layout: lay({ output: {}, clips: [], layers: [] }, { fps: 30, media: new Map() }),
    /** @type {Film} */
    film: { width: 1920, height: 1080, fps: 30 },
    /** @type {Timeline | undefined} The timeline that `film` was worked out for. */
    built: undefined,
    /** @type {Place | undefined} Nothing means the film as a whole. */
    selection: undefined,
    /** The playhead. */
    frame: 0,
    /** Frames of the film for each frame's time: 0 when paused. */
    rate: 0,
    /** @type {"saved" | "saving" | "failed"} */
    saving: "saved",
    /** @type {EffectInfo[]} The project's own files come first. */
    effects: [],
    /** @type {(Effect & {kind: string}) | undefined} The shader being written, which only shows. */
    trial: undefined,
    /** @type {{bitmap: ImageBitmap, frame: number, seconds: number} | undefined} */
    picture: undefined,
    /** @type {ImageBitmap | undefined} The same frame without effects. */
    before: undefined,
    /** @type {Fault | undefined} Why the film cannot be shown. */
    fault: undefined,
    status: { behind: false, proxies: 1 },
    /** The timeline's pixels for each second. */
    zoom: 60,
    panel: "media",
    isSnapping: true,
    isComparing: false,
    isMuted: false,
    showsScopes: false,
};

/** @typedef {keyof typeof state} Topic */

/** @type {{topics: Topic[], listener: () => unknown}[]} */
const watchers = [];

/**
 * Calls `listener` now, and whenever one of those parts of the state changes.
 * @param {Topic[]} topics
 * @param {() => unknown} listener
 */
export function watch(topics, listener) {
    watchers.push({ topics, listener });
    listener();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
    const changed = Object.entries(changes)
        .filter(([topic, value]) => state[/** @type {Topic} */ (topic)] !== value)
        .map(([topic]) => topic);
    Object.assign(state, changes);
    for (const { topics, listener } of watchers) {
        if (topics.some((topic) => changed.includes(topic))) listener();
    }
}

/** @returns {Span | undefined} */
export function selected() {
    return state.selection && state.layout[state.selection.list][state.selection.index];
}

/** @param {Place | undefined} place */
export function isSelected(place) {
    return place?.list === state.selection?.list && place?.index === state.selection?.index;
}

/** @param {Place | undefined} place */
export function select(place) {
    if (isSelected(place)) return;
    update({ selection: place && { list: place.list, index: place.index } });
}

/** The selected clip, or else the one under the playhead. */
export function current() {
    return selected() ?? clipAt(state.layout, state.frame);
}
