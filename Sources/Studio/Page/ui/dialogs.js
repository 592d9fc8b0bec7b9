import { find, iconButton, make } from "./dom.js";

/**
 * Asks a question. The last answer is the one that Enter gives.
 * @param {string} title
 * @param {Node | string} content
 * @param {string[]} answers
 * @returns {Promise<string>} The answer, or nothing if the question was closed.
 */
export function ask(title, content, answers) {
    const buttons = answers.map((value, index) =>
        make("button", { value, class: index === answers.length - 1 && "primary" }, value),
    );
    const form = make(
        "form",
        { method: "dialog" },
        make("h2", {}, title),
        typeof content === "string" ? make("p", {}, content) : content,
        make("footer", {}, ...buttons.reverse()),
    );
    const dialog = document.body.appendChild(make("dialog", { "aria-label": title }, form));
    dialog.showModal();
    return new Promise((resolve) => {
        dialog.addEventListener("close", () => {
            dialog.remove();
            resolve(dialog.returnValue);
        });
    });
}

/**
 * Asks whether to go on with something that loses work.
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 */
export async function agrees(question, consequence, verb) {
    return (await ask(question, consequence, ["Cancel", verb])) === verb;
}

/**
 * Asks for a project's title.
 * @param {string} question
 * @param {string} value
 * @param {string} verb
 * @param {Node[]} more Other fields.
 */
export async function askTitle(question, value, verb, ...more) {
    const input = make("input", { value, maxlength: 200, autocomplete: "off" });
    const label = make("label", { class: "stack" }, "Title", input);
    const answer = ask(question, make("div", { class: "stack" }, label, ...more), ["Cancel", verb]);
    input.select();
    return (await answer) === verb ? input.value.trim() || value : undefined;
}

/**
 * Shows a message for a while, perhaps with a button.
 * @param {string} message
 * @param {{isError?: boolean, label?: string, action?: () => unknown}} options
 */
export function notify(message, { isError = false, label, action } = {}) {
    const click = () => {
        notice.remove();
        return action?.();
    };
    /** @type {HTMLElement} */
    const notice = make(
        "div",
        { class: isError ? "notice error" : "notice", role: isError ? "alert" : "status" },
        make("span", {}, message),
        label && make("button", { click }, label),
        iconButton("close", "Dismiss", () => notice.remove()),
    );
    find("notices").replaceChildren(notice);
    setTimeout(() => notice.remove(), isError ? 15_000 : 8000);
    return notice;
}
