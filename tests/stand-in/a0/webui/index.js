import "/js/alpine.js";
import { callJsonApi, fetchApi } from "/js/api.js";
import { callJsExtensions, loadHtmlExtensions } from "/js/extensions.js";
import { closeModal, openModal } from "/js/modals.js";

let context = null;

function setContext(id) {
  context = id;
  document.querySelector(".welcome-container").hidden = Boolean(id);
  document.querySelector("#chat-area-wrapper").hidden = !id;
}

async function newChat() {
  const { ctxid } = await callJsonApi("/chat_create", {});
  const chats = document.querySelector(".chats-config-list");
  const name = `Chat #${chats.children.length + 1}`;
  chats.append(Object.assign(document.createElement("li"), { className: "chat-container", textContent: name }));
  setContext(ctxid);
}

Object.assign(globalThis, { fetchApi, sendJsonData: callJsonApi, openModal, closeModal, setContext });
globalThis.getContext = () => context;
document.querySelector("#newChat").onclick = newChat;
document.querySelector("#header-plugins").onclick = () => openModal("components/plugins/list/plugin-list.html");

await callJsExtensions("initFw_start");
await loadHtmlExtensions(document);
await callJsExtensions("initFw_end");
