// The histogram and the luma waveform of the picture in the player.
import { state, watch } from "../session/store.js";
import { find, make, oncePerPaint, pen } from "../ui/dom.js";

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

/** @param {Uint8ClampedArray} pixels */
function drawWaveform(pixels) {
    const canvas = find("waveform", HTMLCanvasElement);
    const trace = new ImageData(columns, canvas.height);
    for (let index = 0; index < pixels.length; index += 4) {
        // The weights are those of BT.709.
        const luma =
            0.2126 * pixels[index] + 0.7152 * pixels[index + 1] + 0.0722 * pixels[index + 2];
        const row = Math.round((1 - luma / 255) * (trace.height - 1));
        const spot = 4 * (row * columns + ((index / 4) % columns));
        trace.data[spot] += 30;
        trace.data[spot + 1] = 235;
        trace.data[spot + 2] += 40;
        trace.data[spot + 3] += 45;
    }
    pen(canvas).putImageData(trace, 0, 0);
}

function draw() {
    if (!state.showsScopes || !state.picture) return;
    sample.drawImage(state.picture.bitmap, 0, 0, columns, rows);
    const { data } = sample.getImageData(0, 0, columns, rows);
    drawHistogram(data);
    drawWaveform(data);
}

export function startScopes() {
    watch(["showsScopes"], () => (find("scopes").hidden = !state.showsScopes));
    watch(["showsScopes", "picture"], oncePerPaint(draw));
}
