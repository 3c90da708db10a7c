// One scenario's page, and the steps and hooks that run on it.
import type { EventEmitter } from "node:events";
import { stripVTControlCharacters } from "node:util";

import type { Browser, Dialog, Page } from "@playwright/test";

import { type Caller, callers } from "./caller.ts";
import { asksFor, type Fixtures, fixturesOf, type StepInfo } from "./fixtures.ts";
import { type Body, type Hook, type Moment, placeIn, Registry, Skip } from "./registry.ts";
import { checkAssertions, finishPromises } from "./unawaited.ts";

/** How far a step got. After `needsPage` the host loads A0's web UI and calls `resume`. */
export type Progress = "passed" | "needsPage" | { failed: string } | { skipped: string };

export interface Opening {
  title: string;
  tags: string[];
  /** Of its feature. */
  path: string;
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
  /** One for each step and each run of hooks so far. */
  readonly #callers: Caller[] = [];
  /** False while a step runs that is not Playwright's. */
  #isRunning = false;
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
    this.#fixtures = fixturesOf(page, opening);
    page.on("dialog", (dialog) => this.#answer(dialog));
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

  /** A `Given` or a `When` may leave a promise for a later step to await. A `Then` may not. */
  step(body: Body, args: unknown[], isOutcome: boolean): Promise<Progress> {
    return this.#start(async (caller) => {
      if ((await this.#call(body, args)) === false) throw new Error("the step returned false");
      checkAssertions(caller.begun);
      if (isOutcome) await finishPromises(() => caller.begun);
    });
  }

  /** After the last step, waits for what the steps have left running. */
  finish(): Promise<Progress> {
    return this.#start(() => finishPromises(() => this.#callers.flatMap((caller) => caller.begun)));
  }

  /** `step` is the latest one, wherever it is defined, and `failure` says why it failed. */
  hooks(moment: Moment, step: StepInfo, failure: string | null): Promise<Progress> {
    const error = failure === null ? undefined : new Error(failure);
    Object.assign(this.#fixtures.$step, { title: step.title, docStringType: step.docStringType ?? undefined, error });
    if (error) Object.assign(this.#fixtures.$testInfo, { status: "failed", error });
    const { hooks, prepared } = Registry.current;
    const at = (which: Moment) => hooks.filter((hook) => hook.moment === which && (which === "afterAll" || hook.applies(this.opening.tags)));
    const run = async ({ body }: Hook) => void (await this.#call(body, []));
    return this.#start(async (caller) => {
      for (const hook of moment === "before" ? at("beforeAll") : []) {
        if (!prepared.has(hook)) prepared.set(hook, run(hook));
        await prepared.get(hook);
      }
      for (const hook of moment === "after" || moment === "afterAll" ? at(moment).reverse() : at(moment)) await run(hook);
      checkAssertions(caller.begun);
      // What a hook leaves running, such as a server, is no step's check.
      caller.begun.length = 0;
    });
  }

  /** Identifies the call in which the latest step is waiting for the page, or has waited in vain. */
  wait(): number | null {
    return this.#callers.at(-1)?.wait ?? null;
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

  async #call(body: Body, args: unknown[]): Promise<unknown> {
    if (!this.#listsPlugins && asksFor(body, "pluginsPage")) {
      this.#listsPlugins = true;
      await this.#fixtures.pluginsPage.open();
    }
    return body.call(this.#world, this.#fixtures, ...args);
  }

  /** Unless a step listens for it, Playwright's steps expect a dialog dismissed, and all others accepted. */
  #answer(dialog: Dialog): void {
    const listeners = [this.page, this.page.context()].map((it) => (it as unknown as EventEmitter).listenerCount("dialog"));
    if (listeners[0] > 1 || listeners[1] > 0) return;
    const accepts = !this.#isRunning || dialog.type() === "beforeunload";
    (accepts ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
  }

  #start(work: (caller: Caller) => Promise<void>): Promise<Progress> {
    const ended = (error: unknown): Progress => (error instanceof Skip ? { skipped: error.message } : { failed: describe(error) });
    const caller: Caller = {
      wait: null,
      begun: [],
      testInfo: this.#fixtures.$testInfo,
      usePage: (navigates) => this.#usePage(navigates),
      fail: (error) => {
        this.#stray ??= ended(error);
        this.#interrupt(this.#stray);
      },
    };
    this.#callers.push(caller);
    this.#isRunning = true;
    // The first call to the page may come before `#progress` listens, so the work starts after it.
    this.#ending = Promise.resolve().then(() => callers.run(caller, work, caller)).then(() => "passed", ended);
    return this.#progress();
  }

  async #progress(): Promise<Progress> {
    const interrupted = new Promise<Progress>((resolve) => (this.#interrupt = resolve));
    const progress = await Promise.race([this.#ending, interrupted]);
    this.#isRunning = progress === "needsPage";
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
