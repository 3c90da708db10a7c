// One scenario's page, and the steps and hooks that run on it.
import { stripVTControlCharacters } from "node:util";

import type { Browser, Page } from "@playwright/test";

import { asksFor, type Fixtures, fixturesOf } from "./fixtures.ts";
import { type Caller, callers } from "./intercept.ts";
import { type Body, placeIn, Registry, Skip } from "./registry.ts";

/** How far a step got. After `needsPage` the host loads A0's web UI and calls `resume`. */
export type Progress = "passed" | "needsPage" | { failed: string } | { skipped: string };

export interface Opening {
  title: string;
  tags: string[];
  viewport: [number, number];
  trace: boolean;
}

export function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const place = placeIn(error.stack);
  const message = stripVTControlCharacters(error.name === "Error" ? error.message : String(error));
  return message.trim().replaceAll(/\n\s*\n/g, "\n").toWellFormed() + (place ? `\nat ${place}` : "");
}

export class Scenario {
  /** The `this` of its steps. */
  readonly #world = {};
  readonly #fixtures: Fixtures;
  #blank = true;
  #loading: Promise<void> | undefined;
  #loaded = (): void => undefined;
  #ending: Promise<Progress> = Promise.resolve("passed");
  #interrupt: (progress: Progress) => void = () => undefined;
  #listsPlugins = false;
  /** An error that nobody awaited. It fails the step that runs, or else the next one. */
  #stray: Progress | undefined;

  private constructor(
    readonly page: Page,
    readonly opening: Opening,
  ) {
    this.#fixtures = fixturesOf(page, opening.title, opening.tags);
  }

  static async open(browser: Browser, opening: Opening): Promise<Scenario> {
    const [width, height] = opening.viewport;
    const context = await browser.newContext({ baseURL: process.env.A0_BASE_URL ?? "", viewport: { width, height } });
    // Snapshots hold the page and all that A0 sent it, which under `--url` is the user's data.
    const snapshots = Boolean(process.env.A0_CONTAINER);
    if (opening.trace) await context.tracing.start({ title: opening.title, snapshots });
    return new Scenario(await context.newPage(), opening);
  }

  /** The page's id in the DevTools protocol. */
  async target(): Promise<string> {
    const session = await this.page.context().newCDPSession(this.page);
    const { targetInfo } = await session.send("Target.getTargetInfo");
    await session.detach();
    return targetInfo.targetId;
  }

  step(body: Body, args: unknown[], waitLimit: number | null): Promise<Progress> {
    return this.#start(waitLimit, () => this.#call(body, args));
  }

  hooks(moment: keyof Registry["hooks"]): Promise<Progress> {
    const registry = Registry.current;
    const run = async (which: typeof moment) => {
      const hooks = registry.hooks[which].filter((hook) => hook.applies(this.opening.tags));
      for (const { body } of which.startsWith("after") ? hooks.reverse() : hooks) await this.#call(body, []);
    };
    return this.#start(null, async () => {
      if (moment === "before") await (registry.prepared ??= run("beforeAll"));
      await run(moment);
    });
  }

  resume(): Promise<Progress> {
    this.#loading = undefined;
    const progress = this.#progress();
    this.#loaded();
    return progress;
  }

  async saveTrace(path: string): Promise<void> {
    await this.page.context().tracing.stop({ path });
  }

  async #call(body: Body, args: unknown[]): Promise<void> {
    if (!this.#listsPlugins && asksFor(body, "pluginsPage")) {
      this.#listsPlugins = true;
      await this.#fixtures.pluginsPage.open();
    }
    await body.call(this.#world, this.#fixtures, ...args);
  }

  #start(waitLimit: number | null, work: () => Promise<void>): Promise<Progress> {
    const ended = (error: unknown): Progress => (error instanceof Skip ? { skipped: error.message } : { failed: describe(error) });
    const caller: Caller = {
      waitLimit,
      usePage: (navigates) => this.#usePage(navigates),
      fail: (error) => {
        this.#stray ??= ended(error);
        this.#interrupt(this.#stray);
      },
    };
    // The first call to the page may come before `#progress` listens, so the work starts after it.
    this.#ending = Promise.resolve().then(() => callers.run(caller, work)).then(() => "passed", ended);
    return this.#progress();
  }

  async #progress(): Promise<Progress> {
    const interrupted = new Promise<Progress>((resolve) => (this.#interrupt = resolve));
    const progress = await Promise.race([this.#ending, interrupted]);
    const stray = this.#stray;
    this.#stray = undefined;
    return stray ?? progress;
  }

  #usePage(navigates: boolean): Promise<void> | undefined {
    if (this.#blank && !navigates) {
      this.#loading = new Promise((resolve) => (this.#loaded = resolve));
      this.#interrupt("needsPage");
    }
    this.#blank = false;
    return this.#loading;
  }
}
