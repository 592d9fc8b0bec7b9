// One table of commands drives the keyboard, the menus, the buttons with `data-command`, and the
// list of keys.
import { clipAt } from "../model/layout.js";
import * as actions from "../session/actions.js";
import * as cutting from "../session/cutting.js";
import { openFilm } from "../session/editing.js";
import * as navigation from "../session/navigation.js";
import { pause, play, seek } from "../session/playback.js";
import { canRedo, canUndo, stepHistory } from "../session/saving.js";
import { hasRange, select, selected, state, update } from "../session/store.js";
import { ask } from "../ui/dialogs.js";
import { find, make } from "../ui/dom.js";
import { openExport } from "./export.js";
import { toggleFullScreen } from "./player/player.js";
import { zoomBy, zoomToFit } from "./timeline/zoom.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys
 * @property {() => unknown} run
 * @property {() => unknown} [when] Whether it is possible now.
 * @property {() => boolean} [isOn]
 */

/** @type {(label: string, keys: string, run: () => unknown, when?: () => unknown) => Command} */
const command = (label, keys, run, when) => ({
    label,
    keys: keys ? keys.split(" ") : [],
    run,
    when,
});

/**
 * A command that gives a part of the state a value, or if it has that, another.
 * @template {import("../session/store.js").Topic} Topic
 * @param {string} label
 * @param {string} key
 * @param {Topic} topic
 * @param {(typeof state)[Topic]} on
 * @param {(typeof state)[Topic]} off
 * @returns {Command}
 */
function choice(label, key, topic, on, off) {
    const isOn = () => state[topic] === on;
    return { ...command(label, key, () => update({ [topic]: isOn() ? off : on })), isOn };
}

/**
 * @param {string} label
 * @param {string} key
 * @param {import("../session/store.js").Topic} topic
 */
const toggle = (label, key, topic) => choice(label, key, topic, true, false);

/**
 * Each press in the same direction doubles the speed.
 * @param {1 | -1} direction
 */
function shuttle(direction) {
    play(direction * Math.min(Math.max(state.rate * direction * 2, 1), 8));
}

/** @param {() => unknown} add */
const thenType = (add) => () => {
    add();
    find("inspector").querySelector("textarea")?.select();
};

/** @param {Edge} edge */
const mark = (edge) => () => update({ range: navigation.marked(state.range, edge, state.frame) });

function selectAll() {
    const { clips, layers } = state.layout;
    const shown = clipAt(state.layout, state.frame);
    select(...layers, ...clips.filter((span) => span !== shown), shown);
}

const hasFilm = () => state.layout.frames > 0;
const hasLayer = () => selected()?.list === "layers";
const isNested = () => selected()?.clip.timeline;
const canSplit = () => cutting.splittable().length;

