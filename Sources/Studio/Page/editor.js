import { Refusal } from "./session/api.js";
import { openProject } from "./session/editing.js";
import { startPlayback } from "./session/playback.js";
import { ask } from "./ui/dialogs.js";
import { addIcons } from "./ui/dom.js";
import { startCommands } from "./views/commands.js";
import { startEffects } from "./views/effects.js";
import { startExport } from "./views/export.js";
import { startImporting } from "./views/importing.js";
import { startInspector } from "./views/inspector.js";
import { startMedia } from "./views/media.js";
import { startPlayer } from "./views/player.js";
import { startReframing } from "./views/reframing.js";
import { startScopes } from "./views/scopes.js";
import { startShader } from "./views/shader.js";
import { startShell } from "./views/shell.js";
import { startTimeline } from "./views/timeline.js";

// Back can bring the page out of the browser's memory, without its connections.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addIcons();
try {
    startPlayback();
    await openProject();
    startShell();
    startCommands();
    startPlayer();
    startReframing();
    startScopes();
    startTimeline();
    startMedia();
    startImporting();
    startEffects();
    startShader();
    startInspector();
    await startExport();
} catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await ask("This project cannot be opened", error.message, ["Back to the projects"]);
    location.replace("./");
}
