from a0kit.hook import A0, hook


def sidebar(a0: A0) -> str:
    """What A0 tells the web UI to put at the end of the sidebar."""
    reply = a0.http.post("/api/load_webui_extensions", {"extension_point": "sidebar-end", "filters": ["*.html"]})
    return str(reply.json()["extensions"])


@hook
def the_switch_hides_the_button(a0: A0) -> None:
    assert "greeter.html" in sidebar(a0), "the sidebar while the plugin is on"
    with a0.plugin.disabled():
        assert "greeter.html" not in sidebar(a0), "the sidebar while the plugin is off"
    assert "greeter.html" in sidebar(a0), "the sidebar once it is on again"
