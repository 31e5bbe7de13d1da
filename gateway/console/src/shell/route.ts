import { useSyncExternalStore } from "react";

/** The address of a view, and of one thing in it. It lies in the fragment, so the gateway serves one page. */
export const href = (view: string, item?: string) =>
  item ? `#/${view}/${encodeURIComponent(item)}` : `#/${view}`;

export function go(view: string, item?: string) {
  location.hash = href(view, item);
}

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): { view?: string; item?: string } {
  const [, view, item] = useSyncExternalStore(subscribe, () => location.hash).split("/");
  // Unlike `decodeURIComponent`, this never throws at a mistyped address.
  return { view, item: new URLSearchParams(`item=${item ?? ""}`).get("item") || undefined };
}
