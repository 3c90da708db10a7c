/** Turns the errors of calls that reach for A0 into exceptions. */

import type { BrowserError } from "a0kit:hook/browser@0.1.1";
import type { CallError } from "a0kit:hook/errors@0.1.1";

import { converting, Failure, Skip, Trouble } from "./errors.ts";

/** A0 or the page said no. Left alone, that fails the hook or the step. */
export class Refused extends Failure {}

export function call<A extends unknown[], T>(imported: (...args: A) => T, ...args: A): T {
  return converting(() => imported(...args), exception);
}

function exception(error: CallError | BrowserError): Error {
  switch (error.tag) {
    case "not-granted":
      return new Trouble(`\`${error.val}\` is not granted to this component`);
    case "unavailable":
      return new Skip(error.val);
    case "refused":
    case "invalid":
      return new Refused(error.val);
    case "threw":
      return new Refused(`the page threw ${error.val}`);
    case "unmet":
      return new Refused(`expected ${error.val.expected}, found ${error.val.found}`);
    case "other":
      return new Trouble(error.val);
  }
}
