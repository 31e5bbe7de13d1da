import "./styles/tokens.css";
import "./styles/base.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import { queries } from "./api/client";
import { useKey } from "./api/key";
import { Shell } from "./shell/Shell";
import { followLink, SignIn } from "./shell/SignIn";
import { restoreTheme } from "./shell/ThemeButton";

function App({ linkError }: { linkError?: Error }) {
  const key = useKey();
  return key === null ? <SignIn linkError={linkError} /> : <Shell key={key} />;
}

const root = createRoot(document.getElementById("root") as HTMLElement);

async function start() {
  const linkError = await followLink().then(
    () => undefined,
    (error: unknown) => error as Error,
  );
  root.render(
    <QueryClientProvider client={queries}>
      <App key={linkError?.message} linkError={linkError} />
    </QueryClientProvider>,
  );
}

restoreTheme();
void start();
// A link that is pasted into an open tab loads no page.
addEventListener("hashchange", () => void start());
