"""The flow turn on LangGraph with its SQLite checkpointer: `langgraph_flow.py SECONDS FILE`."""

import json
import sys
import time
from typing import Annotated, Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

CONVERSATIONS = 100
WINDOW = 50
QUESTION = "What next?"
EXCHANGES = [
    ("a new chain", "Noted: a new chain"),
    ("check the brakes, please", "Noted: check the brakes, please"),
    ("no", "Too short"),
    ("pump up both tyres", "Noted: pump up both tyres"),
]

# Plain dictionaries, which LangGraph stores faster than its own message classes.
Messages = list[dict[str, str]]


def message(role: str, text: str) -> dict[str, str]:
    return {"role": role, "content": text}


def keep_window(old: Messages, new: Messages) -> Messages:
    return (old + new)[-WINDOW:]


class State(TypedDict, total=False):
    messages: Annotated[Messages, keep_window]
    answer: str


def ask(state: State) -> State:
    answer = interrupt(QUESTION)
    return {"answer": answer, "messages": [message("assistant", QUESTION), message("user", answer)]}


def branch(state: State) -> str:
    return "noted" if len(state["answer"]) > 3 else "too_short"


def noted(state: State) -> State:
    return {"messages": [message("assistant", f"Noted: {state['answer']}")]}


def too_short(state: State) -> State:
    return {"messages": [message("assistant", "Too short")]}


def build(saver: SqliteSaver) -> Any:
    graph = StateGraph(State)
    graph.add_node("ask", ask)
    graph.add_node("noted", noted)
    graph.add_node("too_short", too_short)
    graph.add_edge(START, "ask")
    graph.add_conditional_edges("ask", branch, ["noted", "too_short"])
    graph.add_edge("noted", "ask")
    graph.add_edge("too_short", "ask")
    return graph.compile(checkpointer=saver)


def check(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(f"LangGraph did not do the work: {problem}")


def main(seconds: float, file: str) -> None:
    with SqliteSaver.from_conn_string(file) as saver:
        graph = build(saver)
        threads: list[RunnableConfig] = [
            {"configurable": {"thread_id": f"customer-{n}"}} for n in range(CONVERSATIONS)
        ]
        full = [message("user", EXCHANGES[n % 4][0]) for n in range(WINDOW)]
        for thread in threads:
            graph.invoke({"messages": full}, thread, durability="exit")
        check(saver.conn.execute("PRAGMA synchronous").fetchone() == (2,), "fsync is off")

        rounds = 0
        began = time.perf_counter()
        while time.perf_counter() - began < seconds:
            text, line = EXCHANGES[rounds % 4]
            for thread in threads:
                state = graph.invoke(Command(resume=text), thread, durability="exit")
                replies = (state["messages"][-1]["content"], state["__interrupt__"][0].value)
                check(replies == (line, QUESTION), "wrong replies")
            rounds += 1
        elapsed = time.perf_counter() - began

        for thread in threads:
            kept = graph.get_state(thread).values["messages"]
            check(len(kept) == WINDOW and kept[-1]["content"] == line, "a turn was not saved")
    print(json.dumps({"turns": rounds * CONVERSATIONS, "seconds": elapsed}))


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2])
