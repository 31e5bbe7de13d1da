import { CircleAlert, type LucideIcon, X } from "lucide-react";
import { type ComponentProps, Fragment, type ReactNode, useId } from "react";

import "./ui.css";

export type Tone = "accent" | "violet" | "teal" | "blue" | "green" | "amber" | "red" | "slate";

/** How a kind of thing is shown everywhere. */
export interface Look {
  icon: LucideIcon;
  tone: Tone;
  label: string;
}

interface ButtonProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  variant?: "primary" | "quiet";
}

export function Button({ icon: Icon, variant, className = "", children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${variant ?? ""} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }) {
  return (
    <Button variant="quiet" className={`icon ${className}`} aria-label={label} title={label} {...rest} />
  );
}

export function Badge({
  tone,
  icon: Icon,
  children,
}: {
  tone: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      <span className="clip">{children}</span>
    </span>
  );
}

export function Glyph({ icon: Icon, tone }: Omit<Look, "label">) {
  return (
    <span className="glyph" data-tone={tone}>
      <Icon />
    </span>
  );
}

export function Notice({ tone, icon: Icon, children, ...rest }: Omit<Look, "label"> & ComponentProps<"div">) {
  return (
    <div className="notice" data-tone={tone} {...rest}>
      <Icon />
      <div className="stack grow">{children}</div>
    </div>
  );
}

/** The engine's prose, which puts names between backticks. */
export function Worded({ text = "" }: { text?: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** Shows an error, if there is one. */
export function Failure({ error }: { error: Error | null | undefined }) {
  if (!error) return null;
  return (
    <Notice tone="red" icon={CircleAlert} role="alert">
      <p>
        <Worded text={error.message} />
      </p>
    </Notice>
  );
}

export function Empty({ icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Glyph icon={icon} tone="accent" />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Stands in for data that has not come: a wait, or the reason. */
export function Pending({ error }: { error?: Error | null }) {
  return (
    <div className="empty">
      {error ? (
        <Failure error={error} />
      ) : (
        <p className="loading" role="status">
          Loading…
        </p>
      )}
    </div>
  );
}

/** A text as it is, and any other value as JSON. */
export function Data({ value }: { value: unknown }) {
  return <pre className="data">{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</pre>;
}

export function Pairs({ pairs }: { pairs: [string, ReactNode][] }) {
  return (
    <dl className="pairs">
      {pairs.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <section className="stack" aria-labelledby={id}>
      <h3 className="eyebrow" id={id}>
        {title}
      </h3>
      {children}
    </section>
  );
}

interface SwitchProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

export function Switch<T extends string>({ label, options, value, onChange }: SwitchProps<T>) {
  return (
    <div className="switch" role="group" aria-label={label}>
      {options.map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}

function showModal(dialog: HTMLDialogElement | null) {
  if (dialog?.open === false) dialog.showModal();
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <dialog className="dialog" aria-label={title} ref={showModal} onClose={onClose}>
      <form className="bar" method="dialog">
        <h2 className="grow clip">{title}</h2>
        <IconButton icon={X} label="Close" type="submit" />
      </form>
      <div className="scroll stack" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
