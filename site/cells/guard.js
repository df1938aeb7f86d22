// What is taken from the reader's worker before any of their code runs. See docs/cells.md.

// Only what is named here stays, so a way out that browsers add later is closed too. The security policy
// refuses eval and Function, and with them any way to write import().
const KEPT = new Set([
  ...["globalThis", "self", "constructor", "undefined", "NaN", "Infinity", "Object", "Function", "Boolean", "Symbol"],
  ...["Number", "BigInt", "Math", "Date", "String", "RegExp", "Map", "Set", "WeakMap", "WeakSet", "WeakRef", "JSON"],
  ...["FinalizationRegistry", "DataView", "Promise", "Proxy", "Reflect", "Iterator", "Intl", "WebAssembly"],
  ...["isFinite", "isNaN", "parseFloat", "parseInt", "eval", "TextDecoder", "TextEncoder", "DOMException", "console"],
  ...["setTimeout", "clearTimeout", "queueMicrotask", "MessageChannel", "performance", "crypto"],
]);
const isKept = (name) => KEPT.has(name) || /(Array|ArrayBuffer|Error)$/.test(name);
// Past this, Python gets a MemoryError. Left to grow, it could cost a phone the whole tab.
const MOST_BYTES = 2 ** 30;
const PAGE = 2 ** 16;

export function guard() {
  const shared = EventTarget.prototype; // with our own port to the page
  // Much of a worker's power, fetch included, is on the prototypes of its global object.
  for (let scope = globalThis; scope !== shared; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      // Constants cannot be removed, and do no harm.
      if (!isKept(name) && !Reflect.deleteProperty(scope, name) && typeof globalThis[name] !== "number") {
        throw new Error(`This browser would not take ${name} away.`);
      }
    }
  }
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + Number(pages) * PAGE > MOST_BYTES) throw new RangeError("Out of memory.");
    return grow.call(this, pages);
  };
}
