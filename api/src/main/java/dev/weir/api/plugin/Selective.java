package dev.weir.api.plugin;

import dev.weir.api.event.Event;
import dev.weir.api.schema.Schema;
import java.util.function.Predicate;

/** A stage type that passes on some records unchanged and drops the others, so that a source may skip those. */
public interface Selective<C extends Record> extends Plugin<C> {
    /**
     * A test that is false only where the stage would drop every record that has these values.
     *
     * @param known the few fields that the tested events have
     * @param context whose problems nobody sees. If it is told of one, the test is not used
     */
    Predicate<Event> mayKeep(C configuration, Schema known, StageContext context);

    /** Whether the records that it keeps leave it as they came, so that the stages after it may rule out more of them. */
    default boolean passesRecordsOn() {
        return true;
    }
}
