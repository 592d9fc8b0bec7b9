// How far a clip's source plays in a time, which for a ramp is the integral of its speed.
import { isKeyed } from "./keyframes.js";
import { seconds } from "./time.js";

/** @param {Clip} clip */
export function isFrozen({ speed = 1 }) {
    return !isKeyed(speed) && seconds(speed) === 0;
}

/**
 * The integral from the first key to a time.
 * @param {Key[]} keys
 * @param {number} time
 */
function integral(keys, time) {
    let sum = Math.min(time - seconds(keys[0].at), 0) * Number(keys[0].value);
    for (const [index, key] of keys.entries()) {
        const [start, speed, next] = [seconds(key.at), Number(key.value), keys[index + 1]];
        const whole = next ? seconds(next.at) - start : Infinity;
        const length = Math.min(time - start, whole);
        if (length <= 0) continue;
        const fraction = key.ease === "hold" ? 0 : length / whole;
        // The mean of the ease's progress so far.
        const mean = key.ease === "smooth" ? fraction ** 2 * (1 - fraction / 2) : fraction / 2;
        sum += (speed + (Number(next?.value ?? speed) - speed) * mean) * length;
    }
    return sum;
}

/**
 * The seconds of its source that a clip plays in its first `time` seconds.
 * @param {Clip} clip
 * @param {number} time
 */
export function distanceAfter({ speed = 1 }, time) {
    return isKeyed(speed) ? integral(speed, time) - integral(speed, 0) : time * seconds(speed);
}

/**
 * How long a clip takes to play so many seconds of its source.
 * @param {Clip} clip
 * @param {number} distance
 */
export function timeToPlay(clip, distance) {
    const { speed = 1 } = clip;
    if (!isKeyed(speed)) return distance / seconds(speed);
    // No speed is under a tenth.
    let [low, high] = [Math.min(distance * 10, 0), Math.max(distance * 10, 0)];
    for (let step = 0; step < 50; step++) {
        const middle = (low + high) / 2;
        if (distanceAfter(clip, middle) < distance) low = middle;
        else high = middle;
    }
    return high;
}
