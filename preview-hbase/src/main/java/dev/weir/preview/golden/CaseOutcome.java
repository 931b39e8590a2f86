package dev.weir.preview.golden;

import dev.weir.preview.compare.StageComparison;
import java.util.Optional;

/**
 * How a golden case went.
 *
 * @param failure why the pipeline does not pass, or the empty text if it does
 * @param comparison empty unless the pipeline ran and its stages differ from the case's
 */
public record CaseOutcome(String failure, Optional<StageComparison> comparison) {
    public static CaseOutcome failed(String reason) {
        return new CaseOutcome(reason, Optional.empty());
    }

    static CaseOutcome of(StageComparison comparison) {
        return new CaseOutcome(
                comparison.describe("the case", "this run"),
                Optional.of(comparison).filter(each -> !each.isSame()));
    }

    public boolean passed() {
        return failure.isEmpty();
    }
}
