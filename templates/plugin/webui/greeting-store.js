import { createStore } from "/js/AlpineStore.js";
import { callJsonApi } from "/js/api.js";

// All plugins share the names of stores, so this one starts with the plugin's.
export const store = createStore("my_plugin_greeting", {
  text: "",

  async load() {
    const answer = await callJsonApi("/plugins/my_plugin/greeting", {});
    this.text = answer.text;
  },
});
