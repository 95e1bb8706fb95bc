// Takes the README's picture: `node picture.js FILE`. It shows the review of a change.

import { CART, startChange } from "../support/change.js";
import { launch, Person } from "../support/person.js";
import { Project } from "../support/project.js";

const [project, browser] = [new Project(), await launch()];
try {
  const change = startChange(project, { "src/cart.js": CART });
  change.commit({
    "src/cart.js": CART.replace("item.price", "item.price * item.quantity"),
    "test/cart.test.js": "assert.equal(total([{ price: 3, quantity: 2 }]), 6);\n",
  });
  project.ok("verify cart test");
  change.handIn();
  project.ok(["task", "comment", "cart", "src/cart.js:4", "Do saved carts have a quantity?"]);
  project.ok(["task", "resolve", "cart", "1", "--note", "Yes, it is filled in when they load."]);
  const person = new Person(await browser.newPage());
  await person.page.setViewport({ width: 1280, height: 720 });
  await person.open((await project.serve()).url);
  await person.go("#review/cart");
  await person.sees("item.quantity");
  await person.page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await project.remove();
}
