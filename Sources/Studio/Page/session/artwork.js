// The thumbnails and waveforms of a project's media, fetched when they are first drawn.
import { clamp } from "../model/time.js";
import { paint } from "../ui/dom.js";
import { request } from "./api.js";
import { projectPath, state } from "./store.js";

/** @typedef {{bitmap: ImageBitmap, count: number, interval: number}} Strip */
/** @typedef {{peaks: Uint8Array, rate: number}} Wave */

/** Tells of each one that arrives, with a `load` event. */
export const artwork = new EventTarget();

/** They come one at a time, so that saving never waits for one of the browser's connections. */
let queue = Promise.resolve();

/**
 * @template Art
 * @param {string} part
 * @param {(response: Response) => Promise<Art>} read
 * @returns {(media: Media) => Art | undefined}
 */
function source(part, read) {
    /** @type {Map<string, Art | undefined>} */
    const known = new Map();
    const load = async (/** @type {string} */ id) => {
        known.set(id, await read(await request("GET", `${projectPath}/media/${id}/${part}`)));
        artwork.dispatchEvent(new Event("load"));
    };
    return ({ id, missing }) => {
        if (id && !known.has(id) && !missing && state.isOnline) {
            known.set(id, undefined);
            // A clip is drawn plain without it, and the player says what is wrong with the file.
            const askAgain = () => void (state.isOnline || known.delete(id));
            queue = queue.then(() => load(id)).catch(askAgain);
        }
        return known.get(id);
    };
}

export const stripOf = source("thumbnails", async (response) => ({
    bitmap: await createImageBitmap(await response.blob()),
    count: Number(response.headers.get("Halation-Count")),
    interval: Number(response.headers.get("Halation-Interval")),
}));

export const waveOf = source("waveform", async (response) => ({
    peaks: new Uint8Array(await response.arrayBuffer()),
    rate: Number(response.headers.get("Halation-Rate")),
}));

/**
 * Has the engine draw a frame of any timeline, at the size of a tile.
 * @param {HTMLCanvasElement} canvas
 * @param {Timeline} timeline
 * @param {number} frame
 */
export async function drawFrame(canvas, timeline, frame) {
    const path = `${projectPath}/frames/${frame}`;
    const response = await request("POST", path, { size: "144p" }, timeline);
    paint(canvas, await createImageBitmap(await response.blob()));
}

/** @param {Strip} strip */
export function aspectOf({ bitmap, count }) {
    return bitmap.width / count / bitmap.height;
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Fills a box with the middle of the thumbnail for a time.
 * @param {CanvasRenderingContext2D} pen
 * @param {Strip} strip
 * @param {number} time
 * @param {Box} box
 */
export function drawThumbnail(pen, { bitmap, count, interval }, time, { x, y, width, height }) {
    const index = clamp(Math.floor(time / (interval || 1)), 0, count - 1);
    const tile = bitmap.width / count;
    const scale = Math.min(tile / width, bitmap.height / height);
    const [across, down] = [width * scale, height * scale];
    const [left, top] = [index * tile + (tile - across) / 2, (bitmap.height - down) / 2];
    pen.drawImage(bitmap, left, top, across, down, x, y, width, height);
}

/**
 * Draws the loudest peak under each column of a box, as a bar about its middle.
 * @param {CanvasRenderingContext2D} pen
 * @param {Wave} wave
 * @param {(x: number) => number} timeAt
 * @param {Box} box
 */
export function drawWave(pen, { peaks, rate }, timeAt, { x, y, width, height }) {
    pen.beginPath();
    for (let column = Math.floor(x); column < x + width; column++) {
        const ends = [timeAt(column) * rate, timeAt(column + 1) * rate];
        const last = Math.min(Math.max(...ends), peaks.length - 1);
        let peak = 0;
        for (let index = Math.max(Math.floor(Math.min(...ends)), 0); index <= last; index++) {
            peak = Math.max(peak, peaks[index]);
        }
        // The root lets quiet sound be seen.
        const bar = Math.max(Math.sqrt(peak / 255) * height, 1);
        pen.rect(column, y + (height - bar) / 2, 1, bar);
    }
    pen.fill();
}
