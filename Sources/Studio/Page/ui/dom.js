// Elements are built from nodes and never from markup, so that whatever users type stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * A new element. A function is a listener, and a false or missing attribute is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") element.addEventListener(name, (event) => value(event));
        else if (value === true) element.setAttribute(name, "");
        else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
    }
    fill(element, ...children);
    return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}`);
    return /** @type {Kind} */ (element);
}

/**
 * A new element of SVG.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element[]} children
 */
export function draw(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    element.append(...children);
    return element;
}

/** @param {string} name */
export function icon(name) {
    // Firefox would give a symbol the styles of the page's own element with that id.
    const use = draw("use", { href: `icons.svg#icon-${name}` });
    return draw("svg", { class: "icon", "aria-hidden": "true" }, use);
}

/** Puts an icon in each element that asks for one with `data-icon`. */
export function addIcons() {
    for (const element of document.querySelectorAll("[data-icon]")) {
        element.prepend(icon(element.getAttribute("data-icon") ?? ""));
    }
}

/**
 * @param {string} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} click
 */
export function iconButton(name, label, click) {
    return make("button", { class: "tool", title: label, "aria-label": label, click }, icon(name));
}

/** @param {HTMLCanvasElement} canvas */
export function pen(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} bitmap
 */
export function paint(canvas, bitmap) {
    if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
    if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
    pen(canvas).drawImage(bitmap, 0, 0);
}

/**
 * Where a pointer is, as fractions of an element's sides.
 * @param {Element} element
 * @param {MouseEvent} event
 */
export function pointIn(element, { clientX, clientY }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
}

/**
 * Puts an element at fractions of its parent's sides.
 * @param {HTMLElement} element
 * @param {number[]} point
 */
export function putAt({ style }, [x, y]) {
    [style.left, style.top] = [`${100 * x}%`, `${100 * y}%`];
}

/**
 * Follows a pressed pointer until it is let go. Escape calls the drag off.
 * @param {(event: PointerEvent) => void} move
 * @param {(isKept: boolean) => void} [end]
 */
export function drag(move, end) {
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    const finish = (/** @type {boolean} */ isKept) => {
        listeners.abort();
        end?.(isKept);
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", () => finish(true), options);
    addEventListener("pointercancel", () => finish(false), options);
    addEventListener(
        "keydown",
        (event) => {
            // A shortcut would edit the timeline under the drag.
            event.stopPropagation();
            if (event.key === "Escape") finish(false);
        },
        options,
    );
}

/**
 * While a box has the focus, Space and the other shortcuts do nothing. Enter and Escape leave it.
 * @param {HTMLInputElement} input
 * @param {() => void} restore
 */
export function leaveByKeys(input, restore) {
    input.addEventListener("keydown", ({ key }) => {
        if (key === "Escape") restore();
        if (key === "Enter" || key === "Escape") input.blur();
    });
}

/**
 * A function that runs `work` once before the next paint, however often it is called.
 * @param {() => void} work
 */
export function oncePerPaint(work) {
    let isDue = false;
    return () => {
        if (isDue) return;
        isDue = true;
        requestAnimationFrame(() => {
            isDue = false;
            work();
        });
    };
}

/**
 * A function that runs `work` when it has not been called for a while.
 * @param {number} milliseconds
 * @param {() => unknown} work
 */
export function whenQuiet(milliseconds, work) {
    let timer = 0;
    return () => {
        clearTimeout(timer);
        timer = setTimeout(work, milliseconds);
    };
}

/**
 * Has the browser ask before the tab closes, while `isBusy` holds.
 * @param {() => boolean} isBusy
 */
export function guardLeaving(isBusy) {
    addEventListener("beforeunload", (event) => {
        if (isBusy()) event.preventDefault();
    });
}
