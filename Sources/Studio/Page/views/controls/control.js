// A labelled control for any parameter, with keyframes where the timeline takes them.
import * as keyframes from "../../model/keyframes.js";
import { frames, seconds } from "../../model/time.js";
import { pause, seek } from "../../session/playback.js";
import { state } from "../../session/store.js";
import { iconButton, make } from "../../ui/dom.js";
import { inWords } from "../../ui/words.js";
import { curveWidget } from "./curves.js";
import { words } from "./fields.js";
import { wheelWidget } from "./wheel.js";
import { menuWidget, widgetFor } from "./widgets.js";

const easing = words("ease", "Ease", "linear smooth hold");
/** @type {Record<string, import("./widgets.js").Maker | undefined>} */
const editors = { curve: curveWidget, wheel: wheelWidget };

/**
 * @typedef {object} Binding
 * @property {() => Animated | undefined} get
 * @property {(value: Animated | undefined, isFinal: boolean) => void} set
 * @property {() => number} [origin] The frame that keyframes count from, if it takes any.
 */

/** @typedef {{element: HTMLElement, refresh: () => void}} Control */

/**
 * The button that sets and clears a key, and the row that steps through them.
 * @param {string} label
 * @param {Binding} binding
 * @param {() => Animated} value
 * @param {() => number} time
 */
function keyTools(label, binding, value, time) {
    const here = () => keyframes.keyAt(value(), time(), state.layout.fps);
    const keys = () => [value()].filter(keyframes.isKeyed).flat();
    const setKey = (/** @type {Partial<Key>} */ changes) =>
        binding.set(keyframes.withKey(value(), time(), state.layout.fps, changes), true);
    const diamond = iconButton("key", `Keyframe for ${label}`, () => {
        const key = here();
        return key ? binding.set(keyframes.withoutKey(keys(), key), true) : setKey({});
    });
    const frameOf = (/** @type {Key} */ key) =>
        (binding.origin?.() ?? 0) + frames(seconds(key.at), state.layout.fps);
    const stops = () => keys().map(frameOf);
    const earlier = () =>
        stops()
            .filter((frame) => frame < state.frame)
            .pop();
    const later = () => stops().find((frame) => frame > state.frame);
    const back = iconButton("left", "Previous keyframe", () => seek(earlier() ?? state.frame));
    const next = iconButton("right", "Next keyframe", () => seek(later() ?? state.frame));
    const ease = menuWidget(easing, "Easing to the next key", (way) =>
        setKey({ ease: String(way) }),
    );
    const count = make("span");
    const row = make("div", { class: "keyed" }, back, count, next, ...ease.parts);
    const refresh = () => {
        diamond.setAttribute("aria-pressed", String(Boolean(here())));
        diamond.classList.toggle("has-keys", keys().length > 0);
        row.hidden = keys().length === 0;
        count.textContent = keys().length === 1 ? "1 key" : `${keys().length} keys`;
        [back.disabled, next.disabled] = [earlier() === undefined, later() === undefined];
        ease.parts[0].hidden = !here();
        ease.show(here()?.ease ?? "linear");
    };
    diamond.classList.add("diamond");
    return { diamond, row, refresh };
}

/**
 * @param {import("./fields.js").Field} parameter
 * @param {Binding} binding
 * @returns {Control}
 */
export function control(parameter, binding) {
    const label = parameter.label ?? inWords(parameter.name);
    const value = () => binding.get() ?? parameter.default;
    const time = () => (state.frame - (binding.origin?.() ?? 0)) / state.layout.fps;
    const same = (/** @type {any} */ own) => own;
    const { shown: toUser, stored } = parameter.convert ?? { shown: same, stored: same };
    const range = parameter.range && toUser(parameter.range);
    const field = { ...parameter, default: toUser(parameter.default), range };
    const maker = editors[parameter.control ?? ""] ?? widgetFor(field);
    const widget = maker(field, label, (typed, isFinal) => {
        const changed = typed === "" && parameter.choices ? undefined : stored(typed);
        // While it plays, each move of a slider would leave a key of its own.
        if (keyframes.isKeyed(value())) pause();
        binding.set(keyframes.changedAt(value(), time(), state.layout.fps, changed), isFinal);
    });
    const tools = binding.origin && keyTools(label, binding, value, time);
    const element = make(
        "div",
        { class: "control", title: parameter.summary, "data-key": parameter.name },
        make("span", { class: "label" }, label),
        make("div", { class: "widget" }, ...widget.parts),
        tools?.diamond,
        tools?.row,
    );
    /** @type {string | undefined} */
    let shown;
    const refresh = () => {
        const now = keyframes.valueAt(value(), time());
        // Showing the same value again would undo what is being typed.
        if (JSON.stringify(now) !== shown) widget.show(toUser(now));
        shown = JSON.stringify(now);
        tools?.refresh();
    };
    refresh();
    return { element, refresh };
}
