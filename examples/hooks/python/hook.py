from a0kit.hook import A0, hook


@hook
def web_files_are_served(a0: A0) -> None:
    for path in a0.plugin.files:
        if path.startswith("webui/"):
            reply = a0.http.get(f"/plugins/{a0.plugin.name}/{path}")
            assert reply.status == 200, f"the status of {path}"
