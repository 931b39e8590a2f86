package dev.weir.service.operations;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** What an app or an instance is doing: its newest run, and its schedule with the time at which that is next due. */
public record Activity(Optional<RunRecord> lastRun, Optional<Map<String, Object>> schedule) {
    /** @param instance empty for the app itself */
    static Activity of(EntityId app, String instance, RunStore runs, Schedules schedules) throws IOException {
        return new Activity(runs.last(app, instance), schedules.find(app, instance));
    }
}
