// Files that are picked or dropped go to the server, and then join the timeline.
import { addMedia } from "../session/actions.js";
import { Refusal, address, upload } from "../session/api.js";
import { projectPath, state, update } from "../session/store.js";
import { notify } from "../ui/dialogs.js";
import { find, guardLeaving, iconButton, make } from "../ui/dom.js";
import { failedTile, tile } from "./media.js";

/** Files go one at a time, so that they join the timeline in the order of their picking. */
let queue = Promise.resolve();

/** @param {File} file */
function importFile(file) {
    const stop = new AbortController();
    const bar = make("progress", { value: 0, "aria-label": `Import of ${file.name}` });
    const cancel = iconButton("close", `Cancel ${file.name}`, () => {
        stop.abort();
        element.remove();
    });
    const element = tile(file.name, "loading", bar, make("div", { class: "tools" }, cancel));
    find("uploads").append(element);
    const send = async () => {
        const url = address(`${projectPath}/media`, { name: file.name });
        const media = await upload(url, file, stop.signal, (fraction) =>
            fraction < 1 ? (bar.value = fraction) : bar.removeAttribute("value"),
        );
        update({ media: [...state.media.filter(({ id }) => id !== media.id), media] });
        if (media.error) notify(`${file.name}: ${media.error.message}`, { isError: true });
        if (media.kind !== "effect") await addMedia(media);
        element.remove();
    };
    queue = queue
        .then(() => (stop.signal.aborted ? undefined : send()))
        .catch((error) => {
            if (!(error instanceof Refusal)) return reportError(error);
            const failed = failedTile(file.name, error.message, () => failed.remove());
            element.replaceWith(failed);
        });
}

/** @param {Iterable<File>} files */
function importFiles(files) {
    if (state.panel !== "captions") update({ panel: "media" });
    for (const file of files) importFile(file);
}

function acceptDrops() {
    const hasFiles = (/** @type {DragEvent} */ event) =>
        event.dataTransfer?.types.includes("Files");
    const zone = find("drop-zone");
    addEventListener("dragenter", (event) => hasFiles(event) && (zone.hidden = false));
    zone.addEventListener("dragleave", () => (zone.hidden = true));
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", (event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        zone.hidden = true;
        importFiles(event.dataTransfer?.files ?? []);
    });
}

export function startImporting() {
    const input = find("files", HTMLInputElement);
    input.addEventListener("change", () => {
        importFiles([...(input.files ?? [])]);
        input.value = "";
    });
    acceptDrops();
    guardLeaving(() => Boolean(find("uploads").querySelector("progress")));
}
