// One office's answers before and after the coins. Python has drawn them at every stop of the slider.

import { Buttonless } from "./buttonless.js";
import { showFigures } from "./figure.js";
import * as settings from "./settings.js";

export function start() {
  const show = async () => {
    const byStop = await step.details();
    if (byStop) showFigures(byStop[settings.get("flipped")]);
  };
  const step = new Buttonless("flips", show);
  settings.subscribe((name) => name === "flipped" && show());
  if (settings.get("flipped") !== settings.defaults.get("flipped")) show();
}
