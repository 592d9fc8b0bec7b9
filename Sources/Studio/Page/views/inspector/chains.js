// The lists of a clip or of the film: its effects, its sound effects and its masks.
import { mapValues } from "../../model/keyframes.js";
import { moved, read, spliced, write } from "../../model/paths.js";
import { edit } from "../../session/editing.js";
import { state, update } from "../../session/store.js";
import { find, iconButton, make } from "../../ui/dom.js";
import { effectTitle, inWords } from "../../ui/words.js";
import { fieldsFor, filesOf } from "../controls/fields.js";
import { action, card, controls, controlsOf, offering, pictureControls, section } from "./form.js";
import * as keys from "./keys.js";

/**
 * @param {string} name
 * @param {boolean} isSound A sound effect may have the name of a picture's.
 */
function effectInfo(name, isSound = false) {
    return state.effects.find((info) => info.name === name && (info.kind === "sound") === isSound);
}

/** @param {Path} path */
function listAt(path) {
    /** @type {() => any[]} */
    const items = () => read(state.layout.timeline, path) ?? [];
    const put = (/** @type {unknown[]} */ list) =>
        edit(write(state.layout.timeline, path, list.length ? list : undefined));
    return { items, put };
}

/**
 * The controls of an effect, a sound effect or a transition.
 * @param {Path} path
 * @param {string} name
 */
export function parameters(path, name) {
    const info = effectInfo(name, path.includes("audioEffects"));
    const takesKeys = info?.kind !== "sound" && info?.kind !== "transition";
    return (info?.parameters ?? [])
        .flatMap((parameter) => fieldsFor(parameter, state.media))
        .flatMap((field) => {
            const owner = [...path, "params"];
            if (field.choices && field.type === "sampler2D") {
                return pictureControls([...owner, field.name], field);
            }
            const isWheel = name === "lift-gamma-gain" && field.type === "vec3";
            const control = isWheel ? "wheel" : field.control;
            return controlsOf(owner, {
                ...field,
                control,
                isAnimated: takesKeys && field.isAnimated,
            });
        });
}

/**
 * A polygon with one more point, in the middle of its longest side, or without its last.
 * @param {Value} value
 * @param {boolean} adds
 */
function withCorner(value, adds) {
    const points = /** @type {number[][]} */ (value);
    if (!adds) return points.length > 3 ? points.slice(0, -1) : points;
    const sides = points.map((point, index) => [point, points[(index + 1) % points.length]]);
    const lengths = sides.map(([from, to]) => Math.hypot(to[0] - from[0], to[1] - from[1]));
    const index = lengths.indexOf(Math.max(...lengths));
    const between = [0, 1].map((axis) => (sides[index][0][axis] + sides[index][1][axis]) / 2);
    return points.length < 64 ? spliced(points, index + 1, 0, between) : points;
}

/**
 * @param {Path} owner A clip, or the output.
 * @param {Path} own From there to the mask.
 * @param {() => unknown} remove
 */
function maskCard(owner, own, remove) {
    const path = [...owner, ...own];
    /** @type {Mask} */
    const { shape, points, color, matte } = read(state.layout.timeline, path);
    const title = `${inWords(shape ?? (points ? "polygon" : color ? "colour" : "matte"))} mask`;
    const isHeld = () => String(state.handles) === String(own);
    const hold = iconButton("handles", `Show the handles of the ${title.toLowerCase()}`, () =>
        update({ handles: isHeld() ? undefined : own }),
    );
    controls.push({ refresh: () => hold.setAttribute("aria-pressed", String(isHeld())) });
    const corner = (/** @type {boolean} */ adds) =>
        iconButton(adds ? "plus" : "minus", adds ? "Add a point" : "Remove a point", () => {
            const [{ timeline }, at] = [state.layout, [...path, "points"]];
            edit(
                write(
                    timeline,
                    at,
                    mapValues(read(timeline, at), (old) => withCorner(old, adds)),
                ),
            );
        });
    const header = [
        make("label", {}, make("span", {}, title)),
        ...(points ? [corner(true), corner(false)] : []),
        Boolean(shape || points) && hold,
        iconButton("close", `Remove the ${title.toLowerCase()}`, remove),
    ];
    return card(
        title,
        header,
        ...(matte ? pictureControls([...path, "matte"], keys.matte) : []),
        ...controlsOf(path, ...(shape ? keys.maskShape : []), ...(color ? keys.maskColor : [])),
        ...controlsOf(path, points ? keys.maskPoints : false, ...keys.maskEdge),
    );
}

