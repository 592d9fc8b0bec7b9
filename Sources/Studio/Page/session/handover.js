// Each server has a new token. HTTP/Handover.swift says how a page finds the next one's.

const ownToken = () => location.pathname.split("/")[1];

/**
 * The page's address with another token.
 * @param {string} token
 */
export function withToken(token) {
    return `/${token}/${location.pathname.split("/").slice(2).join("/")}${location.search}`;
}

/** @param {{proof: string, pad: string}} key What this server gives its pages for the next. */
export function keepKey(key) {
    localStorage.setItem("handover", JSON.stringify({ ...key, token: ownToken() }));
}

/** @returns {Promise<string | undefined>} A token to try in place of the page's own. */
export async function findToken() {
    const offer = await (await fetch("/handover")).json();
    const { proof, pad, token } = JSON.parse(localStorage.getItem("handover") ?? "{}");
    // Without the proof, another tab may have been quicker, and left the new token.
    const found =
        proof && proof === offer.proof
            ? (BigInt(`0x${offer.masked}`) ^ BigInt(`0x${pad}`)).toString(16).padStart(32, "0")
            : token;
    return found === ownToken() ? undefined : found;
}
