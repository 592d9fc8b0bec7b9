// A labelled control for any parameter, with keyframes where the timeline takes them.
import * as keyframes from "../model/keyframes.js";
import { sliderScale } from "../model/scale.js";
import { clamp, frames, seconds } from "../model/time.js";
import { pause, seek } from "../session/playback.js";
import { state } from "../session/store.js";
import { iconButton, inWords, make } from "../ui/dom.js";

/**
 * @typedef {object} Binding
 * @property {() => Animated | undefined} get
 * @property {(value: Animated | undefined, isFinal: boolean) => void} set
 * @property {() => number} [origin] The frame that keyframes count from, if it takes any.
 */

/** @typedef {{element: HTMLElement, refresh: () => void}} Control */
/** @typedef {(value: Value, isFinal: boolean) => void} Change */
/** @typedef {{parts: HTMLElement[], show: (value: Value) => void}} Widget */

/**
 * @param {HTMLElement} input
 * @param {() => Value} read
 * @param {Change} change
 */
function report(input, read, change) {
    let isPending = false;
    input.addEventListener("input", () => {
        isPending = true;
        change(read(), false);
    });
    // A slider that is let go where it started has no change event.
    for (const ending of ["change", "pointerup", "blur"]) {
        input.addEventListener(ending, () => {
            if (!isPending) return;
            isPending = false;
            change(read(), true);
        });
    }
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function numberWidget({ range, type, default: usual }, label, change) {
    const initial = Number(usual);
    const reach = Math.max(1, 2 * Math.abs(initial));
    const scale = sliderScale(range ?? [initial < 0 ? -reach : 0, reach], initial);
    const tidy = (/** @type {number} */ value) =>
        type.startsWith("i") || Math.abs(value) >= 100
            ? Math.round(value)
            : Number(value.toFixed(Math.abs(value) < 10 ? 3 : 1));
    const slider = make("input", { type: "range", max: 1, step: 0.005, "aria-label": label });
    const field = make("input", { type: "number", step: "any", "aria-label": `${label} value` });
    report(slider, () => tidy(scale.value(slider.valueAsNumber)), change);
    slider.addEventListener("dblclick", () => change(initial, true));
    let shown = initial;
    field.addEventListener("change", () => {
        const typed = Number.isNaN(field.valueAsNumber) ? shown : field.valueAsNumber;
        const [low, high] = range ?? [-1e9, 1e9];
        const value = clamp(type.startsWith("i") ? Math.round(typed) : typed, low, high);
        field.valueAsNumber = value;
        change(value, true);
    });
    const show = (/** @type {Value} */ value) => {
        shown = seconds(/** @type {Time} */ (value));
        const position = scale.position(shown);
        // A slider of whole numbers must be free to pass between two of them.
        if (tidy(scale.value(slider.valueAsNumber)) !== shown) slider.valueAsNumber = position;
        slider.setAttribute("aria-valuetext", String(tidy(shown)));
        slider.style.setProperty("--filled", `${100 * position}%`);
        field.valueAsNumber = tidy(shown);
    };
    return { parts: [slider, field], show };
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function vectorWidget(parameter, label, change) {
    const usual = /** @type {number[]} */ (parameter.default);
    let shown = usual;
    const letters = usual.length === 3 ? "RGB" : "XYZW";
    const widgets = usual.map((initial, index) =>
        numberWidget(
            { ...parameter, default: initial },
            `${label} ${letters[index]}`,
            (value, isFinal) =>
                change(
                    shown.map((old, place) => (place === index ? Number(value) : old)),
                    isFinal,
                ),
        ),
    );
    const show = (/** @type {Value} */ value) => {
        shown = usual.map((_, index) => Number(Array.isArray(value) ? value[index] : value));
        widgets.forEach((widget, index) => widget.show(shown[index]));
    };
    const rows = widgets.map(({ parts }, index) =>
        make("div", { class: "widget", "data-letter": letters[index] }, ...parts),
    );
    return { parts: rows, show };
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function colorWidget(_, label, change) {
    const well = make("input", { type: "color", "aria-label": label });
    let alpha = "";
    report(well, () => well.value + alpha, change);
    const show = (/** @type {Value} */ value) => {
        const hex = keyframes.hexOf(keyframes.channelsOf(value));
        [well.value, alpha] = [hex.slice(0, 7), hex.slice(7)];
    };
    return { parts: [well], show };
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function menuWidget({ choices = [], labels = {} }, label, change) {
    const option = (/** @type {string} */ value) =>
        make("option", { value }, Object.hasOwn(labels, value) ? labels[value] : inWords(value));
    const menu = make("select", { "aria-label": label }, ...choices.map(option));
    menu.addEventListener("change", () => change(menu.value, true));
    const show = (/** @type {Value} */ value) => {
        const text = String(value);
        if (![...menu.options].some((known) => known.value === text)) menu.append(option(text));
        menu.value = text;
    };
    return { parts: [menu], show };
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function switchWidget(_, label, change) {
    const box = make("input", { type: "checkbox", role: "switch", "aria-label": label });
    box.addEventListener("change", () => change(box.checked, true));
    return { parts: [box], show: (value) => (box.checked = Boolean(value)) };
}

/** @type {(parameter: Parameter, label: string, change: Change) => Widget} */
function textWidget(_, label, change) {
    const area = make("textarea", { rows: 2, "aria-label": label });
    let timer = 0;
    report(
        area,
        () => area.value,
        (text, isFinal) => {
            // A pause in typing saves it, since the box may never lose the focus.
            clearTimeout(timer);
            if (!isFinal)
                timer = setTimeout(() => area.isConnected && change(area.value, true), 800);
            change(text, isFinal);
        },
    );
    area.addEventListener("keydown", ({ key }) => key === "Escape" && area.blur());
    return { parts: [area], show: (value) => area.value !== value && (area.value = String(value)) };
}

/** @param {Parameter} parameter */
function widgetFor({ choices, color, type, default: usual }) {
    if (choices) return menuWidget;
    if (color) return colorWidget;
    if (type === "bool") return switchWidget;
    if (typeof usual === "string") return textWidget;
    return Array.isArray(usual) ? vectorWidget : numberWidget;
}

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
    const earlier = () =>
        keys()
            .map(frameOf)
            .filter((frame) => frame < state.frame)
            .pop();
    const later = () =>
        keys()
            .map(frameOf)
            .find((frame) => frame > state.frame);
    const back = iconButton("left", "Previous keyframe", () => seek(earlier() ?? state.frame));
    const next = iconButton("right", "Next keyframe", () => seek(later() ?? state.frame));
    const easing = {
        name: "ease",
        type: "int",
        default: "",
        choices: ["linear", "smooth", "hold"],
    };
    const ease = menuWidget(easing, "Way to the next keyframe", (way) =>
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
 * @param {Parameter} parameter
 * @param {Binding} binding
 * @returns {Control}
 */
export function control(parameter, binding) {
    const label = parameter.label ?? inWords(parameter.name);
    const value = () => binding.get() ?? parameter.default;
    const time = () => (state.frame - (binding.origin?.() ?? 0)) / state.layout.fps;
    const widget = widgetFor(parameter)(parameter, label, (changed, isFinal) => {
        if (changed === "" && parameter.choices) return binding.set(undefined, isFinal);
        if (!keyframes.isKeyed(value())) return binding.set(changed, isFinal);
        // While it plays, each move of a slider would leave a key of its own.
        pause();
        binding.set(
            keyframes.withKey(value(), time(), state.layout.fps, { value: changed }),
            isFinal,
        );
    });
    const tools = binding.origin && keyTools(label, binding, value, time);
    const element = make(
        "div",
        { class: "control", title: parameter.summary },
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
        if (String(now) !== shown) widget.show(now);
        shown = String(now);
        tools?.refresh();
    };
    refresh();
    return { element, refresh };
}
