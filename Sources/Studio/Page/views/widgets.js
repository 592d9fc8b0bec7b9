// The inputs for each type of parameter.
import { channelsOf, hexOf } from "../model/color.js";
import { write } from "../model/paths.js";
import { sliderScale } from "../model/slider.js";
import { clamp, seconds } from "../model/time.js";
import { make, whenQuiet } from "../ui/dom.js";
import { inWords } from "../ui/words.js";

/** @typedef {(value: Value, isFinal: boolean) => void} Change */
/** @typedef {{parts: HTMLElement[], show: (value: Value) => void}} Widget */
/** @typedef {(parameter: Parameter, label: string, change: Change) => Widget} Maker */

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
    // While it has the focus, Space and the other shortcuts do nothing.
    field.addEventListener("keydown", ({ key }) => {
        if (key === "Escape") field.valueAsNumber = tidy(shown);
        if (key === "Enter" || key === "Escape") field.blur();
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

/** @type {Maker} */
function vectorWidget(parameter, label, change) {
    const usual = /** @type {number[]} */ (parameter.default);
    let shown = usual;
    const letters = usual.length === 3 ? "RGB" : "XYZW";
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
        make("div", { class: "widget", "data-letter": letters[index] }, ...parts),
    );
    return { parts: rows, show };
}

/** @type {Maker} */
function colorWidget(_, label, change) {
    const well = make("input", { type: "color", "aria-label": label });
    let alpha = "";
    report(well, () => well.value + alpha, change);
    const show = (/** @type {Value} */ value) => {
        const hex = hexOf(channelsOf(value));
        [well.value, alpha] = [hex.slice(0, 7), hex.slice(7)];
    };
    return { parts: [well], show };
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
function textWidget(_, label, change) {
    const area = make("textarea", { rows: 2, "aria-label": label });
    report(area, () => area.value, change);
    // A pause in typing saves it, since the box may never lose the focus.
    const settle = whenQuiet(800, () => area.dispatchEvent(new Event("change")));
    area.addEventListener("input", settle);
    area.addEventListener("keydown", ({ key }) => key === "Escape" && area.blur());
    return { parts: [area], show: (value) => area.value !== value && (area.value = String(value)) };
}

/** @param {Parameter} parameter */
export function widgetFor({ choices, color, type, default: usual }) {
    if (choices) return menuWidget;
    if (color) return colorWidget;
    if (type === "bool") return switchWidget;
    if (typeof usual === "string") return textWidget;
    return Array.isArray(usual) ? vectorWidget : numberWidget;
}
