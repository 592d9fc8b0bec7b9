import { clamp } from "./time.js";

/**
 * Maps a slider's position, from 0 to 1, to a parameter's values and back. A range such as 0 to
 * 1000 pixels is mostly used near its default, so the slider is finest there.
 * @param {[number, number]} range
 * @param {number} usual
 * @param {boolean} isEven Whether all of the range is used alike.
 */
export function sliderScale([low, high], usual, isEven = high - low <= 4) {
    const middle = clamp(usual, low, high);
    const fraction = (middle - low) / (high - low || 1);
    const pivot = fraction > 0 && fraction < 1 ? clamp(fraction, 0.3, 0.7) : fraction;
    const power = isEven ? 1 : 2.5;
    return {
        pivot,
        value(/** @type {number} */ position) {
            const [end, side] = position < pivot ? [low, pivot] : [high, 1 - pivot];
            return middle + (end - middle) * (Math.abs(position - pivot) / (side || 1)) ** power;
        },
        position(/** @type {number} */ value) {
            const [end, side] = value < middle ? [low, -pivot] : [high, 1 - pivot];
            const distance = Math.abs((value - middle) / (end - middle || 1));
            return clamp(pivot + side * distance ** (1 / power), 0, 1);
        },
    };
}
