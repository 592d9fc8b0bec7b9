// The inputs for each type of parameter.
import { channelsOf, hexOf } from "../../model/color.js";
import { spliced, write } from "../../model/paths.js";
import { sliderScale } from "../../model/slider.js";
import { clamp, frames, rounded, seconds, timecode, typedFrame } from "../../model/time.js";
import { state } from "../../session/store.js";
import { notify } from "../../ui/dialogs.js";
import { leaveByKeys, make, whenQuiet } from "../../ui/dom.js";
import { inWords } from "../../ui/words.js";

/** @typedef {(value: Value, isFinal: boolean) => void} Change */
/** @typedef {{parts: HTMLElement[], show: (value: Value) => void}} Widget */
/** @typedef {import("./fields.js").Field} Field */
/** @typedef {(field: Field, label: string, change: Change) => Widget} Maker */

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

/** @type {Maker} */
export function numberWidget({ range, type, unit, default: usual }, label, change) {
    const initial = Number(usual);
    const reach = Math.max(1, 2 * Math.abs(initial));
    const ends = range ?? [initial < 0 ? -reach : 0, reach];
    const scale = sliderScale(ends, initial, ends[1] - ends[0] <= (unit === "%" ? 400 : 4));
    const tidy = (/** @type {number} */ value) =>
        type.startsWith("i") || Math.abs(value) >= 100
            ? Math.round(value)
            : Number(value.toFixed(Math.abs(value) < 10 && unit !== "dB" ? 3 : 1));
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
    leaveByKeys(field, () => (field.valueAsNumber = tidy(shown)));
    const show = (/** @type {Value} */ value) => {
        shown = seconds(/** @type {Time} */ (value));
        const position = scale.position(shown);
        // A slider of whole numbers must be free to pass between two of them.
        if (tidy(scale.value(slider.valueAsNumber)) !== shown) slider.valueAsNumber = position;
        slider.setAttribute("aria-valuetext", `${tidy(shown)} ${unit ?? ""}`.trim());
        slider.style.setProperty("--filled", `${100 * position}%`);
        field.valueAsNumber = tidy(shown);
    };
    return { parts: [slider, make("span", { class: "figure", "data-unit": unit }, field)], show };
}

