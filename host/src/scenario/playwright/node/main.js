// The entry point. Node 20 reads no TypeScript, so the loader comes first.
import { register } from "node:module";

register("./loader.js", import.meta.url);
await import("./server.ts");
