/**
 * The step across and up that an arrow key asks for, ten times as long with Shift. The key then
 * does nothing else.
 * @param {KeyboardEvent} event
 * @param {number} length
 */
export function arrowStep(event, length) {
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    const way = new Map(Object.entries(ways)).get(event.key);
    if (way) event.preventDefault();
    return way?.map((part) => part * length * (event.shiftKey ? 10 : 1));
}
