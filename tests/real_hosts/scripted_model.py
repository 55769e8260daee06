"""A model server on loopback that plays a list of turns, in each vendor's streaming protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

CALL_NUMBERS = count(1)


class ScriptedModel(ThreadingHTTPServer):
    """A turn is text, or a tool's name and its arguments. `requests` holds each request that offered tools."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.turns, self.requests = [], []
        self.answer, self.questions = "", []  # for `distill`
        self.full_after = 0  # the number of the request whose answer says that the context is full
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_turn(self, request):
        if "</conversation>" in request.replace("\\u003c", "<").replace("\\u003e", ">"):
            self.questions.append(request)
            return self.turns.pop(0) if self.turns else self.answer
        # Hosts also ask for titles and summaries, and offer no tools then.
        if '"tools"' not in request or json.loads(request).get("tools") == []:
            return "Nothing to add."
        self.requests.append(request)
        return self.turns.pop(0) if self.turns else "Done."


def anthropic_events(turn):
    if isinstance(turn, str):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{next(CALL_NUMBERS)}", "name": turn[0], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{next(CALL_NUMBERS)}", "role": "assistant", "model": "scripted", "content": []}
    yield {"type": "message_start", "message": {**message, "type": "message", "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def openai_events(turn):
    name = f"call_{next(CALL_NUMBERS)}"
    if isinstance(turn, str):
        item = {"type": "message", "role": "assistant", "id": name, "content": [{"type": "output_text", "text": turn}]}
    else:
        item = {"type": "custom_tool_call", "call_id": name, "name": turn[0], "input": turn[1]}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name, "usage": usage}}


def chat_events(turn):
    if isinstance(turn, str):
        delta, reason = {"content": turn}, "stop"
    else:
        function = {"name": turn[0], "arguments": json.dumps(turn[1])}
        call = {"index": 0, "id": f"call_{next(CALL_NUMBERS)}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chat_{next(CALL_NUMBERS)}", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def gemini_events(turn):
    part = {"text": turn} if isinstance(turn, str) else {"functionCall": {"name": turn[0], "args": turn[1]}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


PROTOCOLS = {
    "/v1/messages": anthropic_events,
    "/v1/responses": openai_events,
    "/v1/chat/completions": chat_events,
    ":streamGenerateContent": gemini_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["content-length"])).decode()
        path = self.path.partition("?")[0]
        protocol = next((events for ending, events in PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        turn = self.server.next_turn(request)
        if is_full := 0 < self.server.full_after == len(self.server.requests):
            self.server.full_after = 0
        for event in protocol(turn):
            usage = event.get("message", event.get("response", event)).get("usage", {})
            usage.update(dict.fromkeys(usage.keys() & {"input_tokens", "total_tokens"}, 990_000) if is_full else {})
            label = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{label}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
