// What the browser keeps from one visit to the next, and shares among its tabs.

/**
 * @param {string} name
 * @returns {any}
 */
export function recall(name) {
    return JSON.parse(localStorage.getItem(name) ?? "null") ?? undefined;
}

/**
 * @param {string} name
 * @param {unknown} value Nothing forgets it.
 */
export function remember(name, value) {
    // An older value must not pass for this one if there is no room.
    localStorage.removeItem(name);
    try {
        if (value !== undefined) localStorage.setItem(name, JSON.stringify(value));
    } catch (error) {
        if (!(error instanceof DOMException)) throw error;
    }
}
