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

  let reported = "";
  function reportPage() {
    if (!reportsPage || document.hidden) return;
    const page = snapshot(host);
    if (page !== reported || !conversation.hasBegun) conversation.send({ page });
    reported = page;
  }
  // No page is reported before the visitor has written.
  const reportChange = () => {
    if (conversation.hasBegun) reportPage();
  };
  if (reportsPage) watchPage(reportChange);
  document.addEventListener("visibilitychange", reportChange);
  reportChange();

  // A shadow root keeps the page's styles out, and a constructed sheet passes a strict content security policy.
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  host.dataset.theme = theme;
  const send: Conversation["send"] = (content, text) => {
    reportPage();
    conversation.send(content, text);
  };
  root.append(...createPanel(conversation, memory, words, send));
  document.body.append(host);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
