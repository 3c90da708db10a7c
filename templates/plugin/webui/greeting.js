import { callJsonApi } from "/js/api.js";

// A0 may run this script before or after it adds the markup. A custom element works either way.
class Greeting extends HTMLElement {
  async connectedCallback() {
    const { greeting } = await callJsonApi("/plugins/{{name}}/greeting", {});
    this.textContent = greeting;
  }
}

customElements.define("greeting-{{name}}", Greeting);
