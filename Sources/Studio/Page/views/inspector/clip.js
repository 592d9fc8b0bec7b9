// The inspector's sections for a clip or a layer.
import { placed } from "../../model/attachments.js";
import * as edits from "../../model/edits.js";
import { referenceSide } from "../../model/format.js";
import { turned } from "../../model/framing.js";
import { isKeyed } from "../../model/keyframes.js";
import { hasPicture, isCue, isSubtitles } from "../../model/layout.js";
import { noted } from "../../model/notes.js";
import { read, write } from "../../model/paths.js";
import { looped, replaced, retimed } from "../../model/retiming.js";
import { distanceAfter, isFrozen, timeToPlay } from "../../model/speed.js";
import { clamp, frames, seconds } from "../../model/time.js";
import { addCues, setTransition } from "../../session/actions.js";
import { reportedTrim } from "../../session/cutting.js";
import { edit, openFilm } from "../../session/editing.js";
import { frameSize, framed, otherShape, reframed } from "../../session/reframing.js";
import { state } from "../../session/store.js";
import { make } from "../../ui/dom.js";
import { effectTitle } from "../../ui/words.js";
import { control } from "../controls/control.js";
import { filesOf, flag, line, menu, time } from "../controls/fields.js";
import { effectSection, maskSection, parameters, soundEffects } from "./chains.js";
import { action, bound, controls, controlsOf, section } from "./form.js";
import * as keys from "./keys.js";

/** @typedef {import("../controls/fields.js").Field} Field */

/** @type {(place: Place) => Span} */
const now = ({ list, index }) => state.layout[list][index];

/**
 * A control whose change is an edit of a clip.
 * @param {Place} place
 * @param {Field} field
 * @param {(span: Span) => unknown} get
 * @param {(layout: Layout, span: Span, value: any) => Timeline} set
 */
function editing(place, field, get, set) {
    const { list, index } = place;
    return bound(
        field,
        () => get(now(place)),
        (layout, value) => set(layout, layout[list][index], value),
    );
}

/**
 * All of a film's captions look alike.
 * @param {Span} span
 * @param {Field[]} fields
 */
function styleControls(span, fields) {
    if (!isCue(span)) return controlsOf([span.list, span.index], ...fields);
    return fields.map((field) => {
        const path = field.name.split(".");
        return editing(
            span,
            field,
            ({ clip }) => read(clip, path),
            (layout, _, value) => ({
                ...layout.timeline,
                layers: layout.layers.map((own) =>
                    isCue(own) ? write(own.clip, path, value) : own.clip,
                ),
            }),
        );
    });
}

/** @param {Span} span */
function textSections(span) {
    const [{ clip, media }, path] = [span, [span.list, span.index]];
    if (clip.text === undefined && !isSubtitles(span)) return [];
    const side = referenceSide(state.layout.timeline, state.film);
    const { usual, more } = keys.style(clip, side, state.media);
    const toCues = () => media && addCues(media, now(span));
    const content = isSubtitles(span)
        ? [...controlsOf(path, ...keys.subtitles), action("captions", "Edit as cues", toCues)]
        : controlsOf(path, keys.text);
    return [
        section("Text", ...content, ...styleControls(span, usual)),
        section("More text", ...styleControls(span, more)),
    ];
}

/** @param {Span} span */
function transitionSection(span) {
    const { index, clip } = span;
    const names = state.effects.filter(({ kind }) => kind === "transition").map(({ name }) => name);
    const labels = Object.fromEntries(names.map((name) => [name, effectTitle(name)]));
    const kind = control(menu("transition", "Kind", { "": "Cut", ...labels }), {
        get: () => now(span).clip.transition?.name,
        set: (name) => setTransition(now(span), name ? { name: String(name) } : undefined),
    });
    controls.push(kind);
    const details = clip.transition && [
        ...controlsOf(["clips", index], keys.transitionLength),
        ...parameters(["clips", index, "transition"], clip.transition.name),
    ];
    return section("Transition in", kind.element, ...(details ?? []));
}

/** @param {Span} span */
function pictureSection(span) {
    const [{ clip, list }, path] = [span, [span.list, span.index]];
    if (clip.adjustment) return section("Picture", ...controlsOf(path, keys.opacity));
    const framing = keys.framing.map((field) =>
        editing(
            span,
            field,
            (own) => read(framed(own).clip, [field.name]),
            (layout, own, value) =>
                reframed(layout, own, {
                    [field.name]: field === keys.crop ? keys.possibleCrop(value) : value,
                }),
        ),
    );
    const put = (/** @type {Clip} */ changes) => edit(reframed(state.layout, now(span), changes));
    return section(
        otherShape() ? `Picture, ${otherShape()}` : "Picture",
        ...controlsOf(path, Boolean(clip.color) && keys.solid),
        ...framing,
        ...controlsOf(path, keys.opacity, list === "layers" && keys.blend),
        action("turn", "Turn by 90°", () => put(turned(framed(now(span)), frameSize()))),
        otherShape() &&
            action("undo", "Frame automatically", () => edit(reframed(state.layout, now(span)))),
    );
}

