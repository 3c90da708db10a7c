/* exported dialogs */

/**
 * Opens and uses a plugin's pages in A0's dialogs. `probe/mod.rs` calls these functions.
 * @param {string} plugin Its name.
 */
function dialogs(plugin) {
  /** How long a blank page gets to fill itself in ways that nothing gives notice of. */
  const BLANK_MILLISECONDS = 3_000;
  const OPENER = /^\s*(?:(?:window|globalThis)\.)?(?:openModal|ensureModalOpen|toggleModal)(?:\?\.)?\(\s*["'`]([^"'`]+)["'`]\s*\);?\s*$/;

  /** @type {any} */
  const global = globalThis;
  const watcher = watch(plugin);
  const modals = () => [...document.querySelectorAll(".modal.show")];
  /** @type {any} The dialog that was opened last, and the plugin's part of it. */
  let modal;
  const root = () => modal.querySelector(".plugin-settings-body") ?? modal.querySelector(".modal-bd");
  const context = () => modal.__pluginSettingsContext;

  // Without a GPU, the blur behind a dialog takes more time than all else.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { backdrop-filter: none !important }");
  document.adoptedStyleSheets.push(sheet);

  /** @param {boolean} hasSettled The result is a `Seen`. */
  const report = (hasSettled) => {
    const { errors, requests } = watcher.take();
    return { hasSettled, requests, errors: errors.map(([error, { text, isHandled }]) => ({ ...inspect(error, text), isHandled })) };
  };

  const isBlank = () => {
    /** @param {Element} element */
    const shows = (element) => element.childElementCount === 0 && element.getBoundingClientRect().height * element.getBoundingClientRect().width > 0;
    return modals().at(-1) === modal && !root().innerText.trim() && ![...root().querySelectorAll("*")].some(shows);
  };

  /** @param {ParentNode} within The pages that a button there opens, and does nothing else for. */
  const linksIn = (within) => {
    const buttons = [...within.querySelectorAll(String.raw`:is([\@click], [x-on\:click], [onclick], [\@click\.stop], [\@click\.prevent]):not(:disabled)`)];
    // One of A0's menus may be closed. What the plugin hides, it hides for a reason.
    const offered = buttons.filter((it) => !it.closest("x-component")?.contains(it.closest("[style*='display: none']")));
    return offered.flatMap((it) => [...it.attributes].flatMap(({ value }) => OPENER.exec(value)?.[1] ?? []));
  };

  /** @param {() => Promise<any>} start A0's promise lasts until the dialog is closed. */
  const open = async (start) => {
    const before = modals();
    watcher.take();
    /** @type {unknown} */
    let refusal;
    let hasEnded = false;
    start().catch((error) => (refusal = error)).finally(() => (hasEnded = true));
    await watcher.until(() => (modal = modals().find((it) => !before.includes(it))) || hasEnded);
    if (!modal) throw refusal ?? new Error("A0 opens no dialog for it");
    let hasSettled = await watcher.settle();
    if (isBlank() && !watcher.hasErrors() && (await watcher.until(() => !isBlank(), BLANK_MILLISECONDS))) hasSettled = await watcher.settle();
    const guards = [...root().querySelectorAll("template[x-if]")].flatMap((it) => /^\s*\$store\??\.([\w$]+)\s*($|&&|\?\.)/.exec(it.getAttribute("x-if"))?.[1] ?? []);
    return {
      ...report(hasSettled),
      isBlank: isBlank(),
      missingStores: guards.filter((name) => !global.Alpine.store(name)),
      links: linksIn(root()),
    };
  };

  return {
    /** The scripts that A0's page itself takes from other hosts, and the pages that it has buttons for. */
    surroundings: () => ({
      scripts: [...document.scripts].map((it) => it.src).filter((url) => url && !url.startsWith(location.origin)),
      links: linksIn(document),
    }),

    /** @param {string} text An error from before the probe was there. */
    inspect: (text) => inspect(undefined, text),

    /** @type {(message: string, modules: string[]) => Promise<any>} */
    findSyntaxError: (message, modules) => findSyntaxError(message, modules).finally(watcher.take),

    /** @param {string} path */
    openModal: (path) => open(async () => global.openModal(path)),

    openSettings: () =>
      open(async () => {
        const path = "/components/plugins/plugin-settings-store.js";
        return (await import(path)).store.openConfig(plugin);
      }),

    /** @param {number} count How many dialogs stay open. What the others throw as they go harms nobody. */
    async closeAllBut(count) {
      for (let left = modals().length; left > count; left--) await global.closeModal();
      await watcher.act(() => {});
      modal = modals().at(-1);
    },

    /** The result is a `Form`. */
    form: () => ({
      config: context().settings,
      fields: readFields(root()),
      // Those in a template count too.
      hasButtons: /<button|(@|x-on:|on)(click|mousedown|submit)/.test(root().innerHTML),
      profile: context().perAgentConfig ? context().agentProfiles.at(-1)?.key : undefined,
      isPerProject: context().perProjectConfig,
    }),

    async edit() {
      const edits = await editFields(root(), () => context().settings, watcher.act);
      return [edits, report(await watcher.settle())];
    },

    /**
     * Presses the page's own Save button if it has one, and then A0's.
     * @param {boolean} isConfigEdited If not, A0's would only undo what the page's own has saved.
     */
    async save(isConfigEdited) {
      const own = [...root().querySelectorAll("button")].find((it) => /^(save\s*)?(save|apply)( (settings|changes|config|configuration))?$/i.test(it.innerText.trim()));
      if (own) await watcher.act(() => own.click()).then(watcher.settle);
      const button = modal.querySelector(String.raw`[\@click="context.save()"]`);
      if (own && !isConfigEdited && modal.isConnected) await global.closeModal();
      else if (button?.checkVisibility()) await watcher.act(() => button.click());
      const seen = report(await watcher.settle());
      // A0 closes the dialog once it has saved, and empties the config under the page's feet.
      return modal.isConnected ? [false, seen] : [true, { ...seen, errors: [] }];
    },

    /** @type {(property: string, key: string) => Promise<any>} */
    async chooseScope(property, key) {
      const list = modal.querySelector(`select[x-model="context.${property}"]`);
      list.value = key;
      await watcher.act(() => list.dispatchEvent(new Event("change", { bubbles: true })));
      const hasSettled = await watcher.settle();
      if (context()[property] !== key) throw new Error(`A0 does not offer the scope ${key}`);
      return report(hasSettled);
    },
  };
}
