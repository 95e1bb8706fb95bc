// Gives each test a project of its own, and a person in a browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSER, launch, Person } from "./person.js";
import { Project } from "./project.js";

/** Would show a picture and throw, if it were ever taken for markup. */
export const MARKUP = '</script><img src=x onerror="throw 1"><b>bold</b> <!--';

export const TOKEN = `ghp_${"Zq81Lm42".repeat(4)}`;

let browser;
after(async () => (await browser)?.close());

/**
 * `visit` starts the server, and opens its page at an address.
 * @param {string} name
 * @param {(given: {project: Project, person: Person, visit: (address?: string) => ReturnType<Project["serve"]>}) => Promise<void>} play
 */
export function scenario(name, play) {
  test(`${BROWSER}: ${name}`, async () => {
    browser ??= launch();
    const context = await (await browser).createBrowserContext();
    const [project, person] = [new Project(), new Person(await context.newPage())];
    const visit = async (address) => {
      const server = await project.serve();
      await person.open(server.url);
      if (address) await person.go(address);
      return server;
    };
    try {
      await play({ project, person, visit });
      assert.deepEqual(person.errors, []);
    } finally {
      await context.close();
      await project.remove();
    }
  });
}
