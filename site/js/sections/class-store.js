// Saved answers. Each has a key of its own, which names the site's path and the format's version, so neither
// another tab, another site on this host nor another release ever writes over it. See docs/classroom.md.

const SITE = `dicpf:${new URL(".", location.href).pathname}:answers:`;
const OURS = `${SITE}1:`;

const keys = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));

/** Browsers throw when storage is blocked or full. */
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

/** By name, such as "gap.bars". */
export function saved() {
  return new Map(attempt(() => keys(OURS).map((key) => [key.slice(OURS.length), localStorage.getItem(key)]), []));
}

/** Says whether it worked. */
export function save(name, text) {
  return attempt(() => {
    if (text) localStorage.setItem(OURS + name, text);
    else localStorage.removeItem(OURS + name);
    return true;
  }, false);
}

let asked;
/** Ask the browser not to delete them when it is short of room. It may ask the reader, or say no. */
export const askToLast = () => (asked ??= navigator.storage?.persist?.().catch(() => {}));
export const canSave = () => save("trial", "?") && save("trial", "");
export const holdsOtherFormats = () => attempt(() => keys(SITE).length > keys(OURS).length, false);

/** `listener(name, text)` hears of another tab's changes. */
export function follow(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(OURS)) listener(key.slice(OURS.length), newValue ?? "");
  });
}
