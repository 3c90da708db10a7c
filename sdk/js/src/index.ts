/** Write a0kit rules in JavaScript. `a0kit/hook` and `a0kit/steps` add a running Agent Zero. */

export { BadOptions, Failure, Skip, Trouble, Unreadable } from "./errors.ts";
export { expect } from "./expect.ts";
export type { Edit, Entry, Fact, Finding, Repo } from "./repo.ts";
export { type Level, type Manual, rule } from "./rules.ts";
