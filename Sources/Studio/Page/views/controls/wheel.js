// A colour wheel for a red, a green and a blue. Its hues lie where the vectorscope has them, and
// it leaves their luma to the slider beside it.
import { channelsOf, colorOf, lumaAndChroma } from "../../model/color.js";
import { clamp } from "../../model/time.js";
import { drag, make, pointIn, putAt } from "../../ui/dom.js";
import { arrowStep } from "./arrows.js";
import { numberWidget } from "./widgets.js";

/** The Cb or Cr at the rim. */
const rim = 0.2;

/** @type {import("./widgets.js").Maker} */
export function wheelWidget(parameter, label, change) {
    const [usual] = channelsOf(parameter.default);
    const [low, high] = parameter.range ?? [-Infinity, Infinity];
    let [luma, cb, cr] = [usual, 0, 0];
    /** @type {(parts: number[], isFinal: boolean) => void} */
    const put = (parts, isFinal) =>
        change(
            colorOf(parts).map((own) => Number(clamp(own, low, high).toFixed(4))),
            isFinal,
        );
    /** @type {(across: number, up: number, isFinal: boolean) => void} */
    const tint = (across, up, isFinal) => {
        const factor = Math.min(rim / Math.hypot(across, up), 1);
        put([luma, across * factor, up * factor], isFinal);
    };
    const keydown = (/** @type {KeyboardEvent} */ event) => {
        const step = arrowStep(event, rim / 50);
        if (step) tint(cb + step[0], cr + step[1], true);
    };
    const knob = make("button", { class: "knob", "aria-label": `${label} colour`, keydown });
    const wheel = make("div", { class: "wheel", dblclick: () => tint(0, 0, true) }, knob);
    wheel.addEventListener("pointerdown", (press) => {
        if (press.button !== 0) return;
        const [start, [left, top]] = [[luma, cb, cr], pointIn(wheel, press)];
        const follow = (/** @type {PointerEvent} */ event) => {
            const [x, y] = pointIn(wheel, event);
            tint(start[1] + 2 * rim * (x - left), start[2] - 2 * rim * (y - top), false);
        };
        drag(follow, (isKept) => put(isKept ? [luma, cb, cr] : start, true));
    });
    const level = numberWidget({ ...parameter, default: usual }, label, (value, isFinal) =>
        put([Number(value), cb, cr], isFinal),
    );
    const show = (/** @type {Value} */ value) => {
        [luma, cb, cr] = lumaAndChroma(channelsOf(value));
        putAt(
            knob,
            [cb, -cr].map((part) => 0.5 + clamp(part / rim, -1, 1) / 2),
        );
        level.show(luma);
    };
    return { parts: [wheel, ...level.parts], show };
}
