import { QueryClient, type QueryKey } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { useEffect, useState } from "react";

import { isFinal, Refusal } from "./failure";
import { currentKey, setKey } from "./key";
import type { paths } from "./schema";
import { follow, previewAfter } from "./stream";

/** The gateway's root, which a proxy may have put under a path. */
const root = new URL(".", location.href).href.slice(0, -1);

export const api = createClient<paths>({ baseUrl: root });

api.use({
  onRequest({ request }) {
    if (!request.headers.has("authorization"))
      request.headers.set("authorization", `Bearer ${currentKey() ?? ""}`);
  },
  async onResponse({ response }) {
    if (response.status === 401) signOut();
    if (!response.ok) throw await Refusal.of(response);
  },
  onError: ({ error }) => new Error("The gateway cannot be reached.", { cause: error }),
});

/** The body of an answer. The client throws at any failure, so there always is one. */
export async function body<T>(answer: Promise<{ data?: T }>) {
  return (await answer).data as T;
}

export const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: (failures, error) => failures < 2 && !isFinal(error) },
    mutations: { networkMode: "always" },
  },
});

export function signOut() {
  setKey(null);
  queries.clear();
}

/** Reads queries again. Changes that come meanwhile lead to one more reading, so none is missed or starves. */
function refresher(queryKey: QueryKey) {
  let wanted = 0;
  return async () => {
    if (wanted++ > 0) return;
    // A first reading that is under way may be older than the change, and would not be repeated.
    if (queries.isFetching({ queryKey }))
      await queries.refetchQueries({ queryKey, type: "active" }, { cancelRefetch: false });
    for (let served = 0; served < wanted;) {
      served = wanted;
      await queries.invalidateQueries({ queryKey });
    }
    wanted = 0;
  };
}

/** Keeps the queries under `subject` fresh from the event stream at `path`. */
export function useLive(path: string | undefined, subject: string) {
  const [preview, setPreview] = useState("");
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    if (path === undefined) return;
    const refresh = refresher([subject]);
    return follow({
      url: () => new URL(root + path),
      token: currentKey() ?? "",
      onOpen() {
        setLost(false);
        setPreview("");
        void refresh();
      },
      onEvent(name, data) {
        setPreview((preview) => previewAfter(preview, name, data));
        if (!name.startsWith("preview")) void refresh();
      },
      onLoss(error) {
        setLost(true);
        if (isFinal(error)) void refresh();
      },
    });
  }, [path, subject]);
  return { preview, isLost };
}
