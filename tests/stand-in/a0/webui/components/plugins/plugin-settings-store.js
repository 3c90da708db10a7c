import { createStore } from "/js/AlpineStore.js";
import { callJsonApi, fetchApi } from "/js/api.js";

export const store = createStore("pluginSettingsPrototype", {
  pluginName: "",
  settings: {},
  agentProfiles: [{ key: "developer" }],
  agentProfileKey: "",
  perAgentConfig: false,
  perProjectConfig: false,

  async send(action, more) {
    const body = JSON.stringify({ action, plugin_name: this.pluginName, agent_profile: this.agentProfileKey, ...more });
    const response = await fetchApi("/plugins", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return response.json().catch(() => ({}));
  },

  async openConfig(pluginName) {
    const { plugins } = await callJsonApi("/plugins_list", { filter: { custom: true } });
    const plugin = plugins.find(({ name }) => name === pluginName);
    if (!plugin?.has_config_screen) throw new Error(`Plugin "${pluginName}" has no config screen.`);
    Object.assign(this, { pluginName, agentProfileKey: "", perAgentConfig: plugin.per_agent_config });
    await this.loadSettings();
    await globalThis.openModal("/components/plugins/plugin-settings.html");
  },

  /** The page keeps its elements, and gets a new `config`. */
  async loadSettings() {
    this.settings = (await this.send("get_config")).data ?? {};
  },

  async save() {
    if ((await this.send("save_config", { settings: this.settings })).ok) globalThis.closeModal();
  },
});
