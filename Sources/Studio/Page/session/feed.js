import { address } from "./api.js";
import { lookForServer } from "./connection.js";
import { projectPath } from "./store.js";

const headerBytes = 16;

/**
 * @typedef {object} FeedReader
 * @property {(picture: Picture) => void} picture
 * @property {(samples: Float32Array, run: number, time: number) => void} [sound]
 * @property {(message: any, timeline?: Timeline) => void} [message]
 * @property {() => void} [lost]
 */

/** One of the engine's previews, over a WebSocket. docs/studio.md has the messages. */
export class Feed {
    #socket;
    #reader;
    /** @type {Timeline | undefined} The timeline that was last sent. */
    #sent;
    /** Whether the server is building that, or joining rendered segments. */
    #isBusy = false;
    /** @type {Timeline | undefined} The latest timeline, while it waits for that. */
    #waiting;
    /** @type {Map<string, number>} The latest of each command, which waits too. */
    #held = new Map();
    /** @type {[ArrayBuffer, boolean] | undefined} The latest picture, while another is decoded. */
    #undecoded;
    /** What the server has said of the pictures that follow. */
    #isApproximate = false;
    #isDecoding = false;
    /** That of the latest sound. */
    #run = 0;

    /** @param {FeedReader} reader */
    constructor(reader) {
        this.#reader = reader;
        const url = address(`${projectPath}/preview`);
        url.protocol = "ws:";
        this.#socket = new WebSocket(url);
        this.#socket.binaryType = "arraybuffer";
        this.#socket.onopen = () => this.#flush();
        this.#socket.onmessage = ({ data }) => this.#receive(data);
        this.#socket.onclose = () => {
            lookForServer();
            reader.lost?.();
        };
    }

    /**
     * However fast timelines come, only the latest is sent, and only when the last one is built.
     * @param {Timeline} timeline
     * @param {number} [frame] Where to go in it.
     */
    show(timeline, frame) {
        this.#waiting = timeline;
        if (frame !== undefined) this.#held.set("seek", frame);
        this.#flush();
    }

    /**
     * @param {"seek" | "play" | "heard" | "rendered"} command
     * @param {number} value
     */
    send(command, value) {
        this.#held.set(command, value);
        if (command === "heard") this.#held.set("run", this.#run);
        this.#flush();
    }

    close() {
        this.#reader = { picture() {} };
        this.#socket.onclose = null;
        this.#socket.onopen = () => this.#socket.close();
        if (this.#socket.readyState === WebSocket.OPEN) this.#socket.close();
    }

    #flush() {
        if (this.#socket.readyState !== WebSocket.OPEN || this.#isBusy) return;
        const commands = { timeline: this.#waiting, ...Object.fromEntries(this.#held) };
        if (this.#waiting || this.#held.size) this.#socket.send(JSON.stringify(commands));
        this.#isBusy = Boolean(this.#waiting) || this.#held.has("rendered");
        this.#sent = this.#waiting ?? this.#sent;
        this.#waiting = undefined;
        this.#held.clear();
    }

    /** @param {string | ArrayBuffer} data */
    #receive(data) {
        if (typeof data === "string") return this.#receiveText(JSON.parse(data));
        const [kind, run] = new Int32Array(data, 0, 2);
        if (kind === 2) {
            const [time] = new Float64Array(data, 8, 1);
            this.#run = run;
            return this.#reader.sound?.(new Float32Array(data, headerBytes), run, time);
        }
        this.#undecoded = [data, this.#isApproximate];
        if (!this.#isDecoding) this.#decode();
    }

    /** @param {any} message */
    #receiveText(message) {
        const timeline = this.#sent;
        this.#isApproximate = message.approximate ?? this.#isApproximate;
        if (message.film || message.refusal || message.rendered) {
            this.#isBusy = false;
            // What was heard meanwhile is no longer.
            this.#held.delete("heard");
            this.#flush();
        }
        this.#reader.message?.(message, timeline);
    }

    async #decode() {
        this.#isDecoding = true;
        while (this.#undecoded) {
            const [data, isApproximate] = this.#undecoded;
            this.#undecoded = undefined;
            const jpeg = new Blob([new Uint8Array(data, headerBytes)], { type: "image/jpeg" });
            const bitmap = await createImageBitmap(jpeg);
            const [[frame], [seconds]] = [new Int32Array(data, 4, 1), new Float64Array(data, 8, 1)];
            this.#reader.picture({ bitmap, frame, seconds, isApproximate });
        }
        this.#isDecoding = false;
    }
}
