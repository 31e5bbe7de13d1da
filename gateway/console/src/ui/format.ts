const counts = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const count = (number: number) => counts.format(number);

export const plural = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function percent(share: number) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

/** `timed_out` as "timed out". */
export const words = (name: string) => name.replaceAll("_", " ");

/** A time of day, with its date unless that is today. */
export function moment(at: string) {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
}

export function duration(milliseconds: number) {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}

export function age(since: string, now: number) {
  const milliseconds = now - Date.parse(since);
  return milliseconds < 60_000 ? "now" : duration(milliseconds);
}
