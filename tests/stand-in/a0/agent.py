"""Chats, and the loop in which their agents ask the model and run tools."""

import contextlib
import json
import secrets
import traceback
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar

import models
from helpers import modules, persist_chat, prompts, subagents
from helpers.defer import DeferredTask
from helpers.errors import HandledException, RepairableException
from helpers.extension import call_extensions_async, call_extensions_sync, extensible
from helpers.history import History
from helpers.log import Log

_current_chat = ContextVar("current_chat", default="")


@dataclass
class AgentConfig:
    profile: str = "agent0"


@dataclass
class UserMessage:
    message: str
    attachments: list[str] = field(default_factory=list)


@dataclass(eq=False)
class LoopData:
    iteration: int = -1
    system: list[str] = field(default_factory=list)
    user_message: Any = None
    history_output: list[dict[str, Any]] = field(default_factory=list)
    extras_temporary: dict[str, Any] = field(default_factory=dict)
    extras_persistent: dict[str, Any] = field(default_factory=dict)
    params_temporary: dict[str, Any] = field(default_factory=dict)
    params_persistent: dict[str, Any] = field(default_factory=dict)
    last_response: str = ""
    current_tool: Any = None


class HasData:
    def __init__(self) -> None:
        self.data: dict[str, Any] = {}

    def get_data(self, key: str) -> Any:
        return self.data.get(key)

    def set_data(self, key: str, value: Any) -> None:
        self.data[key] = value


class Agent(HasData):
    def __init__(self, number: int, config: AgentConfig, context: "AgentContext") -> None:
        super().__init__()
        self.number, self.agent_name, self.config, self.context = number, f"A{number}", config, context
        self.history, self.loop_data = History(), LoopData()
        self.last_user_message: Any = None
        call_extensions_sync("agent_init", self)

    @extensible
    async def monologue(self) -> str:
        self.loop_data = LoopData(user_message=self.last_user_message)
        try:
            await self._fire("monologue_start")
            while not (answer := await self._step()):
                pass
            return answer
        except Exception as error:
            self.context.log.log(type="error", content=traceback.format_exc())
            raise HandledException(error) from error
        finally:
            if self.context.is_running():
                await self._fire("monologue_end")

    async def _step(self) -> str | None:
        """Asks the model once, and does what it says. Gives the answer if that ends the turn."""
        self.loop_data.iteration += 1
        self.loop_data.params_temporary = {}
        await self._fire("message_loop_start")
        try:
            messages = await self.prepare_prompt(self.loop_data)
            await self._fire("before_main_llm_call")
            reply, _ = await self.call_chat_model(messages, self._on_response, self._on_reasoning)
            await self._fire("reasoning_stream_end")
            await self._fire("response_stream_end")
            self.hist_add_message(True, reply)
            is_repeated, self.loop_data.last_response = reply == self.loop_data.last_response, reply
            if is_repeated:
                raise RepairableException("The model has sent the same text again.")
            answer: str | None = await self.process_tools(reply)
            return answer
        except RepairableException as error:
            self.hist_add_warning(str(error))
            self.context.log.log(type="warning", content=traceback.format_exc())
            return None
        finally:
            if self.context.is_running():
                await self._fire("message_loop_end")
                persist_chat.save_tmp_chat(self.context)

    @extensible
    async def prepare_prompt(self, loop_data: LoopData) -> list[models.Message]:
        self.context.log.progress = "Building prompt"
        await self._fire("message_loop_prompts_before")
        loop_data.system = []
        await self._fire("system_prompt", system_prompt=loop_data.system)
        loop_data.history_output = self.history.output()
        await self._fire("message_loop_prompts_after")
        extras, loop_data.extras_temporary = loop_data.extras_persistent | loop_data.extras_temporary, {}
        return [
            models.Message("system", "\n\n".join(loop_data.system)),
            *(models.Message.of(item["ai"], item["content"]) for item in loop_data.history_output),
            models.Message.of(False, extras),
        ]

    @extensible
    async def call_chat_model(
        self, messages: list[models.Message], response_callback: Any = None, reasoning_callback: Any = None
    ) -> tuple[str, str]:
        data = {"messages": messages, "response_callback": response_callback, "reasoning_callback": reasoning_callback}
        await call_extensions_async("chat_model_call_before", self, call_data=data)
        reply, reasoning = await models.stream(data["messages"], data["response_callback"], data["reasoning_callback"])
        await call_extensions_async("chat_model_call_after", self, call_data=data, response=reply, reasoning=reasoning)
        return reply, reasoning

    @extensible
    async def call_utility_model(self, system: str, message: str, background: bool = False) -> str:
        data: dict[str, Any] = {"system": system, "message": message, "background": background}
        await call_extensions_async("util_model_call_before", self, call_data=data)
        reply = await models.complete(data["system"], data["message"])
        await call_extensions_async("util_model_call_after", self, call_data=data, response=reply)
        return reply

    async def _on_reasoning(self, chunk: str, full: str) -> None:
        await self._fire("reasoning_stream_chunk", stream_data={"chunk": chunk, "full": full})
        await self._fire("reasoning_stream", text=full)

    async def _on_response(self, chunk: str, full: str) -> None:
        await self._fire("response_stream_chunk", stream_data={"chunk": chunk, "full": full})
        # A0 swallows an extension's error here too.
        with contextlib.suppress(Exception):
            await self._fire("response_stream", text=full, parsed=json.loads(full))

    @extensible
    async def process_tools(self, msg: str) -> str | None:
        try:
            request = json.loads(msg)
        except ValueError:
            return msg
        await self.validate_tool_request(request)
        name, _, action = request["tool_name"].partition(":")
        arguments = ({"action": action} if action else {}) | request["tool_args"]
        self.loop_data.current_tool = tool = self.get_tool(name, None, arguments, msg, self.loop_data)
        await tool.before_execution(**arguments)
        await call_extensions_async("tool_execute_before", self, tool_args=arguments, tool_name=name)
        response = await tool.execute(**arguments)
        await call_extensions_async("tool_execute_after", self, response=response, tool_name=name)
        await tool.after_execution(response)
        self.loop_data.current_tool = None
        return response.message if response.break_loop else None

    @extensible
    async def validate_tool_request(self, tool_request: Any) -> None:
        if not isinstance(tool_request, dict) or not {"tool_name", "tool_args"} <= tool_request.keys():
            raise ValueError("A tool request needs a tool_name and tool_args")

    @extensible
    def get_tool(self, name: str, method: str | None, args: dict[str, Any], message: str, loop_data: LoopData) -> Any:
        """A file that cannot be imported counts as none, without a word."""
        from helpers.tool import Tool
        from tools.unknown import Unknown

        classes = []
        for path in subagents.get_paths(self, "tools", f"{name}.py"):
            with contextlib.suppress(Exception):
                classes = modules.load_classes_from_file(path, Tool)
                break
        tool = classes[0] if classes else Unknown
        return tool(agent=self, name=name, method=method, args=args, message=message, loop_data=loop_data)

    @extensible
    def read_prompt(self, file: str, **kwargs: Any) -> str:
        return prompts.read(file, subagents.get_paths(self, "prompts"), kwargs)

    @extensible
    def hist_add_message(self, ai: bool, content: Any) -> Any:
        data = {"content": content}
        call_extensions_sync("hist_add_before", self, content_data=data, ai=ai)
        return self.history.add_message(ai, data["content"])

    @extensible
    def hist_add_user_message(self, message: UserMessage) -> None:
        self.last_user_message = self.hist_add_message(False, {"user_message": message.message})

    @extensible
    def hist_add_warning(self, message: Any) -> None:
        self.hist_add_message(False, {"system_warning": message})

    @extensible
    def hist_add_tool_result(self, tool_name: str, tool_result: str, **kwargs: Any) -> None:
        data = {"tool_name": tool_name, "tool_result": tool_result, **kwargs}
        call_extensions_sync("hist_add_tool_result", self, data=data)
        self.hist_add_message(False, data)

    async def _fire(self, point: str, **arguments: Any) -> None:
        await call_extensions_async(point, self, loop_data=self.loop_data, **arguments)


