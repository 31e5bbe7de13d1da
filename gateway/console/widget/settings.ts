/** The widget's own words. An attribute such as `data-title` on the script's tag replaces one. */
const words = {
  title: "Chat",
  greeting: "How can we help?",
  placeholder: "Write a message",
  send: "Send",
  open: "Open the chat",
  close: "Close the chat",
  restart: "Start a new conversation",
  offline: "Reconnecting…",
  unsent: "Your message was not sent.",
  you: "You",
  person: "Team member",
};

export type Words = typeof words;

export function settingsOf({ src, dataset }: HTMLScriptElement) {
  const reworded = Object.entries(words).map(([name, usual]) => [name, dataset[name] ?? usual]);
  return {
    channel: new URL(`channels/${encodeURIComponent(dataset.channel ?? "web")}/`, src),
    reportsPage: dataset.reportPage === "" || dataset.reportPage === "true",
    theme: dataset.theme ?? "system",
    words: Object.fromEntries(reworded) as Words,
  };
}
