// A cue is a title that is marked as a caption, so it is cut, moved and attached like any layer.
import { placed } from "./attachments.js";
import { endOf, hasPicture, isCue } from "./layout.js";
import { noted } from "./notes.js";
import { distanceAfter, timeToPlay } from "./speed.js";
import { clamp, frames, rounded, seconds } from "./time.js";

/**
 * In the order of their starts.
 * @param {Layout} layout
 */
export function cuesOf({ layers }) {
    return layers.filter(isCue).sort((first, second) => first.start - second.start);
}

/**
 * The cues of a clip's nested film, at the frames of the film around it. A loop gives one round.
 * @param {Span} span
 * @param {Layout} layout
 */
function nestedCues(span, layout) {
    const { clip, media, start, length } = span;
    const film = media?.layout;
    if (!film || !hasPicture(span)) return [];
    const reach = distanceAfter(clip, length / layout.fps);
    const outerFrame = (/** @type {number} */ frame) => {
        const distance = Math.min(frame, film.frames) / film.fps - seconds(clip.in);
        const time = timeToPlay(clip, clip.reverse ? reach - distance : distance);
        return start + clamp(Math.round(time * layout.fps) || 0, 0, length);
    };
    return shownCues(film).map((own) => {
        const ends = [own.start, endOf(own)].map(outerFrame);
        return { ...own, start: Math.min(...ends), length: Math.abs(ends[1] - ends[0]) };
    });
}

/**
 * All the cues that a viewer sees, in order.
 * @param {Layout} layout
 * @returns {Span[]}
 */
export function shownCues(layout) {
    const nested = [...layout.clips, ...layout.layers].flatMap((span) => nestedCues(span, layout));
    return [...layout.layers.filter(isCue), ...nested]
        .filter((span) => span.length > 0 && span.start < layout.frames && endOf(span) > 0)
        .sort((first, second) => first.start - second.start);
}

/**
 * How the film's captions look, which for the first is how a subtitle file would.
 * @param {Layout} layout
 * @param {number} side The shorter side of the size that lengths refer to.
 */
export function cueStyle(layout, side) {
    const size = Math.round(side / 18);
    const usual = { size, outline: rounded(size / 16), align: "bottom" };
    return { ...(layout.layers.find(isCue)?.clip.style ?? usual), bold: false, italic: false };
}

/**
 * @param {string} text
 * @param {number} duration
 * @param {Clip["style"]} style
 * @returns {Clip}
 */
export function cue(text, duration, style) {
    return noted(/** @type {Clip} */ ({ text, duration, style }), { isCaption: true });
}

/**
 * Adds a file's cues. As in a file, one shows in each frame that starts within its times.
 * @param {Timeline} timeline
 * @param {Cue[]} cues
 * @param {Clip["style"]} style
 * @param {number} fps
 */
export function withCues(timeline, cues, style, fps) {
    const layers = cues.flatMap(({ start, end, text, bold, italic }) => {
        const [from, to] = [start, end].map((time) => Math.max(Math.ceil(time * fps - 1e-6), 0));
        const clip = cue(text, rounded((to - from) / fps), { ...style, bold, italic });
        return from < to ? [placed(clip, from, fps)] : [];
    });
    return { ...timeline, layers: [...timeline.layers, ...layers] };
}

/**
 * A cue's words in two, parted at the space that is nearest a fraction of them.
 * @param {string} text
 * @param {number} fraction
 */
export function cueHalves(text, fraction) {
    const distance = (/** @type {number} */ index) => Math.abs(index - fraction * text.length);
    const spaces = [...text.trimEnd().matchAll(/(?<=\S)\s/g)].map(({ index }) => Number(index));
    const [cut] = spaces.sort((first, second) => distance(first) - distance(second));
    return cut ? [text.slice(0, cut), text.slice(cut).trim()] : [text, text];
}

/**
 * @param {number} frame
 * @param {number} fps
 */
function subRipTime(frame, fps) {
    // Rounded up, a time would lie after the start of its frame.
    const milliseconds = frames(frame / fps - 0.000499, 1000);
    const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, "0");
    return hours + new Date(milliseconds).toISOString().slice(13, 23).replace(".", ",");
}

/**
 * The film's captions as an SRT file.
 * @param {Layout} layout
 */
export function subRip(layout) {
    const blocks = shownCues(layout)
        .filter(({ clip }) => clip.text?.trim())
        .map((span, index) => {
            const ends = [Math.max(span.start, 0), Math.min(endOf(span), layout.frames)];
            // SRT has no escapes. An unseen word joiner keeps text from reading as a tag or as
            // times, and a blank line would end the cue.
            let text = (span.clip.text ?? "")
                .replace(/[<{]|-(?=\s*>)/g, "$&\u2060")
                .split(/[\r\n]+/)
                .filter((line) => line.trim())
                .join("\n");
            if (span.clip.style?.italic) text = `<i>${text}</i>`;
            if (span.clip.style?.bold) text = `<b>${text}</b>`;
            const times = ends.map((frame) => subRipTime(frame, layout.fps)).join(" --> ");
            return `${index + 1}\n${times}\n${text}\n\n`;
        });
    return blocks.join("");
}
