import { notify } from "../ui/dialogs.js";
import { capitalized } from "../ui/words.js";
import { setOnline } from "./connection.js";

/** The server's refusal, or its absence. */
export class Refusal extends Error {
    /** @param {{code: string, message: string}} fault */
    constructor({ code, message }) {
        super(capitalized(message));
        this.code = code;
    }
}

const offline = new Refusal({
    code: "offline",
    message: "The studio does not answer. Run halation studio, and this page finds it again.",
});

/** @typedef {Record<string, string | number | boolean>} Query */

/**
 * Addresses count from the page's own, which holds the token.
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query = {}) {
    const url = new URL(`api/${path}`, location.href);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return url;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Query} [query]
 * @param {string | object} [content]
 */
export async function request(method, path, query, content) {
    const body = typeof content === "object" ? JSON.stringify(content) : content;
    const response = await fetch(address(path, query), { method, body }).catch(() => undefined);
    if (response?.ok) return response;
    const fault = await response?.json().then(
        ({ error }) => error,
        () => undefined,
    );
    // A server that has been restarted refuses the old token.
    if (fault && fault.code !== "forbidden") throw new Refusal(fault);
    setOnline(false);
    throw offline;
}

/** @type {(...parts: Parameters<typeof request>) => Promise<any>} */
export const call = async (...parts) =>
    (await request(...parts)).json().catch(() => {
        setOnline(false);
        throw offline;
    });

/**
 * Sends a file, which the browser reads from disk as it goes. `fetch` cannot tell how far it is.
 * @param {URL} url
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(fraction: number) => void} progress
 * @returns {Promise<any>}
 */
export function upload(url, file, signal, progress) {
    return new Promise((resolve, reject) => {
        const sending = new XMLHttpRequest();
        sending.open("POST", url);
        sending.responseType = "json";
        sending.upload.onprogress = (event) => progress(event.loaded / event.total);
        const broken = { code: "broken", message: "The file could not be sent." };
        sending.onloadend = () =>
            sending.status === 200 && sending.response
                ? resolve(sending.response)
                : reject(new Refusal(sending.response?.error ?? broken));
        signal.onabort = () => sending.abort();
        sending.send(file);
    });
}

// A refusal that no view has a better place for becomes a notice.
addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    notify(event.reason.message, { isError: true });
});
