// The pieces that the inspector is built of: sections, cards, and controls bound to the timeline.
import { idMaker } from "../../model/attachments.js";
import { changed } from "../../model/edits.js";
import { hasPicture, isCue, nameOf } from "../../model/layout.js";
import { read, write } from "../../model/paths.js";
import { amend } from "../../session/editing.js";
import { selected, state } from "../../session/store.js";
import { icon, make } from "../../ui/dom.js";
import { below, openMenu } from "../../ui/menu.js";
import { control } from "../controls/control.js";
import { filesOf, menu, time } from "../controls/fields.js";

/** @typedef {import("../controls/fields.js").Field} Field */
/** @typedef {import("../../ui/dom.js").Child} Child */

/** @type {{refresh: () => void}[]} Those that are in the inspector now. */
export const controls = [];
/** Sections that few clips need start closed. */
const closed = new Set(["Source", "More text"]);

/**
 * A control for anything. `set` is given the film as it was before the gesture began.
 * @param {Field} field
 * @param {() => any} get
 * @param {(layout: Layout, value: any) => Timeline} set
 */
export function bound(field, get, set) {
    const made = control(field, {
        get,
        set: (value, isFinal) => amend((layout) => set(layout, value), isFinal),
        origin: field.isAnimated ? () => selected()?.start ?? 0 : undefined,
    });
    controls.push(made);
    return made.element;
}

/**
 * Controls for keys of the object at a path.
 * @param {Path} owner
 * @param {(Field | false | undefined)[]} fields
 */
export function controlsOf(owner, ...fields) {
    const pathOf = (/** @type {string} */ name) => [...owner, ...name.split(".")];
    return fields.flatMap((field) => {
        if (!field) return [];
        const set = (/** @type {Layout} */ { timeline }, /** @type {unknown} */ value) =>
            (field.excludes ?? [])
                .filter((name) => read(timeline, pathOf(name)) !== undefined)
                .reduce(
                    (edited, name) => write(edited, pathOf(name), undefined),
                    write(timeline, pathOf(field.name), value),
                );
        return bound(field, () => read(state.layout.timeline, pathOf(field.name)), set);
    });
}

/**
 * Controls for a picture that a mask or an effect reads: a file, from some time on, or a layer.
 * @param {Path} path
 * @param {Field} field
 */
export function pictureControls(path, field) {
    const [{ layers }, own] = [state.layout, selected()];
    const others = layers.filter(
        (span) => span !== own && hasPicture(span) && !isCue(span) && !span.clip.adjustment,
    );
    const labels = {
        ...field.labels,
        ...filesOf(state.media, "still", "video"),
        ...Object.fromEntries(others.map((span) => [`@${span.index}`, `Layer: ${nameOf(span)}`])),
    };
    const value = () => read(state.layout.timeline, path);
    const source = () => value()?.source ?? value();
    const choice = () => {
        const layer = state.layout.layers.find(({ clip }) => clip.id && `@${clip.id}` === value());
        return layer ? `@${layer.index}` : source();
    };
    const choose = (/** @type {Layout} */ layout, /** @type {string | undefined} */ chosen) => {
        const layer = chosen?.startsWith("@") && layout.layers[Number(chosen.slice(1))];
        if (!layer) return write(layout.timeline, path, chosen);
        const id = layer.clip.id ?? idMaker(layout.timeline)();
        return write(changed(layout, layer, { id }), path, `@${id}`);
    };
    const { choices } = menu("", "", labels);
    const start = () =>
        bound(
            time("in", "From"),
            () => value()?.in,
            ({ timeline }, at) => write(timeline, path, { source: source(), in: Math.max(at, 0) }),
        );
    const isVideo = state.layout.media.get(source())?.kind === "video";
    return [bound({ ...field, choices, labels }, choice, choose), isVideo && start()];
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function section(title, ...content) {
    const heading = make("summary", {}, icon("right"), title);
    const element = make("details", { open: !closed.has(title) }, heading, ...content);
    element.addEventListener("toggle", () =>
        element.open ? closed.delete(title) : closed.add(title),
    );
    return element;
}

/**
 * One item of a list, such as an effect or a mask.
 * @param {string} title
 * @param {Child[]} header
 * @param {Child[]} content
 */
export function card(title, header, ...content) {
    const attributes = { class: "effect", "aria-label": title };
    return make("section", attributes, make("header", {}, ...header), ...content);
}

/**
 * A button as wide as its section.
 * @param {string} name That of its icon.
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} click
 * @param {string} [key] The timeline's key that it edits.
 */
export function action(name, label, click, key) {
    return make("button", { class: "add", "data-key": key, click }, icon(name), label);
}

/**
 * What opens a menu under the button that is clicked.
 * @param {string} label
 * @param {() => [string, () => unknown][]} choices
 */
export function offering(label, choices) {
    return (/** @type {MouseEvent} */ { currentTarget }) => {
        const items = choices().map(([name, run]) => ({ label: name, isPossible: true, run }));
        openMenu(label, [items], below(/** @type {Element} */ (currentTarget)));
    };
}
