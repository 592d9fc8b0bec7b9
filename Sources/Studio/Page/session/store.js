// All that the editor's views share. A view reads `state`, and is told of changes through `watch`.
import { clipAt, lay } from "../model/layout.js";

const id = new URLSearchParams(location.search).get("project") ?? "";
export const projectPath = `projects/${encodeURIComponent(id)}`;

/** @type {Timeline} */
const empty = { output: {}, clips: [], layers: [] };

export const state = {
    /** @type {OpenProject} */
    project: { id, title: "", modified: "", revision: 0, clips: 0, canUndo: false, canRedo: false },
    /** @type {Media[]} */
    media: [],
    /** The project's timeline after the last finished edit. */
    root: empty,
    /** @type {Place[]} The clips that lead to the film that is open. */
    nest: [],
    /** The open film, laid out. */
    layout: lay(empty, { fps: 30, media: new Map() }),
    /** Whether that is ahead of `root`, as during a drag. */
    isSketching: false,
    /** @type {Film} */
    film: { width: 1920, height: 1080, fps: 30 },
    /** @type {Timeline | undefined} The timeline that `film` was worked out for. */
    built: undefined,
    /** @type {Place[]} The inspector shows the last, and with none, the film as a whole. */
    selection: [],
    /** The playhead. */
    frame: 0,
    /** @type {(number | undefined)[]} The frame of the in mark, and the one after the out mark. */
    range: [],
    /** The playback speed: 1 is real time, below 0 is backward, and 0 is paused. */
    rate: 0,
    /** @type {"saved" | "saving" | "waiting" | "failed"} */
    saving: "saved",
    isOnline: true,
    /** @type {EffectInfo[]} The project's own files come first, and sound effects last. */
    effects: [],
    /** @type {(Effect & {kind: string, savedAs: string}) | undefined} The shader being written. */
    trial: undefined,
    /** @type {Picture | undefined} */
    picture: undefined,
    /** @type {ImageBitmap | undefined} The same frame without effects. */
    before: undefined,
    /** @type {Fault | undefined} Why the film cannot be shown. */
    fault: undefined,
    status: { behind: false, proxies: 1 },
    /** @type {Ahead | undefined} */
    ahead: undefined,
    /** @type {number[]} The first frame that plays from the render, and the one after the last. */
    rendered: [],
    /** @type {{preset?: string, quality: string, loudness: string}} As they were last chosen. */
    exporting: { quality: "standard", loudness: "" },
    /** @type {Shape | undefined} That of an export, which the player shows. */
    shape: undefined,
    /** @type {"crop" | Path | undefined} What the handles change, if not the place: or a mask. */
    handles: undefined,
    /** @type {"select" | "roll" | "slip"} */
    tool: "select",
    /** The timeline's pixels for each second. */
    zoom: 60,
    panel: "media",
    isSnapping: true,
    isComparing: false,
    isMuted: false,
    showsScopes: false,
    showsGuides: false,
    rendersAhead: false,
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

export const hasRange = () => state.range.some((end) => end !== undefined);

export function selectedSpans() {
    return state.selection.flatMap(({ list, index }) => state.layout[list][index] ?? []);
}

/** @returns {Span | undefined} */
export function selected() {
    const place = state.selection[state.selection.length - 1];
    return place && state.layout[place.list][place.index];
}

/** @type {(first: Place, second: Place | undefined) => boolean} */
const isSame = (first, second) => first.index === second?.index && first.list === second.list;

/** @param {Place} place */
export function isSelected(place) {
    return state.selection.some((other) => isSame(place, other));
}

/** @param {(Place | undefined)[]} places */
export function select(...places) {
    const selection = places.flatMap((place) => place ?? []);
    const isKept = selection.every((place, number) => isSame(place, state.selection[number]));
    if (isKept && selection.length === state.selection.length) return;
    update({ selection: selection.map(({ list, index }) => ({ list, index })) });
}

/** The selected clip, or else the one under the playhead. */
export function current() {
    return selected() ?? clipAt(state.layout, state.frame);
}
