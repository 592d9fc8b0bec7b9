// Finds the server again after it has been lost, under a new token if it has been restarted.
import { findToken, keepKey, withToken } from "./handover.js";

/** It has a `change` event. */
export const connection = Object.assign(new EventTarget(), { isOnline: true });

let isLooking = false;

/** @param {boolean} isOnline */
export function setOnline(isOnline) {
    if (!isOnline) lookForServer();
    if (connection.isOnline === isOnline) return;
    connection.isOnline = isOnline;
    connection.dispatchEvent(new Event("change"));
}

async function isAnswering() {
    const response = await fetch("api/handover");
    if (response.ok) keepKey(await response.json());
    const token = response.status === 403 && (await findToken());
    if (token) history.replaceState(null, "", withToken(token));
    return response.ok;
}

/** Asks until the server answers. */
export async function lookForServer() {
    if (isLooking) return;
    isLooking = true;
    while (!(await isAnswering().catch(() => false))) {
        setOnline(false);
        await new Promise((resolve) => setTimeout(resolve, 500));
    }
    isLooking = false;
    setOnline(true);
}
