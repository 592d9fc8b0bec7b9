import { startRenderingAhead } from "./session/ahead.js";
import { Refusal } from "./session/api.js";
import { lookForServer } from "./session/connection.js";
import { startEditing } from "./session/editing.js";
import { startNavigation } from "./session/navigation.js";
import { startPlayback } from "./session/playback.js";
import { openProject } from "./session/saving.js";
import { ask } from "./ui/dialogs.js";
import { addIcons } from "./ui/dom.js";
import { startCaptions } from "./views/captions.js";
import { startEffects } from "./views/effects.js";
import { startExport } from "./views/export.js";
import { startImporting } from "./views/importing.js";
import { startInput } from "./views/input.js";
import { startInspector } from "./views/inspector/inspector.js";
import { startMedia } from "./views/media.js";
import { startHandles } from "./views/player/handles.js";
import { startMeter } from "./views/player/meter.js";
import { startPlayer } from "./views/player/player.js";
import { startScopes } from "./views/player/scopes.js";
import { startShader } from "./views/shader.js";
import { startShell } from "./views/shell.js";
import { startSource } from "./views/source.js";
import { startGestures } from "./views/timeline/gestures.js";
import { startTimeline } from "./views/timeline/timeline.js";
import { startZoom } from "./views/timeline/zoom.js";

// Back can bring the page out of the browser's memory, without its connections.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addIcons();
try {
    lookForServer();
    startPlayback();
    await openProject();
    startEditing();
    startNavigation();
    startShell();
    startInput();
    startPlayer();
    startHandles();
    startMeter();
    startScopes();
    startTimeline();
    startZoom();
    startGestures();
    startMedia();
    startSource();
    startImporting();
    startEffects();
    startCaptions();
    startShader();
    startInspector();
    startExport();
    startRenderingAhead();
} catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await ask("This project cannot be opened", error.message, ["Back to the projects"]);
    location.replace("./");
}
