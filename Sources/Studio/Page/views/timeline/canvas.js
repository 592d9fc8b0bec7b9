// What is drawn under the timeline's elements: the ruler, the lanes, thumbnails and waveforms.
import { channelsOf, hexOf } from "../../model/color.js";
import { laneOf } from "../../model/lanes.js";
import { sourceTime } from "../../model/layout.js";
import { clock, frames, seconds, timecode } from "../../model/time.js";
import { aspectOf, drawThumbnail, drawWave, stripOf, waveOf } from "../../session/artwork.js";
import { hasRange, state } from "../../session/store.js";
import { find, pen } from "../../ui/dom.js";
import { gap, pixelsPerFrame } from "./arrangement.js";

/** @typedef {import("../../session/artwork.js").Box} Box */

const grounds = { clips: "#26384f", layers: "#2b3d56", captions: "#6b5524", music: "#1f4636" };
const [titleGround, filmGround] = ["#54427c", "#27505a"];
const inks = { clips: "#5d8bc6", music: "#4aa878" };
const waveHeight = 22;

/**
 * Clears a canvas and moves it over a part of the sheet, in whose pixels it is then drawn on.
 * @param {string} id
 * @param {Box} view
 */
function prepare(id, { x, width, height }) {
    const canvas = find(id, HTMLCanvasElement);
    canvas.width = Math.floor(width) * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const size = { width: `${Math.floor(width)}px`, height: `${height}px` };
    Object.assign(canvas.style, { left: `${x}px`, ...size });
    const context = pen(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(-x, 0);
    return context;
}

/**
 * Shades the marked range, and draws a bar where the export has been rendered ahead.
 * @param {CanvasRenderingContext2D} context
 */
function paintStretches(context) {
    const [{ range, ahead, layout }, scale] = [state, pixelsPerFrame()];
    /** @type {(color: string, ends: number[], y: number, height: number) => void} */
    const band = (color, [start, end], y, height) => {
        context.fillStyle = color;
        context.fillRect(start * scale, y, (end - start) * scale, height);
    };
    if (hasRange()) {
        band("#ff8a4c38", [range[0] ?? 0, range[1] ?? layout.frames], 0, 24);
    }
    if (!state.rendersAhead || state.nest.length) return;
    band("#3a3b41", [0, layout.frames], 25, 3);
    const isCurrent = ahead?.revision === state.project.revision && !state.isSketching;
    for (const ends of (isCurrent && ahead?.ready) || []) band("#62c795", ends, 25, 3);
}

/** @param {Box} view */
export function paintRuler(view) {
    const context = prepare("ticks", { ...view, height: 28 });
    const [{ zoom }, { fps }] = [state, state.layout];
    const steps = [1 / fps, 5 / fps, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
    const step = steps.find((length) => length * zoom >= 70) ?? 14_400;
    const parts = step < 1 ? Math.round(step * fps) : step === 2 || step >= 60 ? 4 : 5;
    paintStretches(context);
    context.font = `10.5px ${getComputedStyle(document.body).fontFamily}`;
    const [first, last] = [view.x, view.x + view.width].map((x) => (x * parts) / (step * zoom));
    for (let tick = Math.floor(first); tick <= last; tick++) {
        const [time, isMajor] = [(tick * step) / parts, tick % parts === 0];
        const x = Math.round(time * zoom);
        context.fillStyle = isMajor ? "#55565e" : "#3a3b41";
        context.fillRect(x, isMajor ? 6 : 19, 1, isMajor ? 18 : 5);
        context.fillStyle = "#9a9ba5";
        const label = step < 1 ? timecode(frames(time, fps), fps).slice(3) : clock(time);
        if (isMajor) context.fillText(label, x + 5, 14);
    }
}

/**
 * A strip of film stands in for thumbnails that are on their way.
 * @param {CanvasRenderingContext2D} context
 * @param {number} from
 * @param {number} to
 * @param {number} y
 * @param {number} height
 */
function paintPerforations(context, from, to, y, height) {
    context.fillStyle = "#ffffff22";
    for (let x = from - (from % 12); x < to; x += 12) {
        for (const top of [y + 3, y + height - 7]) context.fillRect(x, top, 6, 4);
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./arrangement.js").Placed} box
 * @param {Box} view
 */
function paintMedia(context, { span, origin, x, y, width, height }, view) {
    const [{ media, clip }, lane, { fps }] = [span, laneOf(span), state.layout];
    if (!media || media.kind === "subtitles") return;
    const timeAt = (/** @type {number} */ column) =>
        sourceTime(span, ((column - origin) / state.zoom) * fps, fps);
    const [from, to] = [Math.max(x, view.x), Math.min(x + width, view.x + view.width)];
    const sounds = media.sound && clip.audio !== false && lane !== "layers";
    const tall = lane === "music" || !media.width ? 0 : height - (sounds ? waveHeight : 0);
    const strip = tall > 0 && stripOf(media);
    if (tall > 0 && !strip && media.id) paintPerforations(context, from, to, y, tall);
    if (strip) {
        const wide = Math.ceil(tall * aspectOf(strip));
        for (let left = from - ((from - x) % wide); left < to; left += wide) {
            const time = timeAt(Math.min(left + wide / 2, x + width));
            drawThumbnail(context, strip, time, { x: left, y, width: wide, height: tall });
        }
    }
    const wave = sounds && waveOf(media);
    if (!wave) return;
    context.fillStyle = lane === "music" ? inks.music : inks.clips;
    const room = { x: from, y: y + tall + 2, width: to - from, height: height - tall - 4 };
    drawWave(context, wave, timeAt, room);
}

/**
 * Shades the corners that a clip's fades take.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./arrangement.js").Placed} box
 */
function paintFades(context, { span, x, y, width, height }) {
    const filmEnd = state.layout.frames * pixelsPerFrame();
    const fades = [
        [x, seconds(span.clip.fadeIn)],
        [Math.min(x + width, filmEnd), -seconds(span.clip.fadeOut)],
    ];
    context.fillStyle = "#000000a0";
    for (const [edge, length] of fades.filter(([, time]) => time)) {
        context.beginPath();
        context.moveTo(edge, y);
        context.lineTo(edge + length * state.zoom, y);
        context.lineTo(edge, y + height);
        context.fill();
    }
}

/** @param {Span} span */
function groundOf(span) {
    const { color, text, timeline } = span.clip;
    const lane = laneOf(span);
    if (color) return hexOf(channelsOf(color));
    if (timeline) return filmGround;
    return text !== undefined && lane !== "captions" ? titleGround : grounds[lane];
}

/**
 * @param {Box} view
 * @param {{top: number, bottom: number}[]} bands
 * @param {import("./arrangement.js").Placed[]} boxes
 */
export function paintLanes(view, bands, boxes) {
    const context = prepare("strips", view);
    context.fillStyle = "#ffffff06";
    for (const { top, bottom } of bands.filter((band) => band.bottom > band.top)) {
        context.fillRect(view.x, top, view.width, bottom - top - gap);
    }
    for (const box of boxes) {
        const { span, x, y, width, height } = box;
        context.save();
        context.beginPath();
        // @ts-ignore: older versions of TypeScript do not know it.
        context.roundRect(x, y, width, height, 5);
        context.clip();
        context.fillStyle = groundOf(span);
        context.fill();
        paintMedia(context, box, view);
        paintFades(context, box);
        context.restore();
    }
}
