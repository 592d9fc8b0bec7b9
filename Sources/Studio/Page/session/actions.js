// What adds to the film: files, titles, captions, effects and transitions.
import { cue, cueStyle, cuesOf, withCues } from "../model/captions.js";
import * as edits from "../model/edits.js";
import { referenceSide } from "../model/format.js";
import { laneOf } from "../model/lanes.js";
import { clipAt, endOf, hasPicture } from "../model/layout.js";
import { read, write } from "../model/paths.js";
import { frames, rounded, seconds } from "../model/time.js";
import { ask, notify } from "../ui/dialogs.js";
import { Refusal, call } from "./api.js";
import { edit, sketch } from "./editing.js";
import { seek } from "./playback.js";
import { projectPath, select, selected, selectedSpans, state, update } from "./store.js";

/**
 * Makes an edit, and selects the clips that it has made.
 * @param {Timeline} timeline
 * @param {Place["list"][]} lists Where to look for those.
 */
export function editAndSelect(timeline, lists = ["layers", "clips"]) {
    const old = new Set(lists.flatMap((list) => state.layout.timeline[list]));
    const places = lists.flatMap((list) =>
        timeline[list].flatMap((clip, index) => (old.has(clip) ? [] : [{ list, index }])),
    );
    edit(timeline, places);
}

/**
 * @param {Clip} clip
 * @param {number} start
 */
export function addLayer(clip, start = state.frame) {
    editAndSelect(edits.addLayer(state.layout, clip, start));
}

/**
 * @param {Clip} clip
 * @param {number} index
 */
export function addClip(clip, index = state.layout.clips.length) {
    editAndSelect(edits.addClip(state.layout, clip, index));
    seek(state.layout.clips[index].start);
}

/**
 * Makes way for a main clip at the playhead, as a sketch, and gives its index. A transition cannot
 * be split, so there the clip goes to its cut.
 */
export function partAtPlayhead() {
    const { layout, frame } = state;
    const span = clipAt(layout, frame);
    if (!span) return 0;
    const splits = edits.canSplit(layout, span, frame) && frame < layout.frames - 1;
    if (splits) sketch(edits.split(layout, span, frame));
    return span.index + Number(splits || frame > span.start + span.overlap);
}

/** The clip that an effect would go to. With none, it goes to the finished film. */
export function selectedPicture() {
    const span = selected();
    return span && hasPicture(span) ? span : undefined;
}

/** @param {Effect} effect */
export function addEffect(effect) {
    const spans = selectedSpans().filter(hasPicture);
    const owners = spans.length ? spans.map(({ list, index }) => [list, index]) : [["output"]];
    let { timeline } = state.layout;
    for (const path of owners.map((owner) => [...owner, "effects"])) {
        timeline = write(timeline, path, [...(read(timeline, path) ?? []), effect]);
    }
    select(...spans);
    edit(timeline);
}

/**
 * Puts a file where its kind belongs.
 * @param {Media} media
 * @param {Clip} [trim]
 */
export async function addMedia(media, trim) {
    const { source, kind } = media;
    if (kind === "video" || kind === "still") addClip({ source, ...trim });
    if (kind === "subtitles") await addSubtitles(media);
    if (kind === "effect") addEffect({ name: source });
    if (kind === "sound") {
        const music = state.layout.layers.filter((span) => laneOf(span) === "music");
        const end = Math.max(0, ...music.map(endOf));
        addLayer({ source, ...trim }, end < state.layout.frames ? end : state.frame);
    }
}

/**
 * Adds a file's cues as captions, in place of any layer that played it.
 * @param {Media} media
 * @param {Span} [layer]
 */
export async function addCues(media, layer) {
    const { encoding } = layer?.clip ?? {};
    const path = `${projectPath}/media/${media.id}/cues`;
    /** @type {Cue[]} */
    const cues = await call("GET", path, encoding ? { encoding } : {});
    const answers = ["Cancel", "Keep both", "Replace them"];
    const question = `Should those of ${media.name} replace them?`;
    const answer =
        cuesOf(state.layout).length > 0 && (await ask("The film has captions", question, answers));
    if (answer === "" || answer === answers[0]) return;
    const { layout, film } = state;
    const style = cueStyle(layout, referenceSide(layout.timeline, film));
    const played = layout.layers.filter(({ clip }) => layer && clip === layer.clip);
    const gone = [...played, ...(answer === answers[2] ? cuesOf(layout) : [])];
    const delay = layer ? layer.start / layout.fps - seconds(layer.clip.in) : 0;
    const shifted = cues.map((own) => ({ ...own, start: own.start + delay, end: own.end + delay }));
    const kept = state.selection.filter(({ list }) => list === "clips");
    edit(withCues(edits.remove(layout, gone), shifted, style, layout.fps), kept);
}

/**
 * An ASS file has looks that cues would lose, and one in a code page needs that chosen first.
 * @param {Media} media
 */
async function addSubtitles(media) {
    try {
        if (!/\.(ass|ssa)$/i.test(media.name)) return await addCues(media);
    } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "syntax") throw error;
        return addLayer({ source: media.source }, 0);
    }
    edit(edits.addLayer(state.layout, { source: media.source }, 0));
}

/**
 * @param {Span} span
 * @param {Effect} [effect] With none, it is a plain cut.
 */
export function setTransition(span, effect) {
    const transition = effect && { ...effect, duration: span.clip.transition?.duration ?? 1 };
    edit(write(state.layout.timeline, ["clips", span.index, "transition"], transition), [span]);
    const { start, overlap, clip } = state.layout.clips[span.index];
    if (effect && !clip.transition) notify("These clips leave no room for a transition.");
    seek(start + overlap / 2);
}

/** A title near the film's end starts early enough to be seen whole. */
export function addTitle() {
    const title = { text: "Title", duration: 3, style: { bold: true, shadow: 3 } };
    const latest = state.layout.frames - frames(title.duration, state.layout.fps);
    addLayer(title, Math.min(state.frame, latest));
}

/** A caption follows the one that shows, and ends where the next begins. */
export function addCaption() {
    const { layout, film } = state;
    let start = state.frame;
    for (const span of cuesOf(layout))
        if (span.start <= start) start = Math.max(start, endOf(span));
    const next = cuesOf(layout).find((span) => span.start > start)?.start ?? Infinity;
    const duration = rounded(Math.min((next - start) / layout.fps, 2));
    if (start >= layout.frames) return notify("The film has no room for another caption here.");
    addLayer(
        cue("Caption", duration, cueStyle(layout, referenceSide(layout.timeline, film))),
        start,
    );
    seek(start);
}

export async function loadEffects() {
    const lists = [`${projectPath}/effects`, "effects", "sound-effects"];
    update({ effects: (await Promise.all(lists.map((path) => call("GET", path)))).flat() });
}
