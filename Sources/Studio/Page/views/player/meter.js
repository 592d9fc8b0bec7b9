// The level of what is being heard, on the left and on the right.
import { clamp } from "../../model/time.js";
import { heardPeaks } from "../../session/playback.js";
import { state, watch } from "../../session/store.js";
import { find } from "../../ui/dom.js";

/** In dBFS. */
const floor = -60;
/** Decibels a second, as IEC 60268-18 has a peak meter fall. */
const fall = 20 / 1.7;

let levels = [floor, floor];
/** The highest level since playing began. */
let highest = floor;
/** @type {number | undefined} When it was last drawn, while it moves. */
let drawn;

/** @param {number} now */
function draw(now) {
    const drop = (fall * (now - (drawn ?? now))) / 1000;
    const peaks = heardPeaks().map((peak) => clamp(20 * Math.log10(peak), floor, 0));
    levels = peaks.map((level, side) =>
        state.rate ? Math.max(level, levels[side] - drop) : floor,
    );
    highest = Math.max(highest, ...levels);
    find("meter")
        .querySelectorAll("i")
        .forEach((bar, side) => {
            bar.style.setProperty("--level", `${100 * (1 - levels[side] / floor)}%`);
        });
    find("meter").setAttribute("aria-valuenow", Math.max(...levels).toFixed(0));
    const rounded = Math.round(highest * 10) / 10;
    const words = highest > floor ? rounded.toFixed(1).replace("-", "−") : "dB";
    if (find("peak").textContent !== words) find("peak").textContent = words;
    find("peak").classList.toggle("over", highest > -0.1);
    drawn = state.rate ? now : undefined;
}

export function startMeter() {
    watch(["rate"], () => {
        if (state.rate) highest = floor;
        draw(performance.now());
    });
    // It moves with the pictures, and so costs no paint of its own.
    watch(["picture"], () => state.rate && draw(performance.now()));
}
