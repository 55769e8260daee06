"""Saving and loading a checkpoint, over LangGraph's SqliteSaver. Both use WAL with synchronous = FULL, in turn."""

import os
import sqlite3
import tempfile
import time
from collections import defaultdict
from statistics import median

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.sqlite import SqliteSaver

import hardwon


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HARDWON_HOME"] = folder
        connection = sqlite3.connect(os.path.join(folder, "theirs.db"), check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        with hardwon.open(folder) as memory:
            savers = {"theirs": SqliteSaver(connection), "ours": memory.checkpointer()}
            for messages in (5, 50, 500):
                times: dict[str, list[float]] = defaultdict(list)
                values = {"messages": [{"role": "user", "content": os.urandom(100).hex()} for _ in range(messages)]}
                for step in range(300):
                    checkpoint = {**empty_checkpoint(), "channel_values": values}
                    for name, saver in savers.items():
                        config = {"configurable": {"thread_id": f"{messages}-{step % 10}", "checkpoint_ns": ""}}
                        started = time.perf_counter()
                        saver.put(config, checkpoint, {"source": "loop", "step": step}, {})
                        saved = time.perf_counter()
                        assert saver.get_tuple(config).checkpoint["id"] == checkpoint["id"]
                        times[f"{name} load"].append(time.perf_counter() - saved)
                        times[f"{name} save"].append(saved - started)
                ratios = (
                    f"{act} {median(times[f'ours {act}']) / median(times[f'theirs {act}']):.2f}x"
                    for act in ("save", "load")
                )
                print(f"{messages * 0.22:.0f} kB: {', '.join(ratios)}")


if __name__ == "__main__":
    main()
