/** The rules that a script has declared. */

import type * as wit from "a0kit:policy/rules@0.1.1";

import { type Repo, repo } from "./repo.ts";

export type Level = wit.Level;

export interface Manual {
  /** `family/name`, in lower case with hyphens. */
  id: string;
  /** One line: when it fires. */
  summary: string;
  /** Markdown: what a user would suffer, and how to mend it. */
  explanation?: string;
  /** One for all profiles, or one for each. The default is `error`. */
  level?: Level | Record<string, Level>;
  /** Files on which it fires. */
  bad?: Record<string, string>;
  /** Files on which it does not. */
  good?: Record<string, string>;
  enforces?: string[];
  /** Bars a repository from waiving or lowering it. */
  mandatory?: boolean;
  /** Makes it warn at most, until a repository raises it. */
  reportOnly?: boolean;
}

export const declared = new Map<string, { manual: wit.Rule; check: () => unknown }>();

/** a0kit lists the rules once, when the script's top level has run. */
export const listing = { isClosed: false };

/** Declares a static rule. */
export function rule(manual: Manual, check: (repo: Repo) => void | Promise<void>): void {
  declare(manual, "check", () => check(repo));
}

export function declare(manual: Manual, stage: string, check: () => unknown): void {
  const { id, summary, explanation = "", level = "error", bad = {}, good = {}, enforces = [] } = manual;
  if (listing.isClosed) throw new Error(`\`${id}\` is declared too late to run; declare it at the top level, before any \`await\``);
  if (declared.has(id)) throw new Error(`two rules have the id \`${id}\``);
  const levels = Object.entries<Level>(typeof level === "string" ? { plugin: level, strict: "error" } : level);
  const flags = Object.entries({ mandatory: manual.mandatory, "report-only": manual.reportOnly });
  const attributes = flags.filter(([, isSet]) => isSet).map(([name]): [string, string] => [name, "true"]);
  const [badExample, goodExample] = [Object.entries(bad), Object.entries(good)];
  declared.set(id, { manual: { id, summary, explanation, badExample, goodExample, levels, enforces, stage, attributes }, check });
}
