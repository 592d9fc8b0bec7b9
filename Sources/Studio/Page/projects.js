// The library: a card for each project.
import { address, call } from "./session/api.js";
import { connection, lookForServer } from "./session/connection.js";
import { agrees, askTitle, notify } from "./ui/dialogs.js";
import { addIcons, fill, find, icon, iconButton, make } from "./ui/dom.js";
import { dateInWords } from "./ui/words.js";

const sizes = [
    ["1080p", "1080p, in the first clip's shape"],
    ["1920x1080", "1920 × 1080 (16:9)"],
    ["3840x2160", "3840 × 2160 (16:9)"],
    ["1080x1920", "1080 × 1920 (9:16)"],
    ["1080x1080", "1080 × 1080 (1:1)"],
    ["", "As the first clip"],
];

/** @param {Project} project */
const pageOf = ({ id }) => `edit.html?project=${encodeURIComponent(id)}`;

/**
 * @param {string} method
 * @param {string} path
 * @param {import("./session/api.js").Query} [query]
 */
async function change(method, path, query) {
    await call(method, `projects/${path}`, query);
    await refresh();
}

/** @param {Project} project */
async function rename({ id, title: old }) {
    const title = await askTitle("Rename the project", old, "Rename");
    if (title) await change("PATCH", id, { title });
}

/** @param {Project} project */
async function remove({ id, title }) {
    const note = "It can be restored for 30 days. The files that you imported stay where they are.";
    if (!(await agrees(`Delete “${title}”?`, note, "Delete"))) return;
    await change("DELETE", id);
    const action = () => change("POST", `${id}/restore`);
    notify(`“${title}” is deleted.`, { label: "Undo", action });
}

/** @param {Project} project */
function card(project) {
    const { id, title, clips, modified, revision } = project;
    const src = address(`projects/${id}/thumbnail`, { revision });
    const picture = make("img", { src, alt: "", loading: "lazy", error: () => picture.remove() });
    const count = clips === 1 ? "1 clip" : `${clips || "No"} clips`;
    const facts = `${count} · edited ${dateInWords(modified)}`;
    return make(
        "li",
        { class: "card" },
        make(
            "a",
            { href: pageOf(project) },
            make("span", { class: "face" }, icon("film"), clips > 0 && picture),
            make("strong", { title }, title),
            make("span", { class: "facts" }, facts),
        ),
        make(
            "div",
            { class: "tools" },
            iconButton("rename", `Rename ${title}`, () => rename(project)),
            iconButton("copy", `Duplicate ${title}`, () => change("POST", `${id}/duplicate`)),
            iconButton("trash", `Delete ${title}`, () => remove(project)),
        ),
    );
}

async function refresh() {
    /** @type {Project[]} */
    const projects = await call("GET", "projects");
    find("welcome").hidden = projects.length > 0;
    find("library").hidden = projects.length === 0;
    fill(find("cards"), ...projects.map(card));
}

async function create() {
    const options = sizes.map(([value, words]) => make("option", { value }, words));
    const menu = make("select", { "aria-label": "Size" }, ...options);
    const label = make("label", { class: "stack" }, "Size", menu);
    const title = await askTitle("New project", "Untitled", "Create", label);
    if (!title) return;
    const query = { title, ...(menu.value && { size: menu.value }) };
    location.assign(pageOf(await call("POST", "projects", query)));
}

async function createSample() {
    const button = find("sample", HTMLButtonElement);
    const words = button.textContent;
    [button.disabled, button.textContent] = [true, "Drawing its pictures…"];
    try {
        location.assign(pageOf(await call("POST", "projects", { sample: true })));
    } finally {
        [button.disabled, button.textContent] = [false, words];
    }
}

addIcons();
lookForServer();
connection.addEventListener("change", () => connection.isOnline && refresh());
for (const button of document.querySelectorAll(".create")) button.addEventListener("click", create);
find("sample").addEventListener("click", createSample);
// This also comes when Back shows the page as it was left.
addEventListener("pageshow", refresh);
