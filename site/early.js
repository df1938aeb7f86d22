// Runs before the first paint, in old browsers too, so its syntax is that of 2015. It adds the page's modules only
// where they can load, and only once the story is on screen, so that on a slow line they do not compete with it.
{
  const { dataset } = document.documentElement;
  const { folder, modules, runtime } = document.currentScript.dataset;
  const add = (tag, properties) => document.head.append(Object.assign(document.createElement(tag), properties));
  const giveUp = (why) => Object.assign(dataset, { scripts: why, engine: "failed" });
  const newEnough = window.WebAssembly && window.DecompressionStream && CSS.supports("selector(:has(*))");

  // What the reader does before the modules have started is done again, in order, once they have.
  let missed = [];
  const note = ({ target, type }) => {
    const control = target.closest(type === "click" ? ".run, [data-action]" : "[data-setting]");
    if (!control) return;
    const { value, checked } = control;
    // A slider does not know its stops yet.
    const share = value / (control.max || 100);
    if (control.dataset.setting === "level") dataset.level = value;
    const again = () => {
      if (type === "click") return control.click();
      Object.assign(control, { checked, value: control.type === "range" ? Math.round(share * control.max) : value });
      control.dispatchEvent(new Event(type, { bubbles: true }));
    };
    missed = missed.filter((one) => one.control !== control || one.type !== type).concat({ control, type, again });
  };
  const broken = ({ error }) => error instanceof SyntaxError && giveUp("old");
  const listeners = [["input", note], ["change", note], ["click", note], ["error", broken]];
  for (const [type, listener] of listeners) addEventListener(type, listener);
  addEventListener("started", () => {
    for (const [type, listener] of listeners) removeEventListener(type, listener);
    for (const { again } of missed) again();
  });

  dataset.scripts = "on";
  if (/[?&]embed=/.test(location.search)) dataset.embed = "";
  if (location.protocol === "file:") giveUp("file");
  else if (!newEnough) giveUp("old");
  else {
    const waiting = modules.split(" ").map((name) => folder + name).concat(`${runtime}pyscript.js`);
    const preload = () => waiting.splice(0).forEach((href) => add("link", { rel: "modulepreload", href }));
    requestAnimationFrame(() => setTimeout(preload));
    document.addEventListener("DOMContentLoaded", () => {
      preload();
      add("script", { type: "module", src: `${folder}main.js`, onerror: () => giveUp("lost") });
    });
  }
}
