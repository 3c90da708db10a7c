/** Chats with A0's agent, in which the test plays the model. */

import * as agent from "a0kit:hook/agent@0.1.1";

import { call, Refused } from "./calls.ts";

export type LogItem = agent.LogItem;

/** Each `say` and `call` plays a whole turn, and throws `Refused` if that fails. */
export class Chat {
  readonly #limit: number | undefined;
  #id: string | undefined;
  #hasFailed = false;

  constructor(seconds?: number) {
    this.#limit = seconds === undefined ? undefined : Math.round(seconds * 1000);
  }

  /** Another chat, with an empty history. `seconds` is how long A0 may be busy, in place of a minute. */
  newChat({ seconds }: { seconds?: number } = {}): Chat {
    return new Chat(seconds);
  }

  /** Sends the user's message, and lets the model answer. Gives the reply as the user gets it. */
  say(text: string, { answer }: { answer?: string } = {}): string {
    const chat = this.#open();
    const state = call(agent.say, chat, text, this.#limit);
    return this.#finish(chat, answer === undefined ? state : this.#respond(chat, state, { tag: "answer", val: answer }));
  }

  /** Lets the model call a tool, and gives the tool's result. */
  call(tool: string, toolArguments: Record<string, unknown> = {}): string {
    const request = { name: tool, arguments: JSON.stringify(toolArguments) };
    const chat = this.#open();
    const state = call(agent.say, chat, `Use the tool ${tool}.`, this.#limit);
    const before = this.#read();
    this.#finish(chat, this.#respond(chat, state, { tag: "call", val: request }));
    const after = this.#read();
    const result = after.toolResults[before.toolResults.length];
    if (result?.found) return result.text;
    if (result) throw new Refused(`A0 cannot find or import the tool \`${tool}\``);
    const warning = after.log.slice(before.log.length).find(({ kind }) => kind === "warning");
    throw new Refused(`the tool \`${tool}\` gave no result${warning ? `, and A0 warns: ${warning.content}` : ""}`);
  }

  /** All the text that the model got when it was last asked. */
  prompt(): string {
    const request = this.#read().requests.findLast(({ scripted }) => scripted);
    if (!request) throw new Refused("A0 has not asked the model in this chat");
    return request.messages.map(({ content }) => content).join("\n\n");
  }

  /** What the web UI shows in the chat. */
  log(): LogItem[] {
    return this.#read().log;
  }

  #open(): string {
    if (this.#id === undefined || this.#hasFailed) this.#id = call(agent.newChat);
    this.#hasFailed = false;
    return this.#id;
  }

  #read(): agent.Conversation {
    if (this.#id === undefined) throw new Refused("nothing has been said in this chat");
    return call(agent.read, this.#id);
  }

  #respond(chat: string, state: agent.State, reply: agent.Reply): agent.State {
    return state.tag === "asking" ? call(agent.respond, chat, reply, this.#limit) : state;
  }

  #finish(chat: string, state: agent.State): string {
    const ended = state.tag === "asking" ? call(agent.finish, chat, this.#limit) : state;
    if (ended.tag === "answered") return ended.val;
    this.#hasFailed = true;
    call(agent.stop, chat);
    throw new Refused(problem(ended));
  }
}

function problem(state: agent.State): string {
  switch (state.tag) {
    case "failed":
      return `the turn failed: ${state.val}`;
    case "busy":
      return `the turn did not end in time; A0 is busy with: ${state.val}`;
    default:
      return "the turn does not end, however often the model answers";
  }
}
