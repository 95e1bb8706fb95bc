// What the page's benchmarks share. It reads Linux's `/proc`.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const ROUNDS = 7;
const IDLE_SECONDS = 35;
const MS_PER_CPU_TICK = 10;

/** The median and the longest. @param {number[]} times */
export function summary(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `${sorted[sorted.length >> 1]} ms, at most ${sorted.at(-1)} ms`;
}

/** @param {(round: number) => Promise<number>} measure */
export async function rounds(measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  return summary(times);
}

/** @param {number} pid */
function cpuMillis(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  return (Number(fields[13]) + Number(fields[14])) * MS_PER_CPU_TICK;
}

/** @param {number} pid */
function peakMegabytes(pid) {
  const [, kibibytes] = fs.readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/);
  return Math.round((kibibytes * 1024) / 1e6);
}

export const row = (name, value) => console.log(`| ${name} | ${value} |`);

/** Prints what the server with `pid` takes while nothing happens. @param {number} pid */
export async function idleRows(pid) {
  await sleep(1000);
  const before = cpuMillis(pid);
  await sleep(IDLE_SECONDS * 1000);
  row(`The server's CPU time in ${IDLE_SECONDS} idle seconds`, `${cpuMillis(pid) - before} ms`);
  row("The server's peak memory", `${peakMegabytes(pid)} MB`);
}
