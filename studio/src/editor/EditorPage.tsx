import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import type { Me, Vocabulary } from "../api/types";
import { useTitle } from "../shell/route";
import { Loaded } from "../ui/states";
import { Editor } from "./Editor";
import "./editor.css";
import { load, unsaved } from "./storage";
import { Undeployed } from "./Undeployed";

export default function EditorPage({ app }: { app: string }) {
  const [round, setRound] = useState(0);
  const query = useQuery({
    queryKey: ["editor", app, round],
    queryFn: () => Promise.all([load(app), call<Vocabulary>("GET", "plugins"), call<Me>("GET", "/v3/me")]),
    staleTime: "static",
    gcTime: 0,
  });
  useTitle(app);
  const reload = () => {
    unsaved.clear(app);
    setRound(round + 1);
  };
  return (
    <Loaded query={query}>
      {([stored, vocabulary, me]) =>
        !stored ? (
          <Undeployed app={app} drafted={reload} />
        ) : (
          <Editor
            key={round}
            app={app}
            opened={unsaved.get(app, stored) ?? { stored, text: stored.text }}
            vocabulary={vocabulary}
            me={me}
            reload={reload}
          />
        )
      }
    </Loaded>
  );
}
