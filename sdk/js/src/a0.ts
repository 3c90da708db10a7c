/** The Agent Zero under test. Every call is synchronous; an `await` does no harm. */

import * as artifacts from "a0kit:hook/artifacts@0.1.1";
import * as exec from "a0kit:hook/exec@0.1.1";
import * as requests from "a0kit:hook/http@0.1.1";
import * as lifecycle from "a0kit:hook/lifecycle@0.1.1";
import * as switches from "a0kit:hook/plugin@0.1.1";
import * as snapshots from "a0kit:hook/snapshots@0.1.1";

import { Chat } from "./agent.ts";
import { call } from "./calls.ts";
import { Failure } from "./errors.ts";
import { expectRead, type Output } from "./output.ts";
import { Page } from "./page.ts";
import { repo } from "./repo.ts";

type Config = Record<string, unknown>;

const encode = (content: string | Uint8Array): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;
const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export class Response {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Record<string, string>;
  readonly body: Uint8Array;

  constructor({ status, headers, body }: requests.Response) {
    this.status = status;
    this.headers = Object.fromEntries(headers);
    this.body = body;
  }

  text(): string {
    return decode(this.body);
  }

  json<T = Record<string, unknown>>(): T {
    try {
      return JSON.parse(this.text());
    } catch {
      throw new Failure(`expected JSON, found the status ${this.status} with ${JSON.stringify(this.text().slice(0, 200))}`);
    }
  }
}

export interface RunOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string;
  seconds?: number;
  /** Lets the program fail although nothing reads its exit code. */
  mayFail?: boolean;
}

/** Requests as A0's logged-in user. Any status is a response. */
const http = {
  get: (path: string): Response => http.send("GET", path),

  post: (path: string, json: unknown = {}): Response =>
    http.send("POST", path, { "content-type": "application/json" }, JSON.stringify(json)),

  send: (method: string, path: string, headers: Record<string, string> = {}, body: string | Uint8Array = ""): Response =>
    new Response(call(requests.send, { method, path, headers: Object.entries(headers), body: encode(body) })),
};

/** Programs and files in A0's container, as root. */
const container = {
  /** Runs a program, without a shell. If it fails, so does the test, unless it reads the exit code. */
  run(argv: string[], { env = {}, cwd, input = "", seconds, mayFail }: RunOptions = {}): Output {
    const timeLimitMs = seconds === undefined ? undefined : Math.round(seconds * 1000);
    const ran = call(exec.run, { argv, env: Object.entries(env), cwd, input: encode(input), timeLimitMs });
    const output = { exitCode: ran.exitCode, stdout: decode(ran.stdout), stderr: decode(ran.stderr) };
    return mayFail ? output : expectRead(output, argv);
  },

  /** Runs code in the interpreter and the folder of A0 itself. */
  python: (code: string, options: RunOptions = {}): Output =>
    container.run([exec.python(), "-B", "-c", code], { cwd: "/a0", ...options }),

  /** Undefined if no regular file is at this absolute path. */
  read: (path: string): Uint8Array | undefined => call(exec.readFile, path),

  /** How it differs from before the plugin's first install. */
  changes: (): snapshots.ContainerChanges => call(snapshots.container),
};

/** The plugin under test. */
const plugin = {
  get name(): string {
    return lifecycle.pluginName();
  },

  /** The files in its package, by their paths inside the plugin. */
  get files(): string[] {
    return lifecycle.packagedFiles();
  },

  isEnabled: (): boolean => call(switches.isEnabled),

  setEnabled: (enabled: boolean): void => call(switches.setEnabled, enabled),

  /** What the plugin reads: the saved configuration, or else the defaults. */
  config: (): Config => JSON.parse(call(switches.config)),

  defaultConfig: (): Config => JSON.parse(call(switches.defaultConfig)),

  /** Saves `config`, laid over the defaults, in place of what was saved before. */
  saveConfig: (config: Config): void => call(switches.saveConfig, JSON.stringify(config)),
};

/** All that a hook or a step can reach. */
export const a0 = {
  http,
  container,
  plugin,
  /** The chat of this hook or scenario. It opens with the first message. */
  agent: new Chat(),
  page: new Page(),
  repo,

  get stage(): string {
    return lifecycle.stage();
  },

  get case(): string {
    return lifecycle.caseName();
  },

  /** The case's `config`, without the plugin's defaults. */
  get caseConfig(): Config {
    return JSON.parse(lifecycle.caseConfig());
  },

  /** Writes a file among the run's evidence. */
  saveArtifact: (name: string, content: string | Uint8Array): void => call(artifacts.save, name, encode(content)),
};

export type A0 = typeof a0;
