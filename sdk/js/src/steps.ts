/** Write Gherkin steps. Each scenario gets a fresh interpreter, so steps may share variables. */

export { a0 } from "./a0.ts";
export { Refused } from "./calls.ts";
export { step, step as Given, step as Then, step as When } from "./definitions.ts";
export { expect } from "./expect.ts";
export type { Locator, Page } from "./page.ts";
