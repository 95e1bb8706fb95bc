// Whether the files that coding agents read have a definition as it is saved.

/** @import { Shown } from "../types.js" */
import { ask, fullId } from "../data/store.js";
import { badge } from "./bits.js";

/** @param {Shown} shown */
export function installedBadge(shown) {
  if (!shown.installed) return null;
  const outdated = ask("health").value?.outdated;
  if (!outdated) return badge("Chosen to install");
  return outdated.includes(fullId(shown))
    ? badge("Needs an install", "gate")
    : badge("Installed", "good");
}
