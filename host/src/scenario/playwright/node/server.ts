// Answers the calls of `../mod.rs`, on the descriptors 3 and 4.
import { Socket } from "node:net";
import { pathToFileURL } from "node:url";

import { type Browser, chromium } from "@playwright/test";

import { callers } from "./caller.ts";
import type { StepInfo } from "./fixtures.ts";
import { intercept } from "./intercept.ts";
import { lacks } from "./refuse.ts";
import { type Body, type Moment, Registry } from "./registry.ts";
import { describe, type Opening, Scenario } from "./scenario.ts";
import { DataTable } from "./table.ts";
import { watchPromises } from "./unawaited.ts";

interface Loading {
  stepFiles: string[];
  /** Files such as `behaviour.mjs`, each of which is one step. */
  scripts: string[];
  /** The texts of all steps. Only JavaScript can match its own regular expressions. */
  texts: string[];
  /** The tags of each scenario. */
  tagLists: string[][];
  env: Record<string, string>;
}

interface Running {
  scenario: number;
  /** An index into the definitions, or a script's path. */
  step: number | string;
  args: unknown[];
  table: string[][] | null;
  docString: string | null;
  isOutcome: boolean;
}

let browser: Browser;
let pass = 0;
const scripts = new Map<string, Body>();
const scenarios = new Map<number, Scenario>();

function known<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("the step files define other steps each time they load");
  return value;
}

async function importFresh(path: string): Promise<Record<string, unknown>> {
  return (await import(`${pathToFileURL(path).href}?pass=${String(pass)}`)) as Record<string, unknown>;
}

async function importScript(path: string): Promise<void> {
  const exports = await importFresh(path);
  const body = exports.default ?? exports.behaviour;
  if (typeof body !== "function") throw new Error("it exports no function, by default or as `behaviour`");
  scripts.set(path, body as Body);
}

function describeLoading(error: unknown): string {
  const [, module = "", name = ""] = /module '(.*(?:playwright|bdd-fixtures).*)' does not provide an export named '(.*)'/.exec(String(error)) ?? [];
  return name ? lacks(`\`${name}\` in \`${module}\``) : describe(error);
}

const methods = {
  async connect({ endpoint }: { endpoint: string }) {
    browser = await chromium.connectOverCDP(endpoint, { timeout: 0 });
    intercept(browser);
    watchPromises();
    // Playwright would dismiss the dialogs of the host's own pages.
    browser.contexts()[0]?.on("dialog", () => undefined);
  },

  async load({ stepFiles, scripts, texts, tagLists, env }: Loading) {
    Object.assign(process.env, env);
    Registry.current = new Registry();
    pass += 1;
    const faults: [string, string][] = [];
    for (const path of [...stepFiles, ...scripts]) {
      const loading = scripts.includes(path) ? importScript(path) : importFresh(path);
      await loading.catch((error: unknown) => faults.push([path, describeLoading(error)]));
    }
    const definitions = Registry.current.steps.map(({ pattern, source, applies }) => {
      const notFor = tagLists.filter((tags) => !applies(tags));
      if (typeof pattern === "string") return { pattern, source, notFor };
      const matches = texts.map((text) => [text, new RegExp(pattern).exec(text)?.slice(1)] as const);
      return { pattern: String(pattern), source, notFor, matches: Object.fromEntries(matches) };
    });
    return { definitions, faults, hooked: tagLists.filter((tags) => Registry.current.hooksFor(tags).length > 0) };
  },

  async open({ scenario, ...opening }: Opening & { scenario: number }) {
    const opened = await Scenario.open(browser, opening);
    scenarios.set(scenario, opened);
    return [await opened.target(), Registry.current.hooksFor(opening.tags).some((hook) => hook.moment.startsWith("after"))];
  },

  step({ scenario, step, args, table, docString, isOutcome }: Running) {
    const body = known(typeof step === "string" ? scripts.get(step) : Registry.current.steps[step]?.body);
    const extra = [table && new DataTable(table), docString].filter((argument) => argument !== null);
    return known(scenarios.get(scenario)).step(body, [...args, ...extra], isOutcome);
  },

  hooks: ({ scenario, moment, step, failure }: { scenario: number; moment: Moment; step: StepInfo; failure: string | null }) =>
    known(scenarios.get(scenario)).hooks(moment, step, failure),

  finish: ({ scenario }: { scenario: number }) => known(scenarios.get(scenario)).finish(),

  wait: ({ scenario }: { scenario: number }) => known(scenarios.get(scenario)).wait(),

  resume: ({ scenario }: { scenario: number }) => known(scenarios.get(scenario)).resume(),

  saveTrace: ({ scenario, path }: { scenario: number; path: string }) => known(scenarios.get(scenario)).saveTrace(path),

  async close({ scenario }: { scenario: number }) {
    const context = scenarios.get(scenario)?.page.context();
    scenarios.delete(scenario);
    await context?.close();
  },

  ping: () => browser.isConnected(),
};

const output = new Socket({ fd: 4, readable: false });

async function answer(frame: string): Promise<void> {
  const { id, method, params } = JSON.parse(frame) as { id: number; method: keyof typeof methods; params: never };
  const send = (reply: object) => output.write(`${JSON.stringify({ id, ...reply })}\0`);
  try {
    send({ result: await methods[method](params) });
  } catch (error) {
    send({ error: { message: describe(error) } });
  }
}

// Node also sends a rejection that nobody awaited here.
process.on("uncaughtException", (error) => {
  console.error(error);
  callers.getStore()?.fail(error);
});

let unfinished = "";
for await (const chunk of new Socket({ fd: 3, writable: false }).setEncoding("utf8")) {
  const frames = (unfinished + String(chunk)).split("\0");
  unfinished = frames.pop() ?? "";
  for (const frame of frames) void answer(frame);
}
process.exit();
