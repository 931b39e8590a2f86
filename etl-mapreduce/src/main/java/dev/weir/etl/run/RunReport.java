package dev.weir.etl.run;

import dev.weir.api.value.Text;
import dev.weir.etl.task.StageCounts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How a run ended.
 *
 * @param jobs the number of jobs in the final plan
 * @param stages each stage's counts, from the jobs that finished
 * @param failure why the run did not succeed, or an empty string if it did
 * @param invalid whether the pipeline was invalid and nothing ran
 * @param published whether every output was published. This is true even if an action failed afterwards
 * @param repeatable whether the run failed, changed nothing, and might succeed if it were run again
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

    /** Returns a copy with another status and failure, for a caller that knows better why the run ended. */
    public RunReport as(Status other, String reason, boolean mayBeRepeated) {
        return new RunReport(runId, other, jobs, stages, reason, invalid, published, mayBeRepeated);
    }

    /** Returns the report as {@code --json} prints it. */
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
