import { clamp } from "../model/time.js";
import { make } from "./dom.js";

/** @typedef {{label: string, key?: string, isPossible: boolean, run: () => unknown}} Item */

/**
 * Opens a menu at a point of the window. As a modal dialog it keeps the keys, closes on Escape,
 * and gives the focus back.
 * @param {string} label
 * @param {Item[][]} groups
 * @param {{clientX: number, clientY: number}} point
 */
export function openMenu(label, groups, { clientX, clientY }) {
    const button = (/** @type {Item} */ item) => {
        const click = () => {
            dialog.close();
            return item.run();
        };
        const key = item.key && make("kbd", { "aria-hidden": "true" }, item.key);
        const attributes = { role: "menuitem", disabled: !item.isPossible, click };
        return make("button", attributes, item.label, key);
    };
    const lists = groups.map((items) => make("div", { role: "group" }, ...items.map(button)));
    const menu = make("div", { role: "menu", "aria-label": label }, ...lists);
    /** @type {HTMLDialogElement} */
    const dialog = make("dialog", { class: "menu", close: () => dialog.remove() }, menu);
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
    dialog.addEventListener("contextmenu", (event) => event.preventDefault());
    dialog.addEventListener("keydown", (event) => {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!step) return;
        event.preventDefault();
        const items = [...menu.querySelectorAll("button")].filter(({ disabled }) => !disabled);
        const index = items.findIndex((item) => item === document.activeElement);
        items.at((index + step) % items.length)?.focus();
    });
    document.body.appendChild(dialog).showModal();
    dialog.style.left = `${clamp(clientX, 4, innerWidth - dialog.offsetWidth - 4)}px`;
    dialog.style.top = `${clamp(clientY, 4, innerHeight - dialog.offsetHeight - 4)}px`;
}

/**
 * Where a menu opens under an element.
 * @param {Element} element
 */
export function below(element) {
    const { left, bottom } = element.getBoundingClientRect();
    return { clientX: left, clientY: bottom };
}
