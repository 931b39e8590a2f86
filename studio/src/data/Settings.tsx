import { Fragment } from "react";

/** Some settings of a pipeline, each beside the name of its stage. */
export const Settings = ({ settings }: { settings: [stage: string, setting: string][] }) => (
  <dl className="facts scrolls">
    {settings.map(([stage, setting], index) => (
      <Fragment key={index}>
        <dt>{stage}</dt>
        <dd className="mono">{setting}</dd>
      </Fragment>
    ))}
  </dl>
);
