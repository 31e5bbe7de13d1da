import type { Message } from "../src/api/types";
import type { Conversation } from "./conversation";
import { element } from "./dom";
import type { Words } from "./settings";

type OnPress = (message: Message, button: Message["buttons"][number]) => void;

/** The messages. Stored ones are only ever added, so that a screen reader reads each once. */
export class Log {
  private readonly stored = element("div", { role: "log" });
  private readonly passing = element("div", { "aria-hidden": "true" });
  readonly root: HTMLElement;
  private shown: Message[] = [];
  private count = 0;

  constructor(
    private readonly words: Words,
    private readonly onPress: OnPress,
  ) {
    const greeting = words.greeting && this.bubble("assistant", words.greeting);
    const column = element("div", {}, greeting, this.stored, this.passing);
    this.root = element(
      "div",
      { class: "log", tabindex: "0", role: "group", "aria-label": words.title },
      column,
    );
  }

  show({ messages, pending, preview, isWorking }: Conversation) {
    if (messages !== this.shown) {
      this.stored.replaceChildren();
      [this.shown, this.count] = [messages, 0];
    }
    for (const message of messages.slice(this.count)) {
      if (message.role === "customer" || message.buttons.length) this.retireButtons();
      this.stored.append(this.message(message));
    }
    this.count = messages.length;

    this.passing.replaceChildren(...pending.map((input) => this.bubble("customer pending", input.text)));
    if (preview) this.passing.append(this.bubble("assistant", preview));
    else if (isWorking)
      this.passing.append(element("p", { class: "typing" }, element("i"), element("i"), element("i")));
  }

  private retireButtons() {
    this.stored
      .querySelectorAll<HTMLButtonElement>("button:enabled")
      .forEach((button) => (button.disabled = true));
  }

  private message(message: Message) {
    const buttons = message.buttons.map((button) => {
      const choice = element("button", { type: "button" }, button.label);
      choice.addEventListener("click", () => {
        this.retireButtons();
        this.onPress(message, button);
      });
      return choice;
    });
    const sender = { customer: this.words.you, assistant: "", operator: this.words.person }[message.role];
    const bubble = this.bubble(message.role, message.text);
    if (sender) bubble.prepend(element("small", {}, sender));
    if (buttons.length) bubble.append(element("div", { class: "choices" }, ...buttons));
    return bubble;
  }

  private bubble(kind: string, text: string) {
    return element("div", { class: `message ${kind}` }, element("p", { dir: "auto" }, text));
  }
}
