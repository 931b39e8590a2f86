import { useQuery } from "@tanstack/react-query";
import { call, url } from "../api/client";
import { discard, runPreview } from "../api/previews";
import type { Profile, Records } from "../api/types";
import { count, counted } from "../ui/format";
import { Loaded, Notice } from "../ui/states";
import { Table } from "./Table";

const LIMIT = 1000;

async function read(path: string, signal: AbortSignal) {
  const { id, failureMessage } = await runPreview(path, undefined, signal);
  try {
    if (failureMessage) throw new Error(failureMessage.replace(/^Stage "records"/, "Reading"));
    return await Promise.all([
      call<Records>("GET", url`previews/${id}/ports/records`),
      call<Profile[]>("GET", url`previews/${id}/ports/records/profile`),
      call<Records>("GET", url`previews/${id}/ports/records.errors`),
    ]);
  } finally {
    discard(id);
  }
}

/**
 * The first records of a dataset or of a run's rejects, and those among them that cannot be read.
 *
 * @param path where to start their preview
 */
export function StoredRecords({ path }: { path: string }) {
  const query = useQuery({
    queryKey: [path],
    queryFn: ({ signal }) => read(path, signal),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {([records, profiles, rejects]) => (
        <>
          {rejects.rows.length > 0 && (
            <Notice severity="warning">
              <details>
                <summary>
                  {counted(rejects.rows.length, "record")} could not be read, and{" "}
                  {rejects.rows.length === 1 ? "is" : "are"} left out below.
                </summary>
                <div className="card sample short">
                  <Table records={rejects} />
                </div>
              </details>
            </Notice>
          )}
          <div className="card sample">
            <Table records={records} profiles={profiles} />
          </div>
          {(records.rows.length + rejects.rows.length >= LIMIT || records.truncated) && (
            <p className="hint">
              These are the first {count(records.rows.length)} records, and the figures are of those.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
