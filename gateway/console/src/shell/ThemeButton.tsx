import { SunMoon } from "lucide-react";

import { IconButton } from "../ui";

const STORED_AS = "turnwise.theme";

export function restoreTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(STORED_AS) ?? "system";
}

/** Switches between the system's theme and the other one. */
function toggle() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  localStorage.setItem(STORED_AS, localStorage.getItem(STORED_AS) === other ? "system" : other);
  restoreTheme();
}

export const ThemeButton = () => (
  <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggle} />
);
