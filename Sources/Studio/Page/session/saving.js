// Edits are saved in order, each as one undo step. Until the server has them the browser keeps
// them, through a lost connection and a reload.
import { normalized } from "../model/format.js";
import { ask, notify } from "../ui/dialogs.js";
import { guardLeaving } from "../ui/dom.js";
import { Refusal, call } from "./api.js";
import { connection } from "./connection.js";
import { recall, remember } from "./memory.js";
import { projectPath, state, update } from "./store.js";

/** @typedef {"undo" | "redo"} HistoryStep */

const journal = `unsaved ${state.project.id}`;
/** The timeline of the project's revision. */
let saved = state.root;
/** @type {(Timeline | HistoryStep)[]} */
const unsaved = [];
/** @type {Timeline[]} Edits that were taken back before they were saved. */
const undone = [];
let isSending = false;

const unsavedTimelines = () => unsaved.flatMap((step) => (typeof step === "string" ? [] : [step]));
const latest = () => unsavedTimelines().pop() ?? saved;

function keepJournal() {
    const [timeline, { revision }] = [unsavedTimelines().pop(), state.project];
    remember(journal, timeline && { revision, timeline });
}

/** @param {Timeline} timeline */
export function enqueue(timeline) {
    // Each timeline is whole, so the next takes the place of one that was refused.
    if (state.saving === "failed") unsaved.length = 0;
    undone.length = 0;
    unsaved.push(timeline);
    keepJournal();
    return save();
}

export const canUndo = () => state.project.canUndo || state.saving !== "saved";
export const canRedo = () => state.project.canRedo || undone.length > 0;

/** @param {HistoryStep} way */
export function stepHistory(way) {
    const [from, to] = way === "undo" ? [unsaved, undone] : [undone, unsaved];
    const step = from[from.length - 1];
    if (typeof step === "object" && (way === "redo" || !isSending)) {
        from.pop();
        to.push(step);
        keepJournal();
        update({ root: latest() });
    } else if (connection.isOnline) {
        undone.length = 0;
        unsaved.push(way);
    } else {
        notify("Edits that are saved can be undone and redone once the studio answers again.");
    }
    return save();
}

/** Saves what is waiting, or tries that again. */
export async function save() {
    if (isSending) return;
    isSending = true;
    let isRefused = false;
    try {
        while (unsaved.length && connection.isOnline) {
            update({ saving: "saving" });
            await sendNext();
            keepJournal();
        }
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        isRefused = error.code !== "offline";
        if (isRefused) notify(error.message, { isError: true, label: "Try again", action: save });
    } finally {
        isSending = false;
    }
    update({ saving: isRefused ? "failed" : unsaved.length ? "waiting" : "saved" });
}

async function sendNext() {
    const [[step], query] = [unsaved, { revision: state.project.revision }];
    try {
        if (typeof step === "string") {
            take(await call("POST", `${projectPath}/${step}`, query));
        } else {
            update({ project: await call("PUT", `${projectPath}/timeline`, query, step) });
            saved = step;
        }
        unsaved.shift();
    } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "stale-edit") throw error;
        await reconcile();
    }
}

/**
 * Takes the project as the server has it. An edit that waits is about to replace its timeline.
 * @param {OpenProject & {timeline: Timeline, media: Media[]}} whole
 */
function take({ timeline, media, ...project }) {
    saved = normalized(timeline);
    update({ project, media, root: latest() });
}

/** Both this tab's timeline and the one from elsewhere are saved, the chosen one last. */
async function reconcile() {
    const [mine, theirs] = ["Keep this version", "Load the other"];
    const answer =
        unsavedTimelines().length > 0 &&
        (await ask(
            "This project has changed elsewhere",
            "Another tab or a command has edited it meanwhile. Undo brings back whichever " +
                "version you do not choose.",
            [mine, theirs],
        ));
    const whole = await call("GET", projectPath);
    unsaved.splice(0, unsaved.length, ...unsavedTimelines().slice(-1));
    if (answer !== false && answer !== mine) unsaved.push(normalized(whole.timeline));
    take(whole);
}

/**
 * Shows what another tab or a command has saved, unless this one has an edit of its own in hand.
 * @param {number} revision
 */
export async function catchUp(revision) {
    const isIdle = () => state.saving === "saved" && !state.isSketching;
    if (revision <= state.project.revision || !isIdle()) return;
    const whole = await call("GET", projectPath);
    if (whole.revision > state.project.revision && isIdle()) take(whole);
}

/** Reads the project, with any edit that an earlier visit could not save. */
export async function openProject() {
    const [whole, left] = [await call("GET", projectPath), recall(journal)];
    if (left) unsaved.push(left.timeline);
    take({ ...whole, revision: left?.revision ?? whole.revision });
    connection.addEventListener("change", () => {
        update({ isOnline: connection.isOnline });
        save();
    });
    guardLeaving(() => unsaved.length > 0);
    save();
}
