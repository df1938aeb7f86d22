// The reader's own Python. It answers on a private port, and with nothing but text and numbers.

import { guard } from "./guard.js";

const MOST_CHARACTERS = 20_000;
const CUT = "\n… The rest of this output is left out.\n";
const START = `
import sys
from dicpf.cells.interpreter import start
sys.stdout.reconfigure(line_buffering=True)
session = start()
def answer(request):
    try:
        return session.run(request)
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        for stream in sys.stdout, sys.stderr:
            stream.closed or stream.flush()
(answer, lambda table: session.open(table.to_bytes()))
`;

const clipped = (text, room = MOST_CHARACTERS) => (text.length > room ? text.slice(0, room) + CUT : text);

async function start({ launcher, wasm, archives }, port) {
  const { startPython } = await import(launcher);
  const python = await startPython(wasm, archives);
  guard();
  let room = 0;
  const decoder = new TextDecoder();
  const write = (bytes) => {
    if (room > 0) {
      const text = decoder.decode(bytes.slice(), { stream: true });
      port.postMessage({ printed: clipped(text, room - 1) });
      room -= text.length;
    }
    return bytes.length;
  };
  python.setStdout({ write });
  python.setStderr({ write });
  python.setStdin({ error: true });
  const [answer, open] = python.runPython(START, { globals: python.toPy({}) }).toJs();

  port.onmessage = ({ data: { table, request } }) => {
    try {
      if (table) open(table);
      room = MOST_CHARACTERS;
      const { value = "", error = "", verdict = "", plots, passed, outOfMemory } = JSON.parse(answer(JSON.stringify(request)));
      const [shown, failure, said] = [value, error, verdict].map((text) => clipped(String(text)));
      port.postMessage({ result: { value: shown, error: failure, verdict: said, plots, passed, outOfMemory } });
    } catch {
      port.postMessage({ crashed: true });
    } finally {
      room = 0;
    }
  };
  port.postMessage({ result: {} });
}

addEventListener("message", ({ data, ports: [port] }) => start(data, port).catch((error) => {
  console.error(error);
  port.postMessage({ crashed: true });
}), { once: true });
