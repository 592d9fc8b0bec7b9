/**
 * Words for a name such as `outputBlack` or `chroma-key`.
 * @param {string} name
 */
export function inWords(name) {
    return capitalized(name.replace(/(?<=[a-z])(?=[A-Z])|[-_]/g, " ").toLowerCase());
}

/** @param {string} text */
export function capitalized(text) {
    return text.replace(/^./, (first) => first.toUpperCase());
}

/** @param {string} time As in ISO 8601. */
export function dateInWords(time) {
    const date = new Date(time);
    return date.toDateString() === new Date().toDateString()
        ? `today, ${date.toLocaleTimeString(undefined, { timeStyle: "short" })}`
        : date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

/**
 * What to call an effect, which may be a file.
 * @param {string} name
 */
export function effectTitle(name) {
    return name.includes("/") ? name.slice(name.lastIndexOf("/") + 1) : inWords(name);
}
