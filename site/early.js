// Runs before the first paint. It adds the page's modules only where they can load, and only once the
// story is on screen, so that on a slow connection they do not compete with it.
{
  const { dataset } = document.documentElement;
  const { folder, modules } = document.currentScript.dataset;
  const add = (tag, properties) => document.head.append(Object.assign(document.createElement(tag), properties));
  const giveUp = (why) => Object.assign(dataset, { scripts: why, engine: "failed" });
  dataset.scripts = "on";
  if (location.protocol === "file:") giveUp("file");
  else {
    document.addEventListener("DOMContentLoaded", () => {
      for (const name of modules.split(" ")) add("link", { rel: "modulepreload", href: folder + name });
      add("script", { type: "module", src: `${folder}main.js`, onerror: () => giveUp("lost") });
    });
  }
}
