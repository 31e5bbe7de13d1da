import { useQuery } from "@tanstack/react-query";
import { LogOut, UserRound, WifiOff } from "lucide-react";
import { Suspense, useEffect } from "react";

import { api, body, signOut, useLive } from "../api/client";
import type { Session } from "../api/types";
import { useWaiting } from "../conversations/list";
import { Badge, IconButton, Pending } from "../ui";
import logo from "./logo.svg";
import { href, useRoute } from "./route";
import "./shell.css";
import { ThemeButton } from "./ThemeButton";
import { views } from "./views";

export function Shell() {
  const { data: session, error } = useQuery({
    queryKey: ["session"],
    queryFn: () => body(api.GET("/console/api/session")),
    // It names the project's version, which a reload changes.
    refetchInterval: 3000,
  });
  return session ? <Frame session={session} /> : <Pending error={error} />;
}

function Frame({ session }: { session: Session }) {
  const route = useRoute();
  const offered = views.filter((view) => view.isFor(session));
  const shown = offered.find((view) => view.path === route.view) ?? offered[0];
  const { isLost } = useLive("/console/api/inbox/events", "inbox");
  const waiting = useWaiting();
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${session.project} · Turnwise`;
  }, [waiting, session.project]);

  return (
    <>
      <header className="top">
        <img src={logo} alt="Turnwise" width={26} height={26} />
        <strong className="clip wide-only">{session.project}</strong>
        <nav className="row grow" aria-label="Views">
          {offered.map(({ path, label, icon: Icon }) => (
            <a key={path} href={href(path)} aria-current={path === shown?.path && "page"}>
              <Icon />
              <span className="top-label">{label}</span>
              {path === "inbox" && waiting && <span className="top-count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <span className="top-status" role="status">
          {isLost && (
            <Badge tone="amber" icon={WifiOff}>
              Reconnecting
            </Badge>
          )}
        </span>
        {session.operator && (
          <Badge tone="slate" icon={UserRound}>
            {session.operator}
          </Badge>
        )}
        <ThemeButton />
        <IconButton icon={LogOut} label="Sign out" onClick={signOut} />
      </header>
      <main className="pane grow">
        <Suspense fallback={<Pending />}>
          {shown && (
            <shown.component session={session} item={shown.path === route.view ? route.item : undefined} />
          )}
        </Suspense>
      </main>
    </>
  );
}
