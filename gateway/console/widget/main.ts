import { Conversation } from "./conversation";
import { memoryOf } from "./memory";
import { snapshot, watchPage } from "./page";
import { createPanel } from "./panel";
import { settingsOf } from "./settings";
import styles from "./widget.css?inline";

const { channel, reportsPage, theme, words } = settingsOf(document.currentScript as HTMLScriptElement);

function start() {
  const host = document.createElement("turnwise-chat");
  const memory = memoryOf(channel.href);
  const conversation = new Conversation(channel, memory);

  // A page never begins a conversation by itself.
  const isUnderWay = () => conversation.messages.length > 0;
  let reported = "";
  function reportPage() {
    const page = snapshot(host);
    if (page !== reported || !isUnderWay()) conversation.send({ page });
    reported = page;
  }
  if (reportsPage) watchPage(isUnderWay, reportPage);
  // Another tab may report its own page meanwhile.
  document.addEventListener("visibilitychange", () => (reported = ""));

  // A shadow root keeps the page's styles out, and a constructed sheet passes a strict content security policy.
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  host.dataset.theme = theme;
  const send: Conversation["send"] = (content, text) => {
    if (reportsPage) reportPage();
    conversation.send(content, text);
  };
  root.append(...createPanel(conversation, memory, words, send));
  document.body.append(host);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
