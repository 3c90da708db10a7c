import { createStore } from "/js/AlpineStore.js";
import { callJsonApi } from "/js/api.js";

export const store = createStore("pinnedNotes", {
  notes: [],
  limit: 0,
  loaded: false,

  async refresh(request = {}) {
    const answer = await callJsonApi("/plugins/pinned_notes/notes", request);
    this.notes = answer.notes;
    this.limit = answer.limit;
    this.loaded = true;
  },

  unpin(text) {
    return this.refresh({ unpin: text });
  },

  summary() {
    return `${this.notes.length} of ${this.limit} notes are pinned.`;
  },
});
