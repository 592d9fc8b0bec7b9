// The source viewer plays one file, in which to mark the part that is wanted.
import { layerOf } from "../model/edits.js";
import { clamp, frames, lengthInWords, rounded, timecode } from "../model/time.js";
import { addClip, addLayer, addMedia, partAtPlayhead } from "../session/actions.js";
import { drawWave, waveOf } from "../session/artwork.js";
import { Feed } from "../session/feed.js";
import { recall, remember } from "../session/memory.js";
import { marked } from "../session/navigation.js";
import { describe, pause } from "../session/playback.js";
import { Speaker } from "../session/speaker.js";
import { state } from "../session/store.js";
import { fill, find, icon, paint, pen } from "../ui/dom.js";

const dialog = find("source", HTMLDialogElement);
const slider = find("source-frame", HTMLInputElement);
/** @type {Speaker | undefined} */
let speaker;
/** @type {Viewer | undefined} */
let viewer;

/**
 * The `in` and `out` that have been marked in a file.
 * @param {Media} media
 * @returns {Clip | undefined}
 */
export const markedTrim = ({ id }) => recall(`marks ${id}`);

/** It counts in the film's frames, since a clip will. */
class Viewer {
    frame = 0;
    isPlaying = false;
    /** Whether the engine has said that it plays. */
    #isRunning = false;

    /** @param {Media} media */
    constructor(media) {
        const [{ fps }, trim] = [state.layout, markedTrim(media)];
        this.media = media;
        this.fps = fps;
        this.length = Math.max(frames(media.duration ?? 0, fps), 1);
        this.range = [trim?.in, trim?.out].map((time) =>
            time === undefined ? undefined : frames(Number(time), fps),
        );
        this.frame = this.range[0] ?? 0;
        this.feed = new Feed({
            picture: ({ bitmap, frame }) => this.#paint(bitmap, frame),
            sound: (samples, run, time) => {
                if (this.isPlaying) speaker?.queue(samples, run, time);
                const heard = speaker?.heard;
                if (heard !== undefined) this.feed.send("heard", heard);
            },
            message: ({ status, refusal, error }) => {
                if (refusal ?? error) fill(find("source-marks"), describe(refusal ?? error));
                if (status && this.#isRunning && !status.rate) this.play(false);
                if (status) this.#isRunning = this.isPlaying && Boolean(status.rate);
            },
        });
        const output = { fps: state.film.fps, size: media.width ? undefined : "640x360" };
        this.feed.show({ output, clips: [{ source: media.source }], layers: [] }, this.frame);
    }

    /**
     * @param {ImageBitmap} bitmap
     * @param {number} frame
     */
    #paint(bitmap, frame) {
        const canvas = find("source-picture", HTMLCanvasElement);
        paint(canvas, bitmap);
        bitmap.close();
        canvas.dataset.frame = String(frame);
        const wave = !this.media.width && waveOf(this.media);
        const { width, height } = canvas;
        const timeAt = (/** @type {number} */ x) => ((x / width) * this.length) / this.fps;
        pen(canvas).fillStyle = "#58b98a";
        if (wave) drawWave(pen(canvas), wave, timeAt, { x: 0, y: 0, width, height });
        if (this.#isRunning) this.frame = frame;
        this.show();
    }

    show() {
        const [start = 0, end = this.length] = this.range;
        [slider.max, slider.value] = [String(this.length - 1), String(this.frame)];
        slider.style.setProperty("--in", `${(100 * start) / this.length}%`);
        slider.style.setProperty("--out", `${(100 * end) / this.length}%`);
        const [from, to, now] = [start, end, this.frame].map((frame) => timecode(frame, this.fps));
        slider.setAttribute("aria-valuetext", now);
        fill(find("source-time"), now);
        fill(find("source-marks"), `${from} to ${to} · ${lengthInWords((end - start) / this.fps)}`);
    }

    /** @param {number} frame */
    seek(frame) {
        this.frame = clamp(frame, 0, this.length - 1);
        speaker?.stop();
        this.feed.send("seek", this.frame);
        this.show();
    }

    /** @param {boolean} isPlaying */
    play(isPlaying) {
        speaker ??= new Speaker();
        speaker.mute(state.isMuted);
        [this.isPlaying, this.#isRunning] = [isPlaying, false];
        this.seek(isPlaying && this.frame === this.length - 1 ? 0 : this.frame);
        this.feed.send("play", Number(isPlaying));
        fill(find("source-play"), icon(isPlaying ? "pause" : "play"));
    }

    /** @param {Edge} [edge] With none, both marks are cleared. */
    mark(edge) {
        this.range = edge ? marked(this.range, edge, this.frame) : [];
        const [start, end] = this.range.map((frame) => frame && rounded(frame / this.fps));
        const out = this.range[1] === this.length ? undefined : end;
        remember(`marks ${this.media.id}`, edge && { in: start, out });
        this.show();
    }
}

/** @param {Media} media */
export function viewSource(media) {
    pause();
    viewer = new Viewer(media);
    viewer.show();
    fill(find("source-name"), media.name);
    fill(find("source-play"), icon("play"));
    find("source-picture", HTMLCanvasElement).height = 0;
    find("source-insert").hidden = find("source-layer").hidden = !media.width;
    dialog.showModal();
    slider.focus();
}

/** @param {Viewer} own */
function finish({ feed, media }) {
    feed.close();
    speaker?.stop();
    const [trim, answer] = [markedTrim(media), dialog.returnValue];
    dialog.returnValue = "";
    if (answer === "append") addMedia(media, trim);
    if (answer === "insert") addClip({ source: media.source, ...trim }, partAtPlayhead());
    if (answer === "layer") addLayer({ ...layerOf(media), ...trim });
}

export function startSource() {
    /** @type {Record<string, () => unknown>} By their keys. */
    const actions = {
        " ": () => viewer?.play(!viewer.isPlaying),
        i: () => viewer?.mark("start"),
        o: () => viewer?.mark("end"),
        x: () => viewer?.mark(),
    };
    for (const button of dialog.querySelectorAll("button")) {
        if (button.dataset.key) button.addEventListener("click", actions[button.dataset.key]);
    }
    dialog.addEventListener("keydown", (event) => {
        const action = actions[event.key.toLowerCase()];
        const isPress = event.key === " " && event.target !== slider;
        if (!action || isPress || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        action();
    });
    slider.addEventListener("input", () => viewer?.seek(slider.valueAsNumber));
    dialog.addEventListener("close", () => viewer && finish(viewer));
}
