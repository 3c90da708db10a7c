import { a0, step } from "a0kit/steps";

step("I ask for a greeting {int} times", (page, times) => {
  for (let i = 0; i < Number(times); i++) page.role("button", "Greet me").click();
});

step("I am greeted as {string}", (page, name) => {
  page.css("#greeter-text").expectText(`${a0.plugin.config().greeting}, ${name}`);
});
