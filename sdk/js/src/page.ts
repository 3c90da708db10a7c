/** A page of Chromium on the A0 under test. Actions, reads and expectations wait by themselves. */

import * as browser from "a0kit:hook/browser@0.1.1";

import { call } from "./calls.ts";

/** A function, or its source. It runs in the page, so it can use no variable of the guest. */
type PageFunction<A> = string | ((argument: A) => unknown);

/** The document or some of its elements, to look for others in. */
class Scope {
  protected readonly queries: browser.Locator;

  constructor(queries: browser.Locator = []) {
    this.queries = queries;
  }

  css(selector: string): Locator {
    return this.narrow({ tag: "css", val: selector });
  }

  /** The innermost elements that show this text. */
  text(text: string): Locator {
    return this.narrow({ tag: "text", val: text });
  }

  /** By ARIA role, such as `button`, and accessible name. */
  role(role: string, name?: string): Locator {
    return this.narrow({ tag: "role", val: [role, name] });
  }

  /** The form fields with this label or placeholder. */
  label(text: string): Locator {
    return this.narrow({ tag: "label", val: text });
  }

  protected narrow(query: browser.Query): Locator {
    return new Locator([...this.queries, query]);
  }
}

/** A way to find elements. Actions and reads demand exactly one that is visible. */
export class Locator extends Scope {
  hasText(text: string): Locator {
    return this.narrow({ tag: "has-text", val: text });
  }

  /** 0 is the first, and -1 the last. */
  nth(index: number): Locator {
    return this.narrow({ tag: "nth", val: index });
  }

  click(): void {
    call(browser.click, this.queries);
  }

  hover(): void {
    call(browser.hover, this.queries);
  }

  fill(text: string): void {
    call(browser.fill, this.queries, text);
  }

  readText(): string {
    return call(browser.readText, this.queries);
  }

  readAttribute(name: string): string | undefined {
    return call(browser.readAttribute, this.queries, name);
  }

  isChecked(): boolean {
    return call(browser.isChecked, this.queries);
  }

  /** How many are visible at this moment. It does not wait. */
  count(): number {
    return call(browser.count, this.queries);
  }

  expectVisible(): void {
    call(browser.expect, this.queries, { tag: "visible" });
  }

  expectHidden(): void {
    call(browser.expect, this.queries, { tag: "hidden" });
  }

  expectCount(count: number): void {
    call(browser.expect, this.queries, { tag: "count", val: count });
  }

  expectText(part: string): void {
    call(browser.expect, this.queries, { tag: "text", val: part });
  }

  expectValue(value: string): void {
    call(browser.expect, this.queries, { tag: "value", val: value });
  }

  expectChecked(checked = true): void {
    call(browser.expect, this.queries, { tag: "checked", val: checked });
  }

  expectEnabled(enabled = true): void {
    call(browser.expect, this.queries, { tag: "enabled", val: enabled });
  }
}

/** It is logged in, and shows A0's web UI from the start. */
export class Page extends Scope {
  visit(path: string): void {
    call(browser.visit, path);
  }

  /** A key or a chord, such as `Enter` or `Control+K`. */
  press(keys: string): void {
    call(browser.press, keys);
  }

  /** Calls a function in the page, and awaits it. The argument and the result travel as JSON. */
  evaluate<A>(script: PageFunction<A>, argument?: A): unknown {
    return JSON.parse(call(browser.evaluate, String(script), JSON.stringify(argument ?? null)));
  }

  /** Repeats `evaluate` until its result is truthy. `expected` names that state. */
  waitFor<A>(expected: string, script: PageFunction<A>, argument?: A): unknown {
    return JSON.parse(call(browser.waitFor, String(script), JSON.stringify(argument ?? null), expected));
  }

  /** How long each later call may wait. */
  setWait(seconds: number): void {
    browser.setWait(Math.round(seconds * 1000));
  }

  screenshot(name: string): void {
    call(browser.screenshot, name);
  }
}
