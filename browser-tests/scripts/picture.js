// Takes the README's picture: `node picture.js FILE`. It shows the board above the flow editor.

import { launch, Person } from "../support/person.js";
import { Project } from "../support/project.js";
import { setUpTeam } from "../support/team.js";

const WIDTH = 1280;
const SCREENS = [
  { address: "#board", text: "Export orders as CSV", height: 460 },
  { address: "#flows/custom:docs", text: "Sound", height: 720 },
];

const [project, browser] = [new Project(), await launch()];
try {
  setUpTeam(project);
  const person = new Person(await browser.newPage());
  await person.open((await project.serve()).url);
  let images = "";
  for (const { address, text, height } of SCREENS) {
    await person.page.setViewport({ width: WIDTH, height });
    await person.go(address);
    await person.sees(text);
    const data = await person.page.screenshot({ encoding: "base64" });
    images += `<img src="data:image/png;base64,${data}" style="border: 1px solid #c9ced8">`;
  }
  const sheet = await browser.newPage();
  await sheet.setContent(`<div style="display: inline-grid; gap: 12px">${images}</div>`);
  await (await sheet.$("div")).screenshot({ path: process.argv[2], omitBackground: true });
} finally {
  await browser.close();
  await project.remove();
}
