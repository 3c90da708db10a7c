import { importComponent } from "/js/extensions.js";

export async function openModal(path) {
  const modal = Object.assign(document.createElement("div"), { className: "modal show" });
  modal.path = modal.dataset.modalPath = path;
  modal.innerHTML = `<h2 class="modal-title"></h2><button class="modal-close">&times;</button><div class="modal-bd"></div>`;
  modal.querySelector(".modal-close").onclick = closeModal;
  document.body.append(modal);
  await importComponent(path, modal.querySelector(".modal-bd"));
  modal.querySelector(".modal-title").textContent = modal.querySelector("title")?.textContent ?? path;
}

export function closeModal() {
  [...document.querySelectorAll(".modal")].pop()?.remove();
}

document.addEventListener("keydown", (event) => event.key === "Escape" && closeModal());