class AgentContext(HasData):
    _contexts: ClassVar[dict[str, "AgentContext"]] = {}

    def __init__(self, id: str = "") -> None:
        super().__init__()
        self.id = id or secrets.token_hex(4)
        self.name: str | None = None
        self.log = Log()
        self.task: DeferredTask | None = None
        # As in A0, the chat stays even if an `agent_init` extension raises.
        self._contexts[self.id] = self
        self.agent0 = Agent(0, AgentConfig(), self)

    @classmethod
    def get(cls, id: str) -> "AgentContext | None":
        return cls._contexts.get(id)

    @classmethod
    def all(cls) -> list["AgentContext"]:
        return list(cls._contexts.values())

    @classmethod
    def current(cls) -> "AgentContext | None":
        return cls.get(_current_chat.get())

    @staticmethod
    def set_current(id: str) -> None:
        _current_chat.set(id)

    @classmethod
    def remove(cls, id: str) -> None:
        cls._contexts.pop(id, None)

    def get_agent(self) -> Agent:
        return self.agent0

    def is_running(self) -> bool:
        return bool(self.task and self.task.is_alive())

    def reset(self) -> None:
        if self.task:
            self.task.kill()
        self.log, self.agent0 = Log(), Agent(0, AgentConfig(), self)

    @extensible
    def communicate(self, msg: UserMessage) -> DeferredTask:
        self.task = self.task or DeferredTask(thread_name="AgentContext")
        if self.task.is_alive():
            self.agent0.hist_add_user_message(msg)
        else:
            self.task.start_task(self._process_chain, msg)
        return self.task

    async def _process_chain(self, msg: UserMessage) -> str:
        self.agent0.hist_add_user_message(msg)
        answer: str = await self.agent0.monologue()
        await call_extensions_async("process_chain_end", self.agent0, data={})
        return answer
