// The last part of logging in: A0 greets a first visit with modals that cover the whole UI.
// The page is made to look as if its user had closed them before.
{
  const { getItem } = Storage.prototype;
  const dismissed = /^a0_whats_new_never_show$|^discovery_auto_modal_closed:.*_onboarding/;
  Storage.prototype.getItem = function (/** @type {string} */ key) {
    return getItem.call(this, key) ?? (dismissed.test(key) ? "1" : null);
  };
}

// After an install A0 advises every page to reload, in a toast that stays and takes clicks.
{
  const sheet = new CSSStyleSheet();
  const reloads = String.raw`[onclick="window.location.reload()"], [\@click\.stop*="dismissToastAndReload"]`;
  sheet.replaceSync(`.toast-item:has(${reloads}) { display: none !important }`);
  document.adoptedStyleSheets.push(sheet);
}
