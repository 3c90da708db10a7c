/** The ways in which a rule, a hook or a step ends early. */

/** The plugin did not behave. */
export class Failure extends Error {
  /** The next step for the author. */
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}

/** It lacks its input, and is reported as skipped with this reason. */
export class Skip extends Error {}

/** A file cannot be read. If nothing catches this, a0kit runs the rule on the other files. */
export class Unreadable extends Skip {}

/** The rule's `options` are wrong in this way. */
export class BadOptions extends Error {}

/** It cannot do its work. That is never held against the plugin. */
export class Trouble extends Error {}

/** Makes a call to a0kit, and throws what `convert` makes of its WIT error. */
export function converting<T, E>(call: () => T, convert: (error: E) => Error): T {
  try {
    return call();
  } catch (error) {
    const isWitError = typeof error === "object" && error !== null && "payload" in error;
    throw isWitError ? convert(error.payload as E) : error;
  }
}
