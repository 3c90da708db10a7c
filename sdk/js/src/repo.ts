/** A rule's view of the repository. */

import * as facts from "a0kit:policy/a0@0.1.1";
import * as findings from "a0kit:policy/findings@0.1.1";
import * as files from "a0kit:policy/repo@0.1.1";
import * as settings from "a0kit:policy/settings@0.1.1";

import { converting, Skip, Trouble, Unreadable } from "./errors.ts";

export type Entry = files.Entry;
export type Fact = facts.Fact;

/** Start and end, as indices of `Repo.text(path)`. */
type Span = readonly [number, number];

/** A replacement that `check --fix` may make unasked. */
export interface Edit {
  path: string;
  span: Span;
  replacement: string;
}

/** What a finding has besides its message. */
export interface Finding {
  path?: string;
  /** Lines and columns count from 1. */
  line?: number;
  column?: number;
  span?: Span;
  /** The next step for the author. */
  help?: string;
  /** Why it is only a warning. */
  lower?: string;
  /** Masks the text at `span` all over the report. */
  conceal?: boolean;
  edits?: Edit[];
}

/** The repository under test. Paths are relative to its root and use `/`. */
export class Repo {
  #entries: Map<string, Entry> | undefined;

  /** Everything but folders, in the order of the paths. */
  get entries(): ReadonlyMap<string, Entry> {
    return (this.#entries ??= new Map(files.entries().map((entry) => [entry.path, entry])));
  }

  exists(path: string): boolean {
    return this.entries.has(path);
  }

  /** The file's exact bytes. Throws `Unreadable`. */
  read(path: string): Uint8Array {
    return converting(() => files.read(path), unreadable(path));
  }

  /** The file's text, without a byte order mark and with LF line ends. Throws `Unreadable`. */
  text(path: string): string {
    return converting(() => files.readText(path), unreadable(path));
  }

  /** The repository path of a file of the plugin. Skips the rule when there is no plugin. */
  pluginPath(path: string): string {
    const folder = files.pluginDir();
    if (folder === undefined) throw new Skip("no plugin was found");
    return folder ? `${folder}/${path}` : path;
  }

  get profile(): string {
    return settings.profile();
  }

  /** The running rule's `options`. */
  get options(): Record<string, unknown> {
    return JSON.parse(settings.options());
  }

  /** A top-level key of `a0kit.yml`, or null. */
  setting(key: string): unknown {
    return JSON.parse(settings.get(key) ?? "null");
  }

  /** What releases of Agent Zero offer under the names that start with `prefix`. */
  facts(kind: string, prefix = ""): Fact[] {
    return facts.search(kind, prefix);
  }

  /** Records a fault, and goes on. */
  report(message: string, { path, line, column = 1, span, help, lower, conceal, edits = [] }: Finding = {}): void {
    const finding = new findings.Finding(message);
    if (path !== undefined && span) finding.span(path, ...this.#inBytes(path, span));
    else if (path !== undefined && line !== undefined) finding.at(path, line, column);
    else if (path !== undefined) finding.inFile(path);
    if (help !== undefined) finding.help(help);
    if (lower !== undefined) finding.lower(lower);
    if (conceal) finding.conceal();
    for (const edit of edits) finding.edit(edit.path, ...this.#inBytes(edit.path, edit.span), edit.replacement);
  }

  #inBytes(path: string, [start, end]: Span): Span {
    const text = this.text(path);
    const offset = (index: number): number => new TextEncoder().encode(text.slice(0, index)).length;
    return [offset(start), offset(end)];
  }
}

export const repo = new Repo();

function unreadable(path: string): (error: files.ReadError) => Error {
  return (error) => {
    switch (error.tag) {
      case "other":
        return new Trouble(`\`${path}\` cannot be read: ${error.val}`);
      case "not-found":
        return new Unreadable(`\`${path}\` does not exist`);
      case "too-large":
        return new Unreadable(`\`${path}\` is larger than the limit of ${error.val} bytes`);
      case "not-utf8":
        return new Unreadable(`\`${path}\` is not UTF-8`);
      default:
        return new Unreadable(`\`${path}\` is not a regular file`);
    }
  };
}
