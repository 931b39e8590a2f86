import { useState } from "react";
import { PipelineForm } from "../forms/PipelineForm";
import { StageForm } from "../forms/StageForm";
import { marksOn } from "../pipeline/marks";
import { Tabs } from "../ui/controls";
import { Empty, Notice } from "../ui/states";
import { useEditing } from "./editing";
import { sentence } from "./Problems";
import { YamlPane } from "./YamlPane";

export function SidePanel() {
  const { checked, stages, selected, select, isReadOnly } = useEditing();
  const [tab, setTab] = useState("Stage");
  const problems = [...(checked?.problems ?? [])].flatMap(([stage, all]) => all.map((problem) => ({ stage, problem })));
  for (const stage of stages) {
    for (const message of marksOn(stage))
      problems.push({ stage: stage.name, problem: { severity: "warning", message, line: 0, start: 0, length: 0 } });
  }
  const worst = (["error", "warning", "advice"] as const).find((severity) =>
    problems.some(({ problem }) => problem.severity === severity),
  );
  const tabs = [
    ...["Stage", "Pipeline", "YAML"].map((name) => ({ id: name, label: name })),
    { id: "Problems", label: <>Problems {worst && <span className={`badge ${worst}`}>{problems.length}</span>}</> },
  ];
  const visit = (stage: string) => {
    select(stage || undefined);
    setTab(stage ? "Stage" : "YAML");
  };
  return (
    <aside className="side" aria-label="Settings">
      <Tabs label="What to edit" tabs={tabs} current={tab} choose={setTab} />
      <fieldset disabled={isReadOnly && tab !== "Problems"}>
        {tab === "YAML" ? (
          <YamlPane />
        ) : (
          <div className="side-body">
            {tab === "Stage" &&
              (selected ? (
                <StageForm key={selected.name} stage={selected} />
              ) : (
                <Empty title="No stage is selected">Choose one on the canvas, or add one from the palette.</Empty>
              ))}
            {tab === "Pipeline" && <PipelineForm />}
            {tab === "Problems" && problems.length === 0 && <Empty title={checked ? "No problems" : "Checking"} />}
            {tab === "Problems" && (
              <div className="stack tight">
                {problems.map(({ stage, problem }, index) => (
                  <Notice key={index} severity={problem.severity}>
                    {sentence(problem)}{" "}
                    <button className="plain small" onClick={() => visit(stage)}>
                      {stage || `Line ${problem.line}`}
                    </button>
                  </Notice>
                ))}
              </div>
            )}
          </div>
        )}
      </fieldset>
    </aside>
  );
}
