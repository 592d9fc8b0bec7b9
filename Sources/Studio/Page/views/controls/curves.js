// A curve with points to drag. A press on it adds one, and Delete or a double click takes one away.
import { curveThrough, withPointAt } from "../../model/curve.js";
import { spliced } from "../../model/paths.js";
import { drag, draw, make, pointIn, putAt } from "../../ui/dom.js";
import { arrowStep } from "./arrows.js";

/** @type {import("./widgets.js").Maker} */
export function curveWidget({ name }, label, change) {
    /** @type {number[][]} */
    let points = [];
    const line = draw("polyline", {});
    const graph = draw("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, line);
    const area = make("div", { class: "curve", role: "group", "aria-label": label }, graph);
    area.dataset.channel = name;
    /** @type {HTMLElement[]} */
    const knobs = [];
    const placeOf = (/** @type {MouseEvent} */ event) => {
        const [x, y] = pointIn(area, event);
        return [x, 1 - y];
    };
    const remove = (/** @type {number} */ index) =>
        points.length > 2 && change(spliced(points, index, 1), true);

    area.addEventListener("pointerdown", (press) => {
        if (press.button !== 0) return;
        const [before, [x]] = [points, placeOf(press)];
        let index = knobs.findIndex((knob) => knob === press.target);
        if (index < 0) index = points.findIndex(([own]) => Math.abs(own - x) < 0.02);
        const isNew = index < 0;
        if (isNew) index = points.filter(([own]) => own < x).length;
        const start = isNew ? spliced(points, index, 0, [x, 0]) : points;
        const follow = (/** @type {PointerEvent} */ event) =>
            change(withPointAt(start, index, placeOf(event)), false);
        if (isNew) follow(press);
        drag(follow, (isKept) => change(isKept ? points : before, true));
    });

    const knob = (/** @type {number} */ index) => {
        const keydown = (/** @type {KeyboardEvent} */ event) => {
            const [[x, y], next, step] = [points[index], points[index + 1], arrowStep(event, 0.01)];
            if (step) change(withPointAt(points, index, [x + step[0], y + step[1]]), true);
            if (event.key === "Delete" || event.key === "Backspace") remove(index);
            if (event.key !== "Enter" || !next || next[0] - x < 0.03) return;
            const between = (x + next[0]) / 2;
            change(spliced(points, index + 1, 0, [between, curveThrough(points)(between)]), true);
        };
        const title = "Arrows move it, Enter adds a point after it, and Delete takes it away.";
        const words = { "aria-label": `${label} point ${index + 1}`, title };
        return make("button", { class: "knob", ...words, keydown, dblclick: () => remove(index) });
    };

    const show = (/** @type {Value} */ value) => {
        points = /** @type {number[][]} */ (value);
        const curve = curveThrough(points);
        const steps = Array.from({ length: 65 }, (_, step) => [step / 64, 1 - curve(step / 64)]);
        line.setAttribute("points", steps.join(" "));
        while (knobs.length < points.length) knobs.push(area.appendChild(knob(knobs.length)));
        while (knobs.length > points.length) knobs.pop()?.remove();
        points.forEach(([x, y], index) => putAt(knobs[index], [x, 1 - y]));
    };
    return { parts: [area], show };
}
