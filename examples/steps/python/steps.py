from a0kit.steps import Page, a0, then, when


@when("I ask for a greeting {int} times")
def ask(page: Page, times: int) -> None:
    for _ in range(times):
        page.role("button", "Greet me").click()


@then("I am greeted as {string}")
def is_greeted(page: Page, name: str) -> None:
    page.css("#greeter-text").expect_text(f"{a0.plugin.config()['greeting']}, {name}")
