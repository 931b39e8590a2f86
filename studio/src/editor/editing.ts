import { createContext, useContext } from "react";
import type { Document } from "yaml";
import type { Params, Problem, Review, Vocabulary } from "../api/types";
import type { Stage, Types } from "../pipeline/outline";

/** The server's last word on the pipeline, which may be an edit or two behind. */
export interface Checked {
  text: string;
  review: Review;
  stages: Stage[];
  /** By stage. The pipeline's own are under the empty name. */
  problems: ReadonlyMap<string, Problem[]>;
}

/** What the parts of the editor share. The text is the only truth, and all else is read from it. */
export interface Editing {
  app: string;
  /** The query that holds each call to a user's bounds, while the text is not the administrator's. */
  bounds: string;
  vocabulary: Vocabulary;
  types: Types;
  text: string;
  /** Of the last text that was YAML. */
  document: Document;
  stages: Stage[];
  /** Edits the latest text, and says whether it could. Edits of one group that come close together are undone together. */
  change: (edit: (text: string) => string, group?: string) => boolean;
  /** The user may not save, so nothing can be edited. */
  isReadOnly: boolean;
  checked?: Checked;
  check: (text: string) => Promise<Review>;
  selected?: Stage;
  select: (name: string | undefined) => void;
  /** For checks and previews. */
  params: Params;
  setParams: (params: Params) => void;
  /** Why the last check could not be made. */
  failure?: Error;
  recheck: () => unknown;
}

/** The group of the edits that are typed into the YAML, to which nothing is added. */
export const TYPED = "the YAML";

export const EditingContext = createContext<Editing | null>(null);

export function useEditing(): Editing {
  const editing = useContext(EditingContext);
  if (!editing) throw new Error("No Editor");
  return editing;
}
