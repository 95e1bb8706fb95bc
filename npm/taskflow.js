#!/usr/bin/env node
// Starts the taskflow binary, which npm has installed from the package for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** taskflow's exit code for a run that could not be done. */
const BROKEN = 2;
const binaryPackage = `taskflow-cli-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(BROKEN);
}

function findBinary() {
  const file = process.platform === "win32" ? "taskflow.exe" : "taskflow";
  try {
    return createRequire(import.meta.url).resolve(`${binaryPackage}/${file}`);
  } catch {
    return fail(
      `the package ${binaryPackage}, which holds the taskflow binary, is not installed.\n` +
        "Install it beside taskflow-cli, without `--omit=optional`. If there is none for this " +
        "platform, build taskflow with `cargo install`.",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// Otherwise `taskflow ui` would outlive a launcher that was told to stop.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", ({ message }) =>
  fail(`could not start taskflow: ${message}\nInstall ${binaryPackage} again.`),
);
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
