// The histogram, the luma waveform and the vectorscope of the picture in the player.
import { lumaAndChroma } from "../../model/color.js";
import { state, watch } from "../../session/store.js";
import { find, make, oncePerPaint, pen, putAt } from "../../ui/dom.js";

const [columns, rows] = [256, 144];
const sample = /** @type {CanvasRenderingContext2D} */ (
    make("canvas", { width: columns, height: rows }).getContext("2d", { willReadFrequently: true })
);
// Averaging neighbours would hide clipped pixels.
sample.imageSmoothingEnabled = false;

/** @param {Uint8ClampedArray} pixels */
function drawHistogram(pixels) {
    const canvas = find("histogram", HTMLCanvasElement);
    const counts = [0, 1, 2].map((channel) => {
        const bins = new Uint32Array(128);
        for (let index = channel; index < pixels.length; index += 4) bins[pixels[index] >> 1]++;
        return bins;
    });
    // Black bars and clipped skies would dwarf all else.
    const tallest = Math.max(1, ...counts.flatMap((bins) => [...bins.subarray(1, -1)]));
    const [context, { width, height }] = [pen(canvas), canvas];
    context.clearRect(0, 0, width, height);
    context.globalCompositeOperation = "lighter";
    for (const [channel, color] of ["#7c1e1c", "#14602a", "#1a2c78"].entries()) {
        context.beginPath();
        context.moveTo(0, height);
        counts[channel].forEach((count, bin) =>
            context.lineTo((bin * width) / 127, height * (1 - 0.95 * Math.sqrt(count / tallest))),
        );
        context.lineTo(width, height);
        context.fillStyle = color;
        context.fill();
    }
}

/**
 * Each pixel that lands on a spot makes it brighter.
 * @param {ImageData} trace
 * @param {number} x
 * @param {number} y
 */
function plot({ data, width }, x, y) {
    const spot = 4 * (y * width + x);
    data[spot] += 30;
    data[spot + 1] = 235;
    data[spot + 2] += 40;
    data[spot + 3] += 45;
}

/** @param {Uint8ClampedArray} pixels */
function drawWaveform(pixels) {
    const canvas = find("waveform", HTMLCanvasElement);
    const trace = new ImageData(columns, canvas.height);
    for (let index = 0; index < pixels.length; index += 4) {
        const [luma] = lumaAndChroma(pixels.subarray(index, index + 3));
        const row = Math.round((1 - luma / 255) * (trace.height - 1));
        plot(trace, (index / 4) % columns, row);
    }
    pen(canvas).putImageData(trace, 0, 0);
}

/**
 * Where a colour lies on the vectorscope, as fractions of its sides. There is room for pure green.
 * @param {ArrayLike<number>} color From 0 to 255.
 */
function vectorOf(color) {
    const [, cb, cr] = lumaAndChroma(color);
    return [0.5 + cb / 306, 0.5 - cr / 306];
}

/** @param {Uint8ClampedArray} pixels */
function drawVectors(pixels) {
    const canvas = find("vectorscope", HTMLCanvasElement);
    const trace = new ImageData(canvas.width, canvas.height);
    for (let index = 0; index < pixels.length; index += 4) {
        const [x, y] = vectorOf(pixels.subarray(index, index + 3));
        plot(trace, Math.floor(x * trace.width), Math.floor(y * trace.height));
    }
    pen(canvas).putImageData(trace, 0, 0);
}

/** Levels are in percent, and the vectorscope's targets are the colour bars at 75%. */
function addScales() {
    /** @type {(id: string, words: string, point: number[]) => void} */
    const label = (id, words, point) => {
        const mark = make("span", { "aria-hidden": "true" }, words);
        putAt(mark, point);
        find(id).after(mark);
    };
    for (const level of [0, 25, 50, 75, 100]) {
        label("histogram", `${level}`, [level / 100, 1]);
        label("waveform", `${level}`, [0, 1 - level / 100]);
    }
    ["B", "G", "Cy", "R", "Mg", "Yl"].forEach((name, index) => {
        const bar = [4, 2, 1].map((bit) => ((index + 1) & bit ? 0.75 * 255 : 0));
        label("vectorscope", name, vectorOf(bar));
    });
}

function draw() {
    if (!state.showsScopes || !state.picture) return;
    sample.drawImage(state.picture.bitmap, 0, 0, columns, rows);
    const { data } = sample.getImageData(0, 0, columns, rows);
    drawHistogram(data);
    drawWaveform(data);
    drawVectors(data);
}

export function startScopes() {
    addScales();
    watch(["showsScopes"], () => (find("scopes").hidden = !state.showsScopes));
    watch(["showsScopes", "picture"], oncePerPaint(draw));
}
