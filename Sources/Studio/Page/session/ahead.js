// Has the server render the next export while the user thinks, and asks how far it is. The answer
// also tells of edits that were made elsewhere.
import { notify } from "../ui/dialogs.js";
import { Refusal, call } from "./api.js";
import { recall, remember } from "./memory.js";
import { catchUp } from "./saving.js";
import { projectPath, state, update, watch } from "./store.js";

const path = `${projectPath}/ahead`;
/** What the server was last asked for, and what would have been a moment ago. */
let [ordered, wanted] = ["", ""];
/** It goes up whenever an effect's file may have changed. */
let effectsRead = 0;

/** The preset that was last exported, or else the one that is nearest the film's size. */
function preset() {
    const side = Math.min(state.film.width, state.film.height);
    return state.exporting.preset ?? (side > 1440 ? "4k" : side > 720 ? "1080p" : "720p");
}

/** The query that says how the user wants films exported. */
export function exportQuery() {
    const { quality, loudness } = state.exporting;
    return { quality, ...(loudness && { loudness }) };
}

/** Nothing is ordered until it has stayed the same from one call to the next. */
function order() {
    const { project, saving, isSketching, fault, root, rendersAhead } = state;
    const query = { preset: preset(), ...exportQuery() };
    const before = wanted;
    wanted = JSON.stringify([project.revision, query, effectsRead]);
    const isQuiet = wanted === before && saving === "saved" && !isSketching;
    if (!rendersAhead || !isQuiet || wanted === ordered || fault || !root.clips.length) return;
    ordered = wanted;
    return call("PUT", path, { ...query, frame: state.nest.length ? 0 : state.frame });
}

async function poll() {
    if (document.hidden || !state.isOnline) return;
    /** @type {Ahead} */
    const ahead = await (order() ?? call("GET", path));
    if (JSON.stringify(ahead) !== JSON.stringify(state.ahead)) update({ ahead });
    await catchUp(ahead.revision);
}

async function keepPolling() {
    try {
        await poll();
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // The player says why a film cannot be rendered, and the title bar that the server is lost.
        if (error.code === "unknown-project") return notify(error.message, { isError: true });
    }
    setTimeout(keepPolling, 700);
}

export function startRenderingAhead() {
    const name = `exporting ${state.project.id}`;
    update({
        rendersAhead: recall("rendersAhead") ?? true,
        exporting: recall(name) ?? state.exporting,
    });
    watch(["exporting"], () => remember(name, state.exporting));
    watch(["effects"], () => effectsRead++);
    watch(["isOnline"], () => (ordered = ""));
    watch(["rendersAhead"], () => {
        remember("rendersAhead", state.rendersAhead);
        if (!state.rendersAhead && state.ahead) call("DELETE", path);
        ordered = "";
    });
    // Another project's tab may have taken the server's turn, or this project's have edited it.
    addEventListener("focus", () => {
        if (state.ahead?.state === "none") ordered = "";
        poll();
    });
    keepPolling();
}
