import type { Conversation } from "./conversation";
import { element, iconButton } from "./dom";
import { Log } from "./log";
import type { Memory } from "./memory";
import type { Words } from "./settings";

/** The launcher and the chat. `send` takes what the visitor writes and presses. */
export function createPanel(
  conversation: Conversation,
  memory: Memory,
  words: Words,
  send: Conversation["send"],
) {
  const field = element("textarea", {
    rows: "1",
    dir: "auto",
    placeholder: words.placeholder,
    "aria-label": words.placeholder,
  });
  const status = element("p", { role: "status" });
  const log = new Log(words, (message, { id, label }) => {
    send({ button: { id, of: message.seq } }, label);
    log.root.focus();
  });
  const launcher = iconButton("chat", words.open, () => toggle(true));
  const restart = iconButton("restart", words.restart, () => {
    conversation.forget();
    field.focus();
  });
  const panel = element(
    "section",
    { role: "dialog", "aria-label": words.title },
    element(
      "div",
      { class: "head" },
      element("h2", {}, words.title),
      restart,
      iconButton("close", words.close, () => toggle(false)),
    ),
    log.root,
    status,
    element("div", { class: "foot" }, field, iconButton("send", words.send, write)),
  );
  let handedBack: Conversation["refused"];

  function write() {
    const text = field.value.trim();
    if (!text) return;
    field.value = "";
    log.root.scrollTop = 0;
    send({ text }, text);
  }

  function toggle(isOpen: boolean) {
    memory.isOpen.set(isOpen);
    draw();
    (isOpen ? field : launcher).focus();
  }

  function draw() {
    const { refused, isOffline, hasBegun, messages } = conversation;
    const isOpen = memory.isOpen.get();
    [panel.hidden, launcher.hidden, restart.hidden] = [!isOpen, isOpen, !hasBegun];
    const lastSeq = messages.at(-1)?.seq ?? 0;
    if (isOpen) memory.readSeq.set(lastSeq);
    launcher.classList.toggle("unread", lastSeq > memory.readSeq.get());

    const notice = refused ? `${words.unsent} ${refused.reason}` : isOffline ? words.offline : "";
    if (status.textContent !== notice) status.textContent = notice;
    if (refused && refused !== handedBack) field.value = `${refused.text}\n${field.value}`.trim();
    handedBack = refused;
    log.show(conversation);
  }

  panel.addEventListener("keydown", (event) => {
    // The page cannot tell that this is typing, and would take it for its own shortcuts.
    event.stopPropagation();
    if (event.isComposing) return;
    if (event.key === "Escape") toggle(false);
    if (event.key === "Enter" && event.target === field && !event.shiftKey) {
      event.preventDefault();
      write();
    }
  });
  conversation.onChange = draw;
  draw();
  return [panel, launcher];
}
