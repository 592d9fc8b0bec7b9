// One table of commands drives the keyboard, the buttons with `data-command`, and the list of keys.
import * as actions from "../session/actions.js";
import { enqueue } from "../session/editing.js";
import { pause, play, seek } from "../session/playback.js";
import { selected, state, update, watch } from "../session/store.js";
import { ask } from "../ui/dialogs.js";
import { find, make } from "../ui/dom.js";
import { openExport } from "./export.js";
import { zoomBy, zoomToFit } from "./timeline.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys
 * @property {() => unknown} run
 * @property {() => unknown} [when] Whether it is possible now.
 * @property {() => boolean} [isOn]
 */

/** @type {(label: string, keys: string, run: () => unknown, when?: () => unknown) => Command} */
const command = (label, keys, run, when) => ({ label, keys: keys.split(" "), run, when });

/**
 * @param {string} label
 * @param {string} key
 * @param {"isSnapping" | "isComparing" | "isMuted" | "showsScopes"} topic
 * @returns {Command}
 */
function toggle(label, key, topic) {
    const isOn = () => state[topic];
    return { label, keys: [key], run: () => update({ [topic]: !isOn() }), isOn };
}

/**
 * Each press in the same direction doubles the speed.
 * @param {1 | -1} direction
 */
function shuttle(direction) {
    play(direction * Math.min(Math.max(state.rate * direction * 2, 1), 8));
}

function addTitle() {
    actions.addTitle();
    find("inspector").querySelector("textarea")?.select();
}

const hasFilm = () => state.layout.frames > 0;
const canUndo = () => state.project.canUndo || state.saving !== "saved";
const canRedo = () => state.project.canRedo;

/** @type {Record<string, Record<string, Command>>} */
const groups = {
    Play: {
        play: command("Play or pause", "Space", () => (state.rate ? pause() : play(1)), hasFilm),
        rewind: command("Play backward, then faster", "J", () => shuttle(-1), hasFilm),
        pause: command("Pause", "K", pause),
        forward: command("Play, then faster", "L", () => shuttle(1), hasFilm),
        back: command("Previous frame", "←", () => actions.step(-1), hasFilm),
        next: command("Next frame", "→", () => actions.step(1), hasFilm),
        backSecond: command("Back a second", "Shift+←", () => actions.stepSeconds(-1)),
        nextSecond: command("On a second", "Shift+→", () => actions.stepSeconds(1)),
        backCut: command("Previous cut", "↑", () => actions.goToCut(-1), hasFilm),
        nextCut: command("Next cut", "↓", () => actions.goToCut(1), hasFilm),
        start: command("Go to the start", "Home", () => seek(0)),
        end: command("Go to the end", "End", () => seek(state.layout.frames)),
    },
    Edit: {
        undo: command("Undo", "Ctrl+Z", () => enqueue("undo"), canUndo),
        redo: command("Redo", "Ctrl+Shift+Z Ctrl+Y", () => enqueue("redo"), canRedo),
        split: command("Split at the playhead", "S", actions.split, actions.splittable),
        remove: command("Delete the clip", "Delete Backspace", actions.remove, selected),
        trimStart: command("Start the clip here", "[", () => actions.trimToPlayhead("start")),
        trimEnd: command("End the clip here", "]", () => actions.trimToPlayhead("end")),
        earlier: command("Move the clip earlier", ",", () => actions.nudge(-1)),
        later: command("Move the clip later", ".", () => actions.nudge(1)),
        title: command("Add a title", "T", addTitle, hasFilm),
        import: command("Import media", "I", () => find("files").click()),
        export: command("Export the film", "E", openExport, hasFilm),
    },
    View: {
        zoomIn: command("Zoom in", "+ =", () => zoomBy(1.5)),
        zoomOut: command("Zoom out", "-", () => zoomBy(1 / 1.5)),
        fit: command("Fit the film", "0", zoomToFit),
        snap: toggle("Snapping", "N", "isSnapping"),
        compare: toggle("Before and after", "B", "isComparing"),
        scopes: toggle("Histogram and waveform", "H", "showsScopes"),
        mute: toggle("Mute", "M", "isMuted"),
        keys: command("Keyboard shortcuts", "?", listKeys),
    },
};

/** @type {Record<string, Command>} */
const commands = Object.assign({}, ...Object.values(groups));

function listKeys() {
    const columns = Object.entries(groups).map(([title, group]) => {
        const rows = Object.values(group).map(({ label, keys }) =>
            make("li", {}, label, make("kbd", {}, keys[0])),
        );
        return make("section", {}, make("h3", {}, title), make("ul", {}, ...rows));
    });
    return ask("Keyboard shortcuts", make("div", { class: "keys" }, ...columns), ["Close"]);
}

/** @param {KeyboardEvent} event */
function keyName({ key, ctrlKey, metaKey, shiftKey }) {
    const names = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
    const name = new Map(Object.entries(names)).get(key) ?? (key[1] ? key : key.toUpperCase());
    // Which signs need Shift differs from one keyboard to the next.
    const isShifted = shiftKey && /^[A-Z←→]$/.test(name);
    return `${ctrlKey || metaKey ? "Ctrl+" : ""}${isShifted ? "Shift+" : ""}${name}`;
}

/**
 * Whether the control with the focus has its own use for a key.
 * @param {Element} target
 * @param {string} key
 */
function isTaken(target, key) {
    const typed = "dialog, textarea, input:not([type=range], [type=checkbox], [type=color])";
    if (target.closest(typed)) return true;
    // A control that was reached with Tab keeps its keys. After a click, Space still plays.
    const isTabbing = document.body.classList.contains("tabbing");
    if (key === "Space") return isTabbing && target.matches("button, input, select, summary");
    if (target.matches("select")) return isTabbing && !key.startsWith("Ctrl");
    return target.matches("[type=range]") && isTabbing && /^([←→↑↓]|Home|End)$/.test(key);
}

/** @param {KeyboardEvent} event */
function press(event) {
    const key = keyName(event);
    if (event.key === "Tab") document.body.classList.add("tabbing");
    const found = Object.values(commands).find(({ keys }) => keys.includes(key));
    if (!found || event.altKey || isTaken(/** @type {Element} */ (event.target), key)) return;
    event.preventDefault();
    if (event.type === "keydown" && (!found.when || found.when())) found.run();
}

export function startCommands() {
    addEventListener("keydown", press);
    // Firefox presses a focused button when Space comes up.
    addEventListener("keyup", press);
    addEventListener("pointerdown", () => document.body.classList.remove("tabbing"));
    for (const button of document.querySelectorAll("button")) {
        if (!button.dataset.command) continue;
        const { label, keys, run, when, isOn } = commands[button.dataset.command];
        button.title = `${label} (${keys[0]})`;
        if (!button.textContent) button.setAttribute("aria-label", label);
        button.addEventListener("click", run);
        if (when) {
            watch(["layout", "project", "saving", "selection", "frame"], () => {
                button.toggleAttribute("disabled", !when());
            });
        }
        if (isOn) {
            watch(["isSnapping", "isComparing", "isMuted", "showsScopes"], () => {
                button.setAttribute("aria-pressed", String(isOn()));
            });
        }
    }
}
