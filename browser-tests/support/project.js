// A real project in a temporary folder, and the real `taskflow ui` in it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

const BINARY =
  process.env.TASKFLOW ?? path.join(import.meta.dirname, "../../target/debug/taskflow");

export class Project {
  #servers = [];

  /** A new git repository, or else the project that is in `root`. @param {string} [root] */
  constructor(root) {
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "taskflow-page-")));
    this.root = root ?? path.join(this.home, "shop");
    this.env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1" };
    const user = "[user]\nname = lead\nemail = lead@example.com\n[init]\ndefaultBranch = main\n";
    fs.writeFileSync(path.join(this.home, ".gitconfig"), user);
    if (root) return;
    fs.mkdirSync(this.root);
    this.git(["init"]);
  }

  /** @param {string | string[]} args @param {{cwd?: string, input?: string}} [options] */
  run(args, options) {
    const words = Array.isArray(args) ? args : args.split(" ");
    return spawnSync(BINARY, words, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      ...options,
    });
  }

  /** Runs a line as it is typed in a terminal. @param {string} line */
  shell(line) {
    const script = `taskflow() { "$0" "$@"; }; ${line}`;
    return spawnSync("sh", ["-c", script, BINARY], { cwd: this.root, env: this.env });
  }

  /** The output of a command that must succeed. @type {Project["run"]} */
  ok(args, options) {
    const { status, stdout, stderr } = this.run(args, options);
    assert.equal(status, 0, `taskflow ${args}: ${stdout}${stderr}`);
    return stdout;
  }

  /** @param {string} id */
  task(id) {
    return JSON.parse(this.ok(`task show ${id} --json`));
  }

  /** @param {string[]} args */
  git(args, cwd = this.root) {
    const { status, stdout, stderr } = spawnSync("git", args, {
      cwd,
      env: this.env,
      encoding: "utf8",
    });
    assert.equal(status, 0, `git ${args}: ${stderr}`);
    return stdout;
  }

  commit(cwd = this.root) {
    this.git(["add", "--all"], cwd);
    this.git(["commit", "--allow-empty", "--message", "Work"], cwd);
  }

  /** Gives its folder. @param {string} branch */
  worktree(branch) {
    const folder = path.join(this.home, branch.replaceAll("/", "-"));
    this.git(["worktree", "add", "-b", branch, folder]);
    return folder;
  }

  /** @param {string} file @param {string | object} content An object is written as JSON. */
  write(file, content) {
    const whole = path.resolve(this.root, file);
    fs.mkdirSync(path.dirname(whole), { recursive: true });
    fs.writeFileSync(
      whole,
      typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
    );
  }

  /** @param {string} file */
  read(file) {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  /** @param {string} file */
  has(file) {
    return fs.existsSync(path.join(this.root, file));
  }

  /** Every file with its content, git's own too. */
  snapshot() {
    const entries = fs.readdirSync(this.root, { recursive: true, withFileTypes: true });
    const files = entries
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name));
    return Object.fromEntries(files.map((file) => [file, fs.readFileSync(file, "latin1")]));
  }

  /** Tells the hooks of something that a session of Codex does. @param {string} name @param {object} [more] */
  hook(name, more, cwd = this.root) {
    const event = { hook_event_name: name, session_id: "one", turn_id: "1", cwd, ...more };
    this.ok("gate", { cwd, input: JSON.stringify(event) });
  }

  /** @param {string[]} [more] Further arguments. */
  async serve(port = 0, more = []) {
    const args = ["ui", "--no-open", "--port", `${port}`, ...more];
    const child = spawn(BINARY, args, {
      cwd: this.root,
      env: this.env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const ended = once(child, "exit");
    const failed = ended.then(([code]) => assert.fail(`taskflow ui ended with ${code}`));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const nextLine = async () => (await Promise.race([lines.next(), failed])).value;
    const url = await nextLine();
    const behind = more.includes("--behind") && (await nextLine());
    const stop = async () => {
      child.kill();
      await ended;
    };
    this.#servers.push(stop);
    return {
      url,
      behind,
      port: +new URL(url).port,
      token: url.split("=")[1],
      pid: child.pid,
      stop,
    };
  }

  async remove() {
    await Promise.all(this.#servers.map((stop) => stop()));
    fs.rmSync(this.home, { recursive: true, force: true });
  }
}
