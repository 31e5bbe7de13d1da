import { type ChangeEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";

/** How long after the last key a text goes into the draft, in milliseconds. */
const PAUSE = 450;

interface Props {
  label: string;
  value: string;
  onCommit: (text: string) => Promise<unknown>;
  /** Changes the text as it is typed. */
  fold?: (typed: string) => string;
  /** Commits only at Enter or on leaving, as a rename must. */
  isDeliberate?: boolean;
  isLong?: boolean;
  type?: "number";
  className?: string;
}

/** Shows what is being typed until the draft has caught up with it. */
export function TextInput({ label, value, onCommit, fold, isDeliberate, isLong, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>(undefined);
  const unsent = useRef<() => void>(undefined);

  function flush() {
    clearTimeout(timer.current);
    unsent.current?.();
    unsent.current = undefined;
  }
  useEffect(() => flush, []);

  function onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
    const text = fold?.(target.value) ?? target.value;
    if (text !== target.value) {
      // React would put the caret at the end of a text that it has to change.
      const caret = fold?.(target.value.slice(0, target.selectionStart ?? undefined)).length ?? 0;
      target.value = text;
      target.setSelectionRange(caret, caret);
    }
    setTyped(text);
    clearTimeout(timer.current);
    unsent.current = () =>
      void onCommit(text).then(() => setTyped((now) => (now === text ? undefined : now)));
    if (!isDeliberate) timer.current = window.setTimeout(flush, PAUSE);
  }

  const shared = { "aria-label": label, value: typed ?? value, onChange, onBlur: flush };
  if (isLong) return <textarea {...shared} rows={2} />;
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "Enter") flush();
  };
  return <input {...shared} {...rest} step="any" spellCheck={false} onKeyDown={onKeyDown} />;
}
