import { useState } from "react";

const PRESETS: Record<string, string> = {
  all: "All dates",
  "1d": "Today",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
  "90d": "Last 90 days",
  "365d": "Last 365 days",
};
const CHOSEN = "..";

/** A year that is still being typed is no date yet. */
const isWhole = (date: string) => date === "" || /^[1-9]\d{3}-/.test(date);

/** Chooses a date range as the server spells it: `all`, `7d` or `2024-06-01..2024-06-30`. */
export function RangePicker({ range, set }: { range: string; set: (range: string) => void }) {
  const hasEnds = range.includes(CHOSEN);
  const [from = "", to = ""] = range.split(CHOSEN);
  return (
    <div className="row wrap range-picker">
      <select aria-label="Date range" value={hasEnds ? CHOSEN : range} onChange={({ target }) => set(target.value)}>
        {Object.entries(PRESETS).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
        {!hasEnds && !(range in PRESETS) && <option value={range}>{range.replace(/^(\d+)d$/, "Last $1 days")}</option>}
        <option value={CHOSEN}>Chosen dates</option>
      </select>
      {hasEnds && (
        <div className="row">
          <DateInput label="From" date={from} set={(date) => set(date + CHOSEN + to)} />
          <span className="muted">to</span>
          <DateInput label="To" date={to} set={(date) => set(from + CHOSEN + date)} />
        </div>
      )}
    </div>
  );
}

/** It keeps what is being typed until that is a date, and follows the range when something else changes that. */
function DateInput({ label, date, set }: { label: string; date: string; set: (date: string) => void }) {
  const [typed, setTyped] = useState({ over: date, text: date });
  if (typed.over !== date) setTyped({ over: date, text: date });
  return (
    <input
      type="date"
      aria-label={label}
      max="9999-12-31"
      value={typed.text}
      onChange={({ target: { value, validity } }) => {
        setTyped({ over: date, text: value });
        if (isWhole(value) && !validity.badInput) set(value);
      }}
      onBlur={() => setTyped({ over: date, text: date })}
    />
  );
}
