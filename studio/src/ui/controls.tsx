import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Ellipsis, Search, type LucideIcon } from "lucide-react";
import { useEffect, useId, useRef, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from "react";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

/** A button that opens a menu. A line stands between its groups. */
export function Menu({ label, groups, small }: { label: string; groups: (MenuItem | false)[][]; small?: boolean }) {
  const shown = groups.map((group) => group.filter((item) => item !== false)).filter((group) => group.length > 0);
  const [chosen, setChosen] = useState<MenuItem>();
  return (
    <Dropdown.Root modal={false} onOpenChange={(open) => open && setChosen(undefined)}>
      <Dropdown.Trigger className={small ? "icon small" : "icon"} aria-label={label} title={label}>
        <Ellipsis />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        {/* An item runs once the focus is back on the button, so that a dialog which it opens returns it there. */}
        <Dropdown.Content
          className="menu"
          align="end"
          sideOffset={4}
          onCloseAutoFocus={() => chosen && queueMicrotask(chosen.run)}
        >
          {shown.map((group, index) => (
            <Dropdown.Group key={index}>
              {index > 0 && <Dropdown.Separator />}
              {group.map((item) => (
                <Dropdown.Item key={item.label} onSelect={() => setChosen(item)}>
                  <item.icon /> {item.label}
                </Dropdown.Item>
              ))}
            </Dropdown.Group>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface TabsProps {
  label: string;
  tabs: { id: string; label: ReactNode }[];
  current: string;
  choose: (id: string) => void;
}

export function Tabs({ label, tabs, current, choose }: TabsProps) {
  const step = (event: KeyboardEvent<HTMLElement>) => {
    const to = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" } as const;
    const next = event.key in to ? event.currentTarget[to[event.key as keyof typeof to]] : null;
    if (next instanceof HTMLElement) {
      next.focus();
      next.click();
    }
  };
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, label }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => choose(id)}
          onKeyDown={step}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

export function SearchBox({
  label,
  set,
  ...rest
}: { label: string; set: (text: string) => void } & ComponentProps<"input">) {
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        onChange={(event) => set(event.target.value)}
        {...rest}
      />
    </div>
  );
}

export function IconButton({
  label,
  icon: Icon,
  small,
  ...rest
}: { label: string; icon: LucideIcon; small?: boolean } & ComponentProps<"button">) {
  return (
    <button type="button" className={small ? "icon small" : "icon"} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** A button for something that must not happen twice. The second click of a double click may find another button here, and is ignored too. */
export function OnceButton({ onClick, ...rest }: ComponentProps<"button">) {
  return <button type="button" onClick={(event) => event.detail < 2 && onClick?.(event)} {...rest} />;
}

export function Radios({
  choices,
  chosen,
  choose,
}: {
  choices: [value: string, label: string][];
  chosen: string;
  choose: (value: string) => void;
}) {
  const group = useId();
  return choices.map(([value, label]) => (
    <label key={value} className="row">
      <input type="radio" required name={group} checked={chosen === value} onChange={() => choose(value)} /> {label}
    </label>
  ));
}

export function Checks({ all, chosen, set }: { all: string[]; chosen: string[]; set: (chosen: string[]) => void }) {
  return (
    <div className="row wrap scrolls">
      {all.map((name) => (
        <label key={name} className="button">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) => set(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))}
          />
          {name}
        </label>
      ))}
    </div>
  );
}

/** A value at once if it changes after a pause, and otherwise once it has stopped changing for a moment. */
export function useSettled<T>(value: T, millis: number): T {
  const [settled, setSettled] = useState(value);
  const changed = useRef(0);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), Date.now() - changed.current > 2 * millis ? 0 : millis);
    changed.current = Date.now();
    return () => clearTimeout(timer);
  }, [value, millis]);
  return settled;
}
