// Edits show at once and are saved in order, each as one undo step.
import { fitted, normalized, pinned } from "../model/edits.js";
import { clipAt, lay } from "../model/layout.js";
import { clamp, seconds } from "../model/time.js";
import { ask, notify } from "../ui/dialogs.js";
import { guardLeaving } from "../ui/dom.js";
import { Refusal, call } from "./api.js";
import { projectPath, state, update, watch } from "./store.js";

/** The timeline after the last finished edit. */
let settled = state.layout.timeline;
/** @type {(Timeline | "undo" | "redo")[]} */
const unsaved = [];

/**
 * Shows a timeline without saving it, as during a drag.
 * @param {Timeline} timeline
 * @param {Place | undefined} place What to select in it.
 */
export function sketch(timeline, place = state.selection) {
    const media = new Map(state.media.map((medium) => [medium.source, medium]));
    const layout = lay(timeline, { fps: seconds(state.film.fps), media });
    const frame = clamp(state.frame, 0, layout.frames - 1);
    const isGone = place && !layout[place.list][place.index];
    update({ layout, frame, selection: isGone ? clipAt(layout, frame) : place });
}

/**
 * Makes an edit. By default it is that which has been sketched.
 * @param {Timeline} timeline
 * @param {Place | undefined} place What to select in it.
 */
export function edit(timeline = state.layout.timeline, place = state.selection) {
    if (JSON.stringify(timeline) === JSON.stringify(settled)) return revert();
    const { media } = state.layout;
    const hasShape = state.built?.clips.some(
        (clip) => clip.timeline || media.get(clip.source)?.kind === "video",
    );
    settled = fitted(hasShape ? pinned(timeline, state.film) : timeline, state.layout);
    sketch(settled, place);
    enqueue(settled);
}

/** Drops what has only been sketched. */
export function revert() {
    sketch(settled);
}

/** @param {Timeline | "undo" | "redo"} step */
export function enqueue(step) {
    if (state.saving === "failed") {
        // Each timeline is whole, so the next takes the place of one that could not be saved.
        if (typeof step === "string") return step === "undo" && reload(false).then(save);
        unsaved.length = 0;
    }
    unsaved.push(step);
    return save();
}

/** Saves what is waiting, or tries that again. */
export async function save() {
    if (state.saving === "saving") return;
    update({ saving: "saving" });
    while (unsaved.length) {
        try {
            await send(unsaved[0]);
            unsaved.shift();
        } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            if (error.code !== "stale-edit") {
                notify(error.message, { isError: true, label: "Try again", action: save });
                unsaved.splice(0, unsaved.length, settled);
                return update({ saving: "failed" });
            }
            await reconcile().catch(() => {});
        }
    }
    update({ saving: "saved" });
}

/** @param {Timeline | "undo" | "redo"} step */
async function send(step) {
    const query = { revision: state.project.revision };
    if (typeof step !== "string") {
        return update({ project: await call("PUT", `${projectPath}/timeline`, query, step) });
    }
    const { timeline, media, ...project } = await call("POST", `${projectPath}/${step}`, query);
    update({ project, media });
    // An edit that was made meanwhile is about to replace this timeline.
    if (unsaved.every((waiting) => typeof waiting === "string")) adopt(timeline);
}

/** Lets the user choose between this tab's timeline and the one that was saved elsewhere. */
async function reconcile() {
    const [mine, theirs] = ["Keep this version", "Load the other"];
    let answer = "";
    while (!answer) {
        answer = await ask(
            "This project has changed elsewhere",
            "Another tab or a command has edited it, so your last change here is not saved. " +
                "If you keep this version, Undo brings back the other.",
            [theirs, mine],
        );
    }
    await reload(answer === mine);
}

/**
 * Reads the project again.
 * @param {boolean} keepsOwn Whether this tab's timeline is then to be saved over the one there.
 */
async function reload(keepsOwn) {
    const { timeline, media, ...project } = await call("GET", projectPath);
    update({ project, media });
    unsaved.splice(0, unsaved.length, ...(keepsOwn ? [settled] : []));
    if (!keepsOwn) adopt(timeline);
}

/** @param {Timeline} timeline */
function adopt(timeline) {
    settled = normalized(timeline);
    sketch(settled);
}

/** Reads the project, and keeps its layout in step with what that depends on. */
export async function openProject() {
    await reload(false);
    update({
        selection: state.layout.clips[0],
        film: { ...state.film, fps: settled.output.fps ?? 30 },
    });
    watch(["media", "film"], () => sketch(state.layout.timeline));
    guardLeaving(() => unsaved.length > 0);
}
