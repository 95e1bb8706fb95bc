// A reverse proxy with `https` on loopback, as a user's own would be.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";

/** It keeps the `Host` header. Set `target` to the port behind it. @param {string} folder For its key. */
export async function startProxy(folder) {
  const file = path.join(folder, "proxy.pem");
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
  const cert = execFileSync("openssl", [...request.split(" "), "-keyout", file], { stdio: "pipe" });
  const proxy = { target: 0, url: "", close() {} };
  const server = https.createServer({ key: fs.readFileSync(file), cert }, (asked, answer) => {
    const { url, method, headers } = asked;
    const onward = http.request(
      { host: "127.0.0.1", port: proxy.target, path: url, method, headers },
      (got) => got.pipe(answer.writeHead(got.statusCode, got.headers)),
    );
    asked.pipe(onward.on("error", () => answer.destroy()));
    answer.on("close", () => onward.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `https://localhost:${server.address().port}`;
  proxy.close = () => server.close().closeAllConnections();
  return proxy;
}
