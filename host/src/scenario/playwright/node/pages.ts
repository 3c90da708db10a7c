// The page objects that the devkit exports, under its names, so that existing steps keep working.
import { expect, type Locator, type Page } from "@playwright/test";

const SLOW = { timeout: 30_000 };

/** Every page arrives that way. */
export const suppressOnboarding = (): Promise<void> => Promise.resolve();

export async function dismissFirstRunModals(page: Page): Promise<void> {
  const modals = page.locator(".modal.show");
  for (let open = await modals.count(); open > 0; open -= 1) {
    await page.evaluate("closeModal()");
  }
}

export class LoginPage {
  constructor(readonly page: Page) {}

  async goto(): Promise<void> {
    await this.page.goto("/login");
  }

  async login(username: string, password: string): Promise<void> {
    await this.page.locator("#username").fill(username);
    await this.page.locator("#password").fill(password);
    await this.page.locator("button[type=submit]").click();
    await expect(this.page.locator("#header-plugins")).toBeVisible(SLOW);
  }
}

export class ChatPage {
  constructor(readonly page: Page) {}

  async startNewChat(): Promise<void> {
    const selected = () => this.page.evaluate<string | null>("getContext()");
    const before = await selected();
    await this.page.locator("#newChat").click();
    await expect.poll(async () => (await selected()) ?? before, SLOW).not.toBe(before);
  }
}

export class PluginsPage {
  readonly customTab: Locator;

  constructor(readonly page: Page) {
    this.customTab = page.getByRole("tab", { name: "Custom" });
  }

  async open(): Promise<void> {
    await dismissFirstRunModals(this.page);
    await this.page.locator("#header-plugins").click();
    await expect(this.customTab).toBeVisible(SLOW);
  }

  async close(): Promise<void> {
    await dismissFirstRunModals(this.page);
    await expect(this.customTab).toBeHidden();
  }

  installedCard(title: string): Locator {
    return this.page.locator(".plugin-card", { has: this.page.getByText(title, { exact: true }) });
  }

  pluginCard(title: string): Locator {
    return this.installedCard(title).first();
  }

  async isInstalled(title: string, timeout = 3_000): Promise<boolean> {
    return this.pluginCard(title).waitFor({ timeout }).then(() => true, () => false);
  }

  async installFromZip(path: string, title: string): Promise<void> {
    const { readFile } = await import("node:fs/promises");
    const zip = (await readFile(path)).toString("base64");
    await this.#post(
      title,
      `const body = new FormData();
       body.set("action", "install_zip");
       body.set("plugin_file", await (await fetch("data:application/zip;base64,${zip}")).blob(), "plugin.zip");
       await api.fetchApi("/plugins/_plugin_installer/plugin_install", { method: "POST", body });`,
    );
    await expect(this.pluginCard(title)).toBeVisible(SLOW);
  }

  async uninstall(title: string): Promise<void> {
    await this.#post(
      title,
      `const { plugins } = await api.callJsonApi("/plugins_list", { filter: { custom: true } });
       const plugin = plugins.find((it) => it.display_name === title);
       if (plugin) await api.callJsonApi("/plugins", { action: "delete_plugin", plugin_name: plugin.name });`,
    );
    await expect(this.installedCard(title)).toHaveCount(0, SLOW);
  }

  /** Goes through A0's API, whose dialogs differ between releases, and then shows the new list. */
  async #post(title: string, script: string): Promise<void> {
    await this.page.evaluate(`(async (title) => { const api = await import("/js/api.js"); ${script} })(${JSON.stringify(title)})`);
    await this.page.reload();
    await this.open();
  }
}
