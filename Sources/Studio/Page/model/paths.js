// Timelines are never changed in place. An edit copies the objects on the way to what it changes.

/**
 * @param {any} root
 * @param {Path} path
 * @returns {any}
 */
export function read(root, path) {
    return path.reduce((value, key) => value?.[key], root);
}

/**
 * A copy with `value` at `path`. An undefined value is left out of the JSON.
 * @template Root
 * @param {Root} root
 * @param {Path} path
 * @param {unknown} value
 * @returns {Root}
 */
export function write(root, [key, ...rest], value) {
    /** @type {any} */
    const copy = Array.isArray(root) ? [...root] : { ...root };
    copy[key] = rest.length ? write(copy[key], rest, value) : value;
    return copy;
}

/**
 * A copy of a list in which `items` stand in place of `count` items.
 * @template Item
 * @param {Item[]} list
 * @param {number} index
 * @param {number} count
 * @param {Item[]} items
 */
export function spliced(list, index, count, ...items) {
    return [...list.slice(0, index), ...items, ...list.slice(index + count)];
}

/**
 * @template Item
 * @param {Item[]} list
 * @param {number} from
 * @param {number} to
 */
export function moved(list, from, to) {
    return spliced(spliced(list, from, 1), to, 0, list[from]);
}
