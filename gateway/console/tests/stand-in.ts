import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** One answer of the model. */
export interface Answer {
  say?: string;
  /** Tools and exits, with their arguments. */
  call?: Record<string, unknown>;
  /** Streamed after `say`, once it comes. */
  rest?: Promise<string>;
}

const usage = { prompt_tokens: 412, completion_tokens: 23, total_tokens: 435 };

/** All that is outside the gateway: a scripted model, the shop's backend, and the shop's site. */
export class StandIn {
  url = "";
  readonly script: Answer[] = [];
  /** The body of each call of `charge_card`. */
  readonly charges: unknown[] = [];
  site = "";
  private readonly server = createServer((request, response) => void this.answer(request, response));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const body = JSON.parse((await text(request)) || "{}") as { stream?: boolean };
    if (request.url === "/v1/chat/completions") return this.complete(response, body.stream);
    if (request.url === "/charges") this.charges.push(body);
    if (request.url === "/") {
      const policy =
        "default-src 'none'; script-src http:; connect-src http:; require-trusted-types-for 'script'";
      response
        .writeHead(200, { "content-type": "text/html", "content-security-policy": policy })
        .end(this.site);
    } else {
      json(response, { state: "out for delivery", left: 30 });
    }
  }

  private async complete(response: ServerResponse, streams = false) {
    const answer = this.script.shift();
    if (!answer) {
      response.writeHead(400).end("the script has no more answers");
      return;
    }
    const calls = Object.entries(answer.call ?? {}).map(([name, args], index) => {
      return {
        index,
        id: `call_${name}`,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      };
    });
    const message = {
      role: "assistant",
      content: answer.say ?? "",
      ...(calls.length && { tool_calls: calls }),
    };
    const finish_reason = calls.length ? "tool_calls" : "stop";
    const head = { id: "completion", created: 0, model: "scripted" };
    if (!streams) {
      message.content += (await answer.rest) ?? "";
      json(response, { ...head, choices: [{ index: 0, message, finish_reason }], usage });
      return;
    }
    const chunk = (choice: object, more = {}) =>
      response.write(`data: ${JSON.stringify({ ...head, choices: [{ index: 0, ...choice }], ...more })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    chunk({ delta: message });
    chunk({ delta: { content: (await answer.rest) ?? "" }, finish_reason }, { usage });
    response.end("data: [DONE]\n\n");
  }
}

function json(response: ServerResponse, body: unknown) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}