/** @type {Record<string, Record<string, Command>>} */
const groups = {
    Play: {
        play: command("Play or pause", "Space", () => (state.rate ? pause() : play(1)), hasFilm),
        rewind: command("Play backward, then faster", "J", () => shuttle(-1), hasFilm),
        pause: command("Pause", "K", pause),
        forward: command("Play, then faster", "L", () => shuttle(1), hasFilm),
        back: command("Previous frame", "←", () => navigation.step(-1), hasFilm),
        next: command("Next frame", "→", () => navigation.step(1), hasFilm),
        backSecond: command("Back a second", "Shift+←", () => navigation.stepSeconds(-1)),
        nextSecond: command("Forward a second", "Shift+→", () => navigation.stepSeconds(1)),
        backCut: command("Previous cut", "↑", () => navigation.goToCut(-1), hasFilm),
        nextCut: command("Next cut", "↓", () => navigation.goToCut(1), hasFilm),
        backMarker: command("Previous marker", "Shift+↑", () => navigation.goToMarker(-1)),
        nextMarker: command("Next marker", "Shift+↓", () => navigation.goToMarker(1)),
        start: command("Go to the start", "Home", () => seek(0)),
        end: command("Go to the end", "End", () => seek(state.layout.frames)),
        goTo: command("Type a time", "G", () => find("timecode").focus(), hasFilm),
    },
    Cut: {
        split: command("Split at the playhead", "S", cutting.split, canSplit),
        remove: command("Delete", "Delete Backspace", cutting.remove, selected),
        trimStart: command(
            "Start the clip here",
            "[",
            () => cutting.trimToPlayhead("start"),
            canSplit,
        ),
        trimEnd: command("End the clip here", "]", () => cutting.trimToPlayhead("end"), canSplit),
        earlier: command("Move earlier", ",", () => cutting.nudge(-1), hasFilm),
        later: command("Move later", ".", () => cutting.nudge(1), hasFilm),
        raise: command("Bring forward", "PageUp", () => cutting.raise(1), hasLayer),
        lower: command("Send backward", "PageDown", () => cutting.raise(-1), hasLayer),
        detach: command("Detach the sound", "D", cutting.detach, cutting.detachable),
        freeze: command("Freeze this frame", "Shift+F", cutting.freezeFrame, cutting.freezable),
        roll: choice("Roll cuts", "R", "tool", "roll", "select"),
        slip: choice("Slip clips", "Y", "tool", "slip", "select"),
        markIn: command("Mark in", "I", mark("start"), hasFilm),
        markOut: command("Mark out", "O", mark("end"), hasFilm),
        unmark: command("Clear in and out", "X", () => update({ range: [] }), hasRange),
    },
    Edit: {
        undo: command("Undo", "Ctrl+Z", () => stepHistory("undo"), canUndo),
        redo: command("Redo", "Ctrl+Shift+Z Ctrl+Y", () => stepHistory("redo"), canRedo),
        selectAll: command("Select all", "Ctrl+A", selectAll, hasFilm),
        cut: command("Cut", "Ctrl+X", cutting.cut, selected),
        copy: command("Copy", "Ctrl+C", cutting.copy, selected),
        paste: command("Paste", "Ctrl+V", cutting.paste, cutting.canPaste),
        pasteEffects: command(
            "Paste effects",
            "Ctrl+Shift+V",
            cutting.pasteEffects,
            () => selected() && cutting.canPaste(),
        ),
        duplicate: command("Duplicate", "Ctrl+D", cutting.duplicate, selected),
        group: command("Group into a film", "Ctrl+G", cutting.group, selected),
        open: command(
            "Open the nested film",
            "Ctrl+↓",
            () => openFilm([...state.nest, ...state.selection.slice(-1)]),
            isNested,
        ),
        leave: command(
            "Leave the nested film",
            "Ctrl+↑",
            () => openFilm(state.nest.slice(0, -1)),
            () => state.nest.length,
        ),
        title: command("Add a title", "T", thenType(actions.addTitle), hasFilm),
        caption: command("Add a caption", "C", thenType(actions.addCaption), hasFilm),
        marker: command("Add or remove a marker", "M", navigation.toggleMarker, hasFilm),
        adjustment: command(
            "Add an adjustment layer",
            "",
            () => actions.addLayer({ adjustment: true, duration: 5 }),
            hasFilm,
        ),
        color: command("Add a colour", "", () =>
            actions.addClip({ color: "black" }, actions.partAtPlayhead()),
        ),
    },
    View: {
        import: command("Import media", "Ctrl+I", () => find("files").click()),
        export: command("Export the film", "E", openExport, () => state.root.clips.length),
        zoomIn: command("Zoom in", "+ =", () => zoomBy(1.5)),
        zoomOut: command("Zoom out", "-", () => zoomBy(1 / 1.5)),
        fit: command("Fit the film", "0", zoomToFit),
        snap: toggle("Snapping", "N", "isSnapping"),
        crop: {
            ...choice("Crop", "Shift+C", "handles", "crop", undefined),
            when: actions.selectedPicture,
        },
        guides: toggle("Guides", "Shift+G", "showsGuides"),
        compare: toggle("Before and after", "B", "isComparing"),
        scopes: toggle("Scopes", "H", "showsScopes"),
        mute: toggle("Mute", "Shift+M", "isMuted"),
        fullScreen: command("Full screen", "F", toggleFullScreen, () => document.fullscreenEnabled),
        ahead: toggle("Render ahead", "", "rendersAhead"),
        keys: command("Keyboard shortcuts", "?", listKeys),
    },
};

/** @type {Record<string, Command>} */
export const commands = Object.assign({}, ...Object.values(groups));

function listKeys() {
    const columns = Object.entries(groups).map(([title, group]) => {
        const rows = Object.values(group)
            .filter(({ keys }) => keys.length)
            .map(({ label, keys }) => make("li", {}, label, make("kbd", {}, keys[0])));
        return make("section", {}, make("h3", {}, title), make("ul", {}, ...rows));
    });
    return ask("Keyboard shortcuts", make("div", { class: "keys" }, ...columns), ["Close"]);
}
