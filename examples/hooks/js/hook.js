import { expect, hook } from "a0kit/hook";

hook("web files are served", ({ http, plugin }) => {
  for (const path of plugin.files.filter((path) => path.startsWith("webui/"))) {
    const reply = http.get(`/plugins/${plugin.name}/${path}`);
    expect(reply.status, `the status of ${path}`).toBe(200);
  }
});
