import { backOff, isFinal, Refusal } from "../src/api/failure";
import { follow, previewAfter, randomId } from "../src/api/stream";
import type { Message, Schemas } from "../src/api/types";
import type { Memory, Unsent } from "./memory";

/** The visitor's conversation. Inputs leave in order until each is stored; messages come in order, each once. */
export class Conversation {
  messages: Message[] = [];
  /** The visitor's own inputs that the stream has yet to bring back, each with the `seq` by which it will have. */
  pending: (Unsent & { by?: number })[];
  preview = "";
  isWorking = false;
  /** Why an input was given up, and what it said. */
  refused?: { reason: string; text: string };
  onChange = () => {};

  private outbox: Unsent[];
  private token?: string;
  private stopListening?: () => void;
  private isDelivering = false;
  private receipts = 0;
  private trouble = { sending: false, listening: false };

  constructor(
    private readonly channel: URL,
    private readonly memory: Memory,
  ) {
    this.outbox = memory.unsent.get();
    this.pending = [...this.outbox];
    this.token = memory.knownToken();
    this.listen();
    void this.deliver();
  }

  get hasBegun() {
    return this.token !== undefined;
  }

  get isOffline() {
    return this.trouble.sending || this.trouble.listening;
  }

  private get lastSeq() {
    return this.messages.at(-1)?.seq ?? 0;
  }

  send(content: Unsent["content"], text = "") {
    const input = { id: randomId(), content, text, writtenAt: Date.now() };
    if ("page" in content) {
      // Only the latest page counts.
      this.outbox = this.outbox.filter((waiting) => !("page" in waiting.content));
    } else {
      this.pending.push(input);
      this.refused = undefined;
    }
    this.keep([...this.outbox, input]);
    void this.deliver();
  }

  /** Leaves this conversation for good. The next message begins another. */
  forget() {
    this.memory.forget();
    this.pending = [];
    this.switchTo(undefined);
    this.keep([]);
  }

  private switchTo(token: string | undefined) {
    this.stopListening?.();
    Object.assign(this, { token, messages: [], preview: "", isWorking: false, stopListening: undefined });
    this.trouble.listening = false;
  }

  private keep(outbox: Unsent[]) {
    this.outbox = outbox;
    this.memory.unsent.set(outbox.filter((input) => !("page" in input.content)));
    this.onChange();
  }

  private async deliver() {
    if (this.isDelivering) return;
    this.isDelivering = true;
    for (let failures = 0, input = this.outbox[0]; input; input = this.outbox[0]) {
      try {
        const by = (await this.post(input)).last_seq;
        this.pending = this.pending.map((it) => (it.id === input.id ? { ...it, by } : it));
        this.receipts++;
        this.listen();
      } catch (error) {
        if (!isFinal(error)) {
          this.trouble.sending = true;
          this.onChange();
          await backOff(failures++);
          continue;
        }
        this.pending = this.pending.filter((it) => it.id !== input.id);
        if (input.text) this.refused = { reason: error.message, text: input.text };
        else console.warn(`Turnwise: ${error.message}`);
      }
      failures = 0;
      this.trouble.sending = false;
      this.dropEchoed();
      this.keep(this.outbox.filter((it) => it !== input));
    }
    this.isDelivering = false;
  }

  private async post({ id, content, writtenAt }: Unsent) {
    // Another tab may have begun a conversation, or left this one.
    const token = this.memory.ensureToken();
    if (token !== this.token) this.switchTo(token);
    const age_ms = Math.min(Math.max(Date.now() - writtenAt, 0), 2 ** 31);
    const response = await fetch(new URL("messages", this.channel), {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ id, content, age_ms } satisfies Schemas["VisitorInput"]),
      signal: AbortSignal.timeout(20_000),
    });
    if (!response.ok) throw await Refusal.of(response);
    return (await response.json()) as Schemas["VisitorReceipt"];
  }

  private listen() {
    if (this.stopListening || !this.token) return;
    const receiptsBefore = this.receipts;
    this.stopListening = follow({
      url: () => new URL(`events?after=${this.lastSeq}`, this.channel),
      token: this.token,
      onOpen: () => {
        Object.assign(this, { preview: "", isWorking: false });
        this.trouble.listening = false;
        this.onChange();
      },
      onEvent: (name, data) => {
        this.preview = previewAfter(this.preview, name, data);
        if (name === "message") this.receive(data as Message);
        if (name === "activity") this.isWorking = (data as Schemas["Activity"]).is_working;
        this.onChange();
      },
      onLoss: (error) => {
        // The conversation was erased, or has not begun.
        if (isFinal(error)) this.switchTo(this.token);
        else this.trouble.listening = true;
        // It may have begun while the refusal was on its way.
        if (this.receipts > receiptsBefore) this.listen();
        this.onChange();
      },
    });
  }

  private receive(message: Message) {
    this.messages.push(message);
    // The stream may be quicker than the receipt.
    if (message.role === "customer" && message.text === this.pending[0]?.text) this.pending.shift();
    this.dropEchoed();
  }

  private dropEchoed() {
    this.pending = this.pending.filter(({ by }) => by === undefined || by > this.lastSeq);
  }
}
