// Times the review of a change of 500 files, in a project of its own.

import { manyFiles, startChange } from "../support/change.js";
import { Project } from "../support/project.js";

/**
 * For each round, the milliseconds from following a link to the review until its first file's lines
 * are drawn. Each round has a new server, which has read no change yet.
 * @param {import("../support/person.js").Person} person @param {number} rounds
 */
export async function firstFileTimes(person, rounds) {
  const [project, times] = [new Project(), []];
  try {
    const change = startChange(project, manyFiles("before"));
    change.commit(manyFiles("after"));
    change.handIn();
    for (let round = 0; round < rounds; round++) {
      const server = await project.serve();
      await person.page.goto("about:blank");
      await person.open(server.url);
      const start = performance.now();
      await person.go("#review/cart");
      await person.sees("n0_0 = after", ".changed-file");
      await person.page.evaluate(() => new Promise(requestAnimationFrame));
      times.push(performance.now() - start);
      await server.stop();
    }
    return times;
  } finally {
    await project.remove();
  }
}
