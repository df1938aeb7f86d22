// Keeps the site on this device, so that it works offline. See docs/contributing/runtime.md.
// The build puts RELEASE above this: its `name`; `first`, `rest` and `cells` map paths to hashes;
// `mark` is in our front page.

const USUAL = { ...RELEASE.first, ...RELEASE.rest };
const FILES = { ...USUAL, ...RELEASE.cells };
const FOLDER = registration.scope;
// Other sites may share this origin, so the name holds our folder and no other cache is ever opened.
const CACHE = `dicpf ${FOLDER}`;
const ON_THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
// A host that has not answered after this many milliseconds is passed over for the saved page.
const PATIENCE = 3000;

let leaving = false;

const isAsset = (path) => path.startsWith("assets/");
/** An asset's address names its content. A page's does not, so each release has its own key for it. */
const key = (path) => FOLDER + path + (isAsset(path) ? "" : `?${encodeURIComponent(FILES[path])}`);
const saved = (path) => caches.match(key(path), { cacheName: CACHE }).catch(() => {});

/** Opening the cache creates it, so work that is still under way must not once we have begun to leave. */
const opened = () => (leaving ? Promise.reject(new Error("The site has gone.")) : caches.open(CACHE));

/** The browser's own cache is tried first. `integrity` refuses an error page, or another release's file. */
async function save(path) {
  if (await saved(path)) return;
  const get = (cache) => fetch(FOLDER + path, { cache, integrity: FILES[path] });
  const { body, headers } = await get("force-cache").catch(() => get("reload"));
  // A new response, because browsers will not show a page from one that was redirected.
  await (await opened()).put(key(path), new Response(body, { headers }));
}

/** One file at a time, which leaves the connection to the reader. Says whether all are now saved. */
async function saveAll(files) {
  let whole = true;
  for (const path of Object.keys(files)) await save(path).catch(() => (whole = false));
  return whole;
}

/** The cells' files are only for a reader who has opened one: on this visit, or under any release. */
async function wanted(hasOpenedCell) {
  const isForCells = ({ url }) => url.startsWith(`${FOLDER}assets/cells-`);
  return hasOpenedCell || (await (await opened()).keys()).some(isForCells) ? FILES : USUAL;
}

/** A first release starts work as soon as it can. A later one takes over only when it is all here. */
async function install() {
  if (!(await saveAll(registration.active ? await wanted() : RELEASE.first))) throw new Error("A file is missing.");
  await skipWaiting();
}

/** Drop earlier releases' files, unless another tab may need them. */
async function tidy() {
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter(({ url }) => url.startsWith(FOLDER)).length > 1) return;
  const ours = Object.keys(FILES).map(key);
  const cache = await opened();
  for (const { url } of await cache.keys()) {
    // A newer release saves its files into the same cache.
    if (registration.installing || registration.waiting) return;
    if (!ours.some((start) => url.startsWith(start))) await cache.delete(url);
  }
}

/** A page of another release is not what we have saved, and may still need files of its own. */
async function complete({ data: { release, hasOpenedCell }, source: tab }) {
  const whole = (await saveAll(await wanted(hasOpenedCell))) && release === RELEASE.name;
  if (whole) await tidy();
  tab.postMessage({ saved: whole ? "whole" : "partly", hasOpenedCell });
}

/** A port on this machine may serve another project next. Then we leave, and take our files with us. */
async function leaveUnlessOurs(response) {
  if ((await response.text()).includes(RELEASE.mark)) return;
  leaving = true;
  await registration.unregister();
  await caches.delete(CACHE);
}

/** The host's page if it answers, so that an edit shows at the next reload. Otherwise the saved one. */
async function page(event, path) {
  const live = fetch(event.request, { cache: "no-cache" });
  if (ON_THIS_MACHINE) {
    const response = await live.catch(() => {});
    if (response && path === "index.html") event.waitUntil(leaveUnlessOurs(response.clone()));
    return response ?? (await saved(path)) ?? live;
  }
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([live, late]).catch(() => {});
  return response?.ok || response?.type === "opaqueredirect" ? response : ((await saved(path)) ?? live);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(complete(event)));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(FOLDER)) return;
  const path = request.url.slice(FOLDER.length).split(/[?#]/)[0] || "index.html";
  if (isAsset(path)) event.respondWith(saved(path).then((copy) => copy ?? fetch(request)));
  else if (Object.hasOwn(FILES, path) && request.mode === "navigate") event.respondWith(page(event, path));
});
