// Markers are notes at times of the film. Those that are chapters go into its exports.
import { noted, notesOf } from "./notes.js";
import { seconds } from "./time.js";

/** @typedef {Marker & {isChapter?: boolean}} Listed */

/**
 * In the order of their times.
 * @param {Timeline} timeline
 * @returns {Listed[]}
 */
export function markersOf(timeline) {
    const chapters = (timeline.chapters ?? []).map((chapter) => ({ ...chapter, isChapter: true }));
    const all = [...(notesOf(timeline).markers ?? []), ...chapters];
    return all.sort((first, second) => seconds(first.at) - seconds(second.at));
}

/**
 * @param {Timeline} timeline
 * @param {Listed[]} list
 */
export function withMarkers(timeline, list) {
    const [markers, chapters] = [false, true].map((wanted) =>
        list
            .filter(({ isChapter = false }) => isChapter === wanted)
            .map(({ at, title }) => ({ at, title })),
    );
    return noted({ ...timeline, chapters }, { markers });
}
