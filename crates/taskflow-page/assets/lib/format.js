// Numbers, times and ids as people read them.

/** As in "1 block" and "2 blocks". @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** As in "3 h". @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return "under a minute";
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export function dateOf(time) {
  return Number.isNaN(Date.parse(time)) ? time : DATE.format(new Date(time));
}

/** An id without `custom:`. @param {string} id */
export function bare(id) {
  return id.replace(/^custom:/, "");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
