import { useSyncExternalStore } from "react";

// The key lasts as long as the tab. It is no cookie, so no other site can make the browser send it.
const STORED_AS = "turnwise.key";
const listeners = new Set<() => void>();

export const currentKey = () => sessionStorage.getItem(STORED_AS);

export function setKey(key: string | null) {
  if (key === null) sessionStorage.removeItem(STORED_AS);
  else sessionStorage.setItem(STORED_AS, key);
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useKey = () => useSyncExternalStore(subscribe, currentKey);
