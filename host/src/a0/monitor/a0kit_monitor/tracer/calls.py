"""What the host asks of the tracer. Importing this starts it."""

from . import background, entry_points, events, loaded, monitoring, patches

# A loop that looks whether its plugin is still there needs a moment to find out.
ENDING_SECONDS = 2.0

monitoring.start()

entry_points_of, take = entry_points.of, events.take
running, unfinished = background.running, background.unfinished
forget_tasks_of_a0 = background.forget_tasks_of_a0


def reset() -> None:
    entry_points.clear()
    events.clear()
    loaded.modules.clear()


def leftovers(plugin: str) -> list[dict[str, object]]:
    return [*background.leftovers(plugin, ENDING_SECONDS), *patches.of(plugin)]
