// Small helpers for the document. Text always goes in as text.

export const root = document.documentElement;
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
export const manifest = embedded("manifest");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Whether an element is laid out, and outside any closed fold. Safari has checkVisibility only from 17.4. */
export const isShown = (node) =>
  node.getClientRects().length > 0 && !node.closest("details:not([open]) > :not(summary)");

// Python's say() puts a plain and a technical wording between these control characters.
const CHOICE = /\x02([^\x1f]*)\x1f([^\x03]*)\x03/g;
export const isTechnical = () => !["general", "school"].includes(root.dataset.level);

/** The wording for the current reading level. */
export const atLevel = (text) => text.replace(CHOICE, isTechnical() ? "$2" : "$1");

/** Both wordings, each in a span that only its levels show. */
export function worded(text) {
  return text.split(CHOICE).map((piece, index) => {
    if (index % 3 === 0) return piece;
    const span = element("span", { textContent: piece });
    span.dataset.at = index % 3 === 1 ? "12" : "345";
    return span;
  });
}

/** A file of the site. A host's error page is an error, not content. */
export async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}.`);
  return response;
}

export async function unzipped(address) {
  const stream = (await fetched(address)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Fill the holder by `make`, or else offer to try again. */
export async function fillBy(holder, make, loading = "Loading…", what = "That") {
  holder.replaceChildren(element("p", { className: "aside" }, loading));
  await make().catch(() => {
    const retry = element("button", { onclick: () => fillBy(holder, make, loading, what) }, "Try again");
    holder.replaceChildren(element("p", { className: "aside" }, `${what} could not be downloaded. `, retry));
  });
}

/** Says whether the text reached the clipboard. */
export const copied = async (text) => navigator.clipboard?.writeText(text).then(() => true, () => false);

/** A sentence at the foot of the window, until it is dismissed. */
export function notify(text) {
  const notice = document.getElementById("notice");
  notice.querySelector("p").textContent = text;
  notice.hidden = !text;
}
