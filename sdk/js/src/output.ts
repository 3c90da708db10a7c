/** What a program in the container gave. */

import { Failure } from "./errors.ts";
import { unchecked } from "./unchecked.ts";

const LONGEST_SHOWN = 2000;

export interface Output {
  /** Undefined if it was killed at its time limit. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** By command, the failed output of which only another stream was read. */
const polled = new Map<string, Output>();

/** From now on, the test answers for a failure of this program. */
export function expectRead(output: Output, argv: string[]): Output {
  const { exitCode, stdout, stderr } = output;
  const command = argv.join(" ");
  // A loop that waits for some output fails until the last try.
  unchecked.delete(polled.get(command) ?? output);
  if (exitCode === 0) return output;

  const ending = exitCode === undefined ? "ran out of time" : `exited with ${exitCode}`;
  const said = (stderr || stdout).trim().slice(-LONGEST_SHOWN);
  const message = `\`${command.slice(0, LONGEST_SHOWN)}\` ${ending}, and nothing read its \`exitCode\`${said && `:\n${said}`}`;
  const help = "fix the plugin; if the program may fail, check its `exitCode` or pass `mayFail: true`";
  unchecked.set(output, new Failure(message, help));
  // `grep` and `pgrep` answer "nothing" by failing without a complaint.
  const saysWhy = exitCode === undefined ? undefined : stderr ? "stderr" : "stdout";
  return new Proxy(output, {
    get(_, field) {
      // To print it is not to check it.
      if (field === "toJSON") return () => output;
      if (field === "exitCode" || field === saysWhy) unchecked.delete(output);
      else if (field === "stdout" || field === "stderr") polled.set(command, output);
      return Reflect.get(output, field);
    },
  });
}