/**
 * The cards of some masks, and what offers to add one.
 * @param {Path} owner
 * @param {Path} own From there to the clip or the effect that has them.
 */
function masks(owner, own) {
    const { items, put } = listAt([...owner, ...own, "mask"]);
    const add = (/** @type {Mask} */ mask) => () => {
        put([...items(), mask]);
        update({ handles: [...own, "mask", items().length - 1] });
    };
    const click = offering("Add a mask", () => {
        const [source] = Object.keys(filesOf(state.media, "still", "video"));
        /** @type {[string, Mask][]} */
        const kinds = [
            ["Ellipse", { shape: "ellipse" }],
            ["Rectangle", { shape: "rectangle" }],
            [
                "Polygon",
                {
                    points: [
                        [0.5, 0.2],
                        [0.75, 0.75],
                        [0.25, 0.75],
                    ],
                },
            ],
            ["Colour", { color: "#00b333" }],
            ["Matte", { matte: source }],
        ];
        return kinds.slice(0, source ? 5 : 4).map(([name, mask]) => [name, add(mask)]);
    });
    const cards = items().map((_, index) =>
        maskCard(owner, [...own, "mask", index], () => put(spliced(items(), index, 1))),
    );
    return { cards, click };
}

/** @param {Path} owner */
export function maskSection(owner) {
    const { cards, click } = masks(owner, []);
    return section("Masks", ...cards, action("plus", "Add a mask", click, "mask"));
}

/**
 * @param {Path} owner
 * @param {"effects" | "audioEffects"} key
 */
function effectCards(owner, key) {
    const { items, put } = listAt([...owner, key]);
    return items().map((/** @type {Effect} */ { name, enabled = true }, index, { length }) => {
        const [title, isSound] = [effectTitle(name), key === "audioEffects"];
        const box = make("input", { type: "checkbox", role: "switch", checked: enabled });
        box.addEventListener("change", () => put(write(items(), [index, "enabled"], box.checked)));
        const move = (/** @type {string} */ way, /** @type {number} */ to) => {
            const button = iconButton(way, `Move ${title} ${way}`, () =>
                put(moved(items(), index, to)),
            );
            button.disabled = to < 0 || to >= length;
            return button;
        };
        const { cards, click } = masks(owner, [key, index]);
        const header = [
            make(
                "label",
                { title: effectInfo(name, isSound)?.summary },
                box,
                make("span", {}, title),
            ),
            !isSound && iconButton("mask", `Add a mask to ${title}`, click),
            move("up", index - 1),
            move("down", index + 1),
            iconButton("close", `Remove ${title}`, () => put(spliced(items(), index, 1))),
        ];
        const content = enabled ? [...parameters([...owner, key, index], name), ...cards] : [];
        return card(title, header, ...content);
    });
}

/** @param {Path} owner */
export function effectSection(owner) {
    const click = () => {
        update({ panel: "effects" });
        find("effect-search").focus();
    };
    const button = action("plus", "Add an effect", click, "effects");
    return section("Effects", ...effectCards(owner, "effects"), button);
}

/** @param {Path} owner */
export function soundEffects(owner) {
    const { items, put } = listAt([...owner, "audioEffects"]);
    const click = offering("Add a sound effect", () =>
        state.effects
            .filter(({ kind }) => kind === "sound")
            .map(({ name }) => [effectTitle(name), () => put([...items(), { name }])]),
    );
    return [
        ...effectCards(owner, "audioEffects"),
        action("plus", "Add a sound effect", click, "audioEffects"),
    ];
}
