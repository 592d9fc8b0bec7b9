// Takes keys, buttons and menus to their commands.
import { covers } from "../model/layout.js";
import { seek } from "../session/playback.js";
import { isSelected, select, selected, state, watch } from "../session/store.js";
import { find } from "../ui/dom.js";
import { below, openMenu } from "../ui/menu.js";
import { commands } from "./commands.js";
import { frameAt } from "./timeline/arrangement.js";
import { elementOf, spanOf } from "./timeline/timeline.js";

/** A bar stands between two groups. */
const menus = {
    Clip: `cut copy paste duplicate pasteEffects remove | split trimStart trimEnd freeze detach |
        raise lower group open`,
    Timeline: `paste selectAll leave | title caption marker adjustment color |
        markIn markOut unmark`,
};

/**
 * @param {keyof typeof menus} name
 * @param {{clientX: number, clientY: number}} point
 */
function showMenu(name, point) {
    const item = (/** @type {string} */ id) => {
        const { label, keys, run, when } = commands[id];
        return { label, key: keys[0], run, isPossible: !when || Boolean(when()) };
    };
    const groups = menus[name].split("|").map((group) => group.trim().split(/\s+/).map(item));
    openMenu(name, groups, point);
}

/** @param {MouseEvent} event */
function contextMenu(event) {
    event.preventDefault();
    const isPlayer = event.currentTarget === find("screen");
    const span = isPlayer ? selected() : spanOf(event.target);
    if (span && !isSelected(span)) select(span);
    const isPointed = !isPlayer && !document.body.classList.contains("tabbing");
    if (isPointed && !(span && covers(span, state.frame))) seek(Math.floor(frameAt(event)));
    showMenu(span ? "Clip" : "Timeline", event);
}

/** @param {KeyboardEvent} event */
function keyName({ key, ctrlKey, metaKey, shiftKey }) {
    const names = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
    const name = new Map(Object.entries(names)).get(key) ?? (key[1] ? key : key.toUpperCase());
    // Which signs need Shift differs from one keyboard to the next.
    const isShifted = shiftKey && /^[A-Z←→↑↓]$/.test(name);
    return `${ctrlKey || metaKey ? "Ctrl+" : ""}${isShifted ? "Shift+" : ""}${name}`;
}

/**
 * Whether what has the focus has its own use for a key, or may be taken to.
 * @param {Element} target
 * @param {string} key
 */
function isTaken(target, key) {
    const typed =
        "dialog, #shader, textarea, input:not([type=range], [type=checkbox], [type=color])";
    // A dialog that has just closed may keep the focus until the page is next drawn.
    if (target.closest("dialog:not([open])")) return false;
    if (target.closest(typed)) return true;
    if (key === "Ctrl+C" && getSelection()?.toString()) return true;
    // In a side panel, these would seem to be about a file or an effect, and not about a clip.
    if (/^(Delete|Backspace|Ctrl\+X)$/.test(key)) return Boolean(target.closest("aside, .notice"));
    // A control that was reached with Tab keeps its keys. After a click, Space still plays.
    const isTabbing = document.body.classList.contains("tabbing");
    if (key === "Space") return isTabbing && target.matches("button, input, select, summary");
    if (target.matches("select")) return isTabbing && !key.startsWith("Ctrl");
    return target.matches("[type=range]") && isTabbing && /^([←→↑↓]|Home|End|Page.*)$/.test(key);
}

/** @param {KeyboardEvent} event */
function press(event) {
    const [key, target] = [keyName(event), /** @type {Element} */ (event.target)];
    if (key === "Tab" || key === "ContextMenu") document.body.classList.add("tabbing");
    const span = key === "Enter" && spanOf(target);
    if (span) seek(span.start);
    const found = Object.values(commands).find(({ keys }) => keys.includes(key));
    if (!found || event.altKey || event.defaultPrevented || isTaken(target, key)) return;
    event.preventDefault();
    if (event.type === "keydown" && (!found.when || found.when())) found.run();
}

/** @param {HTMLButtonElement} button */
function bind(button) {
    const { label, keys, run, when, isOn } = commands[button.dataset.command ?? ""];
    button.title = keys.length ? `${label} (${keys[0]})` : label;
    if (!button.textContent?.trim()) button.setAttribute("aria-label", label);
    button.addEventListener("click", run);
    if (when) {
        watch(["layout", "project", "saving", "selection", "frame"], () => {
            button.toggleAttribute("disabled", !when());
        });
    }
    if (!isOn) return;
    const switches = /** @type {const} */ ([
        "isSnapping",
        "isComparing",
        "isMuted",
        "rendersAhead",
    ]);
    watch([...switches, "showsScopes", "showsGuides", "tool", "handles"], () => {
        button.setAttribute("aria-pressed", String(isOn()));
    });
}

export function startInput() {
    addEventListener("keydown", press);
    // Firefox presses a focused button when Space comes up.
    addEventListener("keyup", press);
    addEventListener("pointerdown", () => document.body.classList.remove("tabbing"), true);
    for (const button of document.querySelectorAll("button"))
        if (button.dataset.command) bind(button);
    for (const id of ["sheet", "screen"]) find(id).addEventListener("contextmenu", contextMenu);
    find("sheet").addEventListener("dblclick", ({ target }) => {
        if (spanOf(target)?.clip.timeline) commands.open.run();
    });
    find("clip-menu").addEventListener("click", () => showMenu("Clip", below(find("clip-menu"))));
    find("add-menu").addEventListener("click", () => showMenu("Timeline", below(find("add-menu"))));
    find("skip").addEventListener("click", (event) => {
        event.preventDefault();
        const span = selected() ?? state.layout.clips[0];
        ((span && elementOf(span)) ?? find("lanes")).focus();
    });
}
