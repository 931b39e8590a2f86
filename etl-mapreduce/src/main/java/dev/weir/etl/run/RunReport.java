package dev.weir.etl.run;

import dev.weir.api.convert.JavaValues;
import dev.weir.api.convert.JsonWriter;
import dev.weir.api.value.Text;
import dev.weir.etl.task.StageCounts;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How a run ended.
 *
 * @param jobs in the final plan
 * @param stages each stage's counts, from the jobs that finished
 * @param failure why it did not succeed, or empty
 * @param invalid whether the pipeline was wrong and nothing ran
 * @param published whether every output was, as it is even if an action then failed
 * @param repeatable whether it failed, changed nothing, and might succeed if it were run again
 */
public record RunReport(
        String runId,
        Status status,
        int jobs,
        Map<String, StageCounts> stages,
        String failure,
        boolean invalid,
        boolean published,
        boolean repeatable) {
    /** How a run ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        KILLED
    }

    public RunReport withId(String other) {
        return new RunReport(other, status, jobs, stages, failure, invalid, published, repeatable);
    }

    /** The same, for a caller that knows better why the run ended. */
    public RunReport as(Status other, String reason, boolean mayBeRepeated) {
        return new RunReport(runId, other, jobs, stages, reason, invalid, published, mayBeRepeated);
    }

    /** As {@code --json} prints it. */
    public String toJson() {
        Map<String, Object> byStage = new LinkedHashMap<>();
        stages().forEach((name, counts) -> byStage.put(name, counts.toMap()));
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("runId", runId());
        json.put("status", status());
        json.put("jobs", jobs());
        json.put("stages", byStage);
        Map<String, Map<String, BigDecimal>> measures = StageCounts.measuresOf(stages());
        if (!measures.isEmpty()) {
            json.put("measures", measures);
        }
        if (!failure().isEmpty()) {
            json.put("failureMessage", Text.lenient(failure()));
        }
        return JsonWriter.toText(JavaValues.fromJava(json)).toString();
    }
}
