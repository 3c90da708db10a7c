from a0kit.hook import A0, hook


@hook
def a_note_reaches_the_model(a0: A0) -> None:
    assert a0.agent.call("pin_note", text="milk") == "Pinned: milk"
    a0.agent.say("What is pinned?")
    assert "## Pinned notes" in a0.agent.prompt()