/** @type {Maker} */
function vectorWidget(parameter, label, change) {
    const usual = /** @type {number[]} */ (parameter.default);
    let shown = usual;
    const isList = /mat|\[/.test(parameter.type);
    const numbers = usual.map((_, index) => `${index + 1}`);
    const letters = parameter.letters ?? (isList ? numbers : usual.length === 3 ? "RGB" : "XYZW");
    const widgets = usual.map((initial, index) => {
        /** @type {Change} */
        const changeOne = (value, isFinal) => change(write(shown, [index], value), isFinal);
        const name = `${label} ${letters[index]}`;
        return numberWidget({ ...parameter, default: initial }, name, changeOne);
    });
    const show = (/** @type {Value} */ value) => {
        shown = usual.map((_, index) => Number(Array.isArray(value) ? value[index] : value));
        widgets.forEach((widget, index) => widget.show(shown[index]));
    };
    const rows = widgets.map(({ parts }, index) =>
        make(
            "div",
            {
                class: "widget",
                "data-letter": letters[index].slice(0, isList ? 2 : 1).toUpperCase(),
            },
            ...parts,
        ),
    );
    return { parts: rows, show };
}

/** @type {Maker} */
function colorWidget({ type }, label, change) {
    const well = make("input", { type: "color", "aria-label": label });
    const alpha = make("input", { type: "range", max: 1, step: 0.01, title: "Opacity" });
    alpha.setAttribute("aria-label", `${label} opacity`);
    const withAlpha = (/** @type {number} */ opacity) =>
        opacity < 1 ? hexOf([...channelsOf(well.value), opacity]) : well.value;
    // A colour that is chosen for what cannot be seen is meant to show.
    report(well, () => withAlpha(alpha.valueAsNumber || 1), change);
    report(alpha, () => withAlpha(alpha.valueAsNumber), change);
    const show = (/** @type {Value} */ value) => {
        const channels = channelsOf(value);
        [well.value, alpha.valueAsNumber] = [hexOf(channels.slice(0, 3)), channels[3] ?? 1];
        alpha.style.setProperty("--filled", `${100 * alpha.valueAsNumber}%`);
    };
    return { parts: type === "vec4" ? [alpha, well] : [well], show };
}

/** @type {Maker} An array of colours is one list of all their numbers. */
function paletteWidget(field, label, change) {
    const [type, size] = field.type.startsWith("vec4") ? ["vec4", 4] : ["vec3", 3];
    let shown = /** @type {number[]} */ (field.default);
    const widgets = Array.from({ length: shown.length / size }, (_, index) =>
        colorWidget({ ...field, type }, `${label} ${index + 1}`, (value, isFinal) => {
            const channels = [...channelsOf(value), 1].slice(0, size).map(rounded);
            change(spliced(shown, size * index, size, ...channels), isFinal);
        }),
    );
    const show = (/** @type {Value} */ value) => {
        shown = /** @type {number[]} */ ([value].flat(2));
        widgets.forEach((own, index) => own.show(shown.slice(size * index, size * (index + 1))));
    };
    return { parts: widgets.map(({ parts }) => make("div", { class: "widget" }, ...parts)), show };
}

/** @type {Maker} */
export function menuWidget({ choices = [], labels = {} }, label, change) {
    const option = (/** @type {string} */ value) =>
        make("option", { value }, Object.hasOwn(labels, value) ? labels[value] : inWords(value));
    const menu = make("select", { "aria-label": label }, ...choices.map(option));
    menu.addEventListener("change", () => change(menu.value, true));
    const show = (/** @type {Value} */ value) => {
        const text = String(value);
        if (![...menu.options].some((known) => known.value === text)) {
            // It came from a timeline file, or stands for several values. It is not a choice.
            menu.append(Object.assign(option(text), { hidden: true }));
        }
        menu.value = text;
    };
    return { parts: [menu], show };
}

/** @type {Maker} */
function switchWidget(_, label, change) {
    const box = make("input", { type: "checkbox", role: "switch", "aria-label": label });
    box.addEventListener("change", () => change(box.checked, true));
    return { parts: [box], show: (value) => (box.checked = Boolean(value)) };
}

/** @type {Maker} */
export function textWidget(_, label, change) {
    const area = make("textarea", { rows: 2, "aria-label": label });
    report(area, () => area.value, change);
    // A pause in typing saves it, since the box may never lose the focus.
    const settle = whenQuiet(800, () => area.dispatchEvent(new Event("change")));
    area.addEventListener("input", settle);
    area.addEventListener("keydown", ({ key }) => key === "Escape" && area.blur());
    return { parts: [area], show: (value) => area.value !== value && (area.value = String(value)) };
}

/** @type {Maker} */
function lineWidget({ placeholder }, label, change) {
    const input = make("input", { placeholder, autocomplete: "off", "aria-label": label });
    let shown = "";
    input.addEventListener("change", () => {
        change(input.value, true);
        input.value = shown;
    });
    leaveByKeys(input, () => (input.value = shown));
    return { parts: [input], show: (value) => (input.value = shown = String(value)) };
}

/**
 * Lets a time be typed into a box, and gives the function that shows one there.
 * @param {HTMLInputElement} input
 * @param {(frame: number) => void} change
 */
export function timeField(input, change) {
    let shown = 0;
    const show = (frame = shown) => {
        shown = frame;
        input.value = (frame < 0 ? "-" : "") + timecode(Math.abs(frame), state.layout.fps);
    };
    input.addEventListener("focus", () => input.select());
    input.addEventListener("change", () => {
        const frame = typedFrame(input.value, state.layout.fps, shown);
        const complaint = `“${input.value}” is no time. Type 62.5, 1:02.5, 0:01:02:15 or +10f.`;
        if (frame === undefined) notify(complaint, { isError: true });
        else change(frame);
        show();
    });
    leaveByKeys(input, show);
    return show;
}

/** @type {Maker} */
function timeWidget(_, label, change) {
    const input = make("input", { class: "time", autocomplete: "off", "aria-label": label });
    const show = timeField(input, (frame) => change(rounded(frame / state.layout.fps), true));
    return {
        parts: [input],
        show: (time) => show(frames(seconds(String(time)), state.layout.fps)),
    };
}

/** @type {Maker} */
function labelWidget() {
    const output = make("output");
    return { parts: [output], show: (value) => (output.value = String(value)) };
}

/** @param {Field} field */
export function widgetFor({ choices, color, type, default: usual }) {
    if (choices) return menuWidget;
    if (color) return type.includes("[") ? paletteWidget : colorWidget;
    const words = { text: textWidget, line: lineWidget, time: timeWidget, label: labelWidget };
    return (
        { bool: switchWidget, ...words }[type] ??
        (Array.isArray(usual) ? vectorWidget : numberWidget)
    );
}
