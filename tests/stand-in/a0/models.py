"""The three models, at the OpenAI-compatible addresses that the plugin `_model_config` has saved."""

import asyncio
import json
from dataclasses import asdict, dataclass
from typing import Any
from urllib.request import Request, urlopen

from helpers import plugins


@dataclass
class Message:
    role: str
    content: str

    @classmethod
    def of(cls, ai: bool, content: object) -> "Message":
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        return cls("assistant" if ai else "user", text)


async def stream(messages: list[Message], on_response: Any, on_reasoning: Any) -> tuple[str, str]:
    """Asks the chat model, and gives its reply and its reasoning."""
    events = await _post("chat_model", "chat/completions", messages=[asdict(it) for it in messages], stream=True)
    texts = {"content": "", "reasoning_content": ""}
    for event in events.split("\n\n")[:-2]:
        delta = json.loads(event.removeprefix("data: "))["choices"][0]["delta"]
        for key, callback in ("reasoning_content", on_reasoning), ("content", on_response):
            texts[key] += delta.get(key, "")
            if callback and key in delta:
                await callback(delta[key], texts[key])
    return texts["content"], texts["reasoning_content"]


async def complete(system: str, message: str) -> str:
    """Asks the utility model."""
    messages = [asdict(Message("system", system)), asdict(Message("user", message))]
    answer = json.loads(await _post("utility_model", "chat/completions", messages=messages))
    return str(answer["choices"][0]["message"]["content"])


async def embed(text: str) -> list[float]:
    return list(json.loads(await _post("embedding_model", "embeddings", input=[text]))["data"][0]["embedding"])


async def _post(model: str, path: str, **body: object) -> str:
    settings = (plugins.get_plugin_config("_model_config") or {}).get(model)
    if not settings:
        raise ValueError(f"No {model} is set")
    request = Request(f"{settings['api_base']}/{path}", json.dumps({"model": settings["name"], **body}).encode())

    def send() -> str:
        with urlopen(request) as response:
            return str(response.read().decode())

    return await asyncio.to_thread(send)
