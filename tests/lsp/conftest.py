from collections.abc import AsyncIterator

import pytest
from editor import Editor


@pytest.fixture
async def editor() -> AsyncIterator[Editor]:
    editor = Editor()
    yield editor
    await editor.client.shutdown_session()
    await editor.client.stop()  # type: ignore[no-untyped-call]