/** @param {Span} span */
function soundSection({ list, index, clip }) {
    const path = [list, index];
    const overlaps = list === "clips" && !clip.loop && !isKeyed(clip.speed);
    const own = list === "layers" ? keys.layerSound : overlaps ? keys.soundOverlap : [];
    return section("Sound", ...controlsOf(path, ...keys.sound, ...own), ...soundEffects(path));
}

/**
 * A control for a source time at one end of a clip.
 * @param {Span} span
 * @param {"in" | "out"} key
 */
function sourceControl(span, key) {
    const { fps } = state.layout;
    const get = (/** @type {Span} */ { clip, length, media }) => {
        if (key === "in") return seconds(clip.in);
        if (clip.loop) return seconds(clip.out ?? media?.duration ?? 0);
        return seconds(clip.in) + distanceAfter(clip, length / fps);
    };
    return editing(span, time(key, key === "in" ? "In" : "Out"), get, (layout, own, value) => {
        const [{ clip }, end] = [own, own.media?.duration ?? Infinity];
        if (clip.loop || isFrozen(clip)) {
            const [low, high] =
                key === "in"
                    ? [0, seconds(clip.out ?? end) - 1 / fps]
                    : [seconds(clip.in) + 1 / fps, end];
            return edits.changed(layout, own, { [key]: clamp(value, low, high) });
        }
        const top = seconds(clip.in) + distanceAfter(clip, own.length / fps);
        const frame = frames(
            timeToPlay(clip, clip.reverse ? top - value : value - seconds(clip.in)),
            fps,
        );
        return (key === "in") === !clip.reverse
            ? reportedTrim(layout, own, "start", frame)
            : reportedTrim(layout, own, "end", frame - own.length);
    });
}

/** @param {Span} span */
function placeControls(span) {
    const { fps } = state.layout;
    const move = editing(
        span,
        time("at", "Start"),
        ({ start }) => start / fps,
        (layout, own, at) => edits.moveLayers(layout, [own], frames(at, fps) - own.start),
    );
    const field = { ...flag("attach", "Attached"), summary: "It moves with the clip under it." };
    const attach = editing(
        span,
        field,
        ({ clip }) => Boolean(clip.attach),
        (layout, own, isOn) =>
            edits.changed(layout, own, noted(placed(own.clip, own.start, fps), { isFree: !isOn })),
    );
    return [move, attach];
}

/** @param {Span} span */
function timingSection(span) {
    const [{ clip, media }, path, { fps }] = [span, [span.list, span.index], state.layout];
    const [plays, runs] = [Boolean(media?.duration), Boolean(media?.duration) && !isFrozen(clip)];
    const duration = editing(
        span,
        time("duration", "Length"),
        ({ length }) => length / fps,
        (layout, own, value) => reportedTrim(layout, own, "end", frames(value, fps) - own.length),
    );
    return section(
        "Timing",
        ...(span.list === "layers" ? placeControls(span) : []),
        plays && sourceControl(span, "in"),
        runs && sourceControl(span, "out"),
        duration,
        runs && editing(span, keys.speed, (own) => own.clip.speed, retimed),
        ...controlsOf(
            path,
            runs && keys.reverse,
            runs && media?.kind === "video" && !clip.timeline && keys.retime,
        ),
        runs && editing(span, flag("loop", "Loop"), (own) => own.clip.loop, looped),
        ...controlsOf(path, ...keys.fades),
    );
}

/** @param {Span} span */
function sourceSection(span) {
    const [{ clip, media }, path] = [span, [span.list, span.index]];
    const [isFile, isVideo] = [Boolean(media?.id), Boolean(media?.id) && media?.kind === "video"];
    const files = menu("source", "File", filesOf(state.media, media?.kind ?? ""));
    return section(
        "Source",
        editing(span, line("id", "Name"), (own) => own.clip.id, edits.renamed),
        isFile && editing(span, files, (own) => own.clip.source, replaced),
        ...controlsOf(
            path,
            media?.kind === "video" && keys.video,
            isVideo && keys.stabilize,
            isVideo && Boolean(clip.stabilize) && keys.smoothing,
            ...(isFile && media?.width ? keys.sourceColor(state.media) : []),
            ...(isFile && media?.sound ? keys.tracks : []),
        ),
    );
}

/** @param {Span} span */
export function clipSections(span) {
    const { list, index, clip, media } = span;
    const [path, isSeen] = [[list, index], hasPicture(span)];
    const open = () => openFilm([...state.nest, { list, index }]);
    return [
        clip.timeline &&
            make("div", { class: "strip" }, action("group", "Open this film", open, "timeline")),
        ...textSections(span),
        isSeen && otherShape() && pictureSection(span),
        isSeen && effectSection(path),
        list === "clips" && index > 0 && transitionSection(span),
        isSeen && !otherShape() && pictureSection(span),
        isSeen && maskSection(path),
        media?.sound && soundSection(span),
        timingSection(span),
        sourceSection(span),
    ];
}
