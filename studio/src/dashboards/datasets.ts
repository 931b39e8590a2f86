/** What the catalog says of the datasets that can be charted. */
import { useQuery } from "@tanstack/react-query";
import { call, url, useGet } from "../api/client";
import type { Hit } from "../api/types";
import { parseSchema } from "../catalog/schema";

export const useDatasets = () => useGet<Hit[]>("metadata/search?details=true&limit=10000&target=dataset&query=*");

export const useFields = (dataset: string) =>
  useQuery({
    queryKey: ["chart fields", dataset],
    queryFn: async ({ signal }) => {
      const path = url`datasets/${dataset}/metadata/properties?scope=system`;
      return parseSchema((await call<{ schema?: string }>("GET", path, { signal })).schema ?? "");
    },
    enabled: dataset !== "",
  });
