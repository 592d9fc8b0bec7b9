// What only the studio needs is kept under `metadata.studio`, which the engine passes over.
import { write } from "./paths.js";

/**
 * @param {{metadata?: any}} owner
 * @returns {Notes}
 */
export function notesOf({ metadata }) {
    return metadata?.studio ?? {};
}

/**
 * @template {{metadata?: any}} Owner
 * @param {Owner} owner
 * @param {Notes} changes
 * @returns {Owner}
 */
export function noted(owner, changes) {
    const { metadata = {} } = owner;
    // The user's own metadata may be any JSON.
    const kept = metadata.constructor === Object ? metadata : { own: metadata };
    return write(owner, ["metadata"], { ...kept, studio: { ...notesOf(owner), ...changes } });
}
