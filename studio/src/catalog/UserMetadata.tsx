import { Pencil, Plus, X } from "lucide-react";
import { Fragment, useState, type SubmitEvent } from "react";
import { call, url } from "../api/client";
import { useMay } from "../api/privileges";
import type { Metadata } from "../api/types";
import { setParams } from "../shell/route";
import { IconButton } from "../ui/controls";
import { useOverlays } from "../ui/overlays";

/** The tags and the properties that people give an entity. */
export function UserMetadata({ path, metadata }: { path: string; metadata?: Metadata }) {
  const may = useMay();
  const { act } = useOverlays();
  const [tag, setTag] = useState("");
  const [[key, value], setProperty] = useState(["", ""]);
  const post = (part: string, json: unknown, giveBack: () => void) =>
    act(() =>
      call("POST", `${path}/metadata/${part}`, { json }).catch((error: unknown) => {
        giveBack();
        throw error;
      }),
    );
  // The inputs are emptied at once, since the user may go on typing while the server is at work.
  const addTag = (event: SubmitEvent) => {
    event.preventDefault();
    setTag("");
    post("tags", [tag], () => setTag((now) => now || tag));
  };
  const addProperty = (event: SubmitEvent) => {
    event.preventDefault();
    setProperty(["", ""]);
    post("properties", { [key]: value }, () => setProperty((now) => (now.join("") ? now : [key, value])));
  };
  const remove = (part: string, name: string) => act(() => call("DELETE", `${path}/metadata/${part}` + url`/${name}`));
  return (
    <section className="card stack">
      <h2>Tags</h2>
      <form className="row wrap" onSubmit={addTag}>
        {metadata?.tags.map((each) => (
          <span key={each} className="tag">
            <button
              type="button"
              className="plain small"
              title="Find what has this tag"
              onClick={() => setParams({ q: `tags: "${each.replaceAll('"', " ")}"`, kind: undefined })}
            >
              {each}
            </button>
            <IconButton
              small
              hidden={!may.write}
              label={`Remove the tag ${each}`}
              icon={X}
              onClick={() => remove("tags", each)}
            />
          </span>
        ))}
        <input
          className="grow new-tag"
          aria-label="New tag"
          hidden={!may.write}
          placeholder="Add a tag"
          required
          value={tag}
          onChange={(event) => setTag(event.target.value)}
        />
        <IconButton type="submit" label="Add the tag" hidden={!may.write} icon={Plus} />
      </form>
      <h2>Properties</h2>
      {Object.keys(metadata?.properties ?? {}).length > 0 && (
        <dl className="facts">
          {Object.entries(metadata?.properties ?? {}).map(([name, text]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd className="row">
                <span className="grow">{text}</span>
                <IconButton
                  small
                  label={`Edit ${name}`}
                  hidden={!may.write}
                  icon={Pencil}
                  onClick={() => setProperty([name, text])}
                />
                <IconButton
                  small
                  label={`Remove ${name}`}
                  hidden={!may.write}
                  icon={X}
                  onClick={() => remove("properties", name)}
                />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      <form className="row" hidden={!may.write} onSubmit={addProperty}>
        <input
          aria-label="Property"
          placeholder="Property, such as owner"
          required
          value={key}
          onChange={(event) => setProperty([event.target.value, value])}
        />
        <input
          aria-label="Value"
          placeholder="Value"
          required
          value={value}
          onChange={(event) => setProperty([key, event.target.value])}
        />
        <IconButton type="submit" label="Set the property" icon={Plus} />
      </form>
    </section>
  );
}
