import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { Refusal } from "../api/failure";
import { setKey } from "../api/key";
import { Button, Failure } from "../ui";
import logo from "./logo.svg";

const bearing = (secret: string) => ({ headers: { authorization: `Bearer ${secret}` } });

async function signIn(key: string) {
  const unknown = new Error("The gateway does not know this key.");
  if (/[^ -~]/.test(key)) throw unknown;
  await api.GET("/console/api/session", bearing(key)).catch((error: unknown) => {
    throw error instanceof Refusal && error.status === 401 ? unknown : error;
  });
  setKey(key);
}

/** Signs in with the secret of a link, if the address has one, and takes it out of the address. */
export async function followLink() {
  const [, kind, secret] = /^#(key|ticket)=(.+)/.exec(location.hash) ?? [];
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  if (kind === "key") await signIn(decodeURIComponent(secret));
  else setKey((await body(api.POST("/console/api/session", bearing(secret)))).key);
}

export function SignIn({ linkError }: { linkError?: Error }) {
  const [key, setText] = useState("");
  const [error, setError] = useState(linkError);
  const attempt = useMutation({ mutationFn: () => signIn(key.trim()).catch(setError) });
  return (
    <main className="sign-in">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Turnwise</h1>
        <p className="muted">
          Open the link that <code>turnwise serve</code> printed, or enter the API key or your operator’s key.
        </p>
        <input
          type="password"
          aria-label="Key"
          placeholder="Key"
          autoComplete="current-password"
          autoFocus
          required
          value={key}
          onChange={(event) => setText(event.target.value)}
        />
        <Failure error={error} />
        <Button type="submit" variant="primary">
          Sign in
        </Button>
      </form>
    </main>
  );
}
