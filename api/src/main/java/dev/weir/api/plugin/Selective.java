package dev.weir.api.plugin;

import dev.weir.api.event.Event;
import dev.weir.api.schema.Schema;
import java.util.function.Predicate;

/** A stage type that passes on some records unchanged and drops the others, so that a source may skip those. */
public interface Selective<C extends Record> extends Plugin<C> {
    /**
     * Returns a test that is false only if the stage would drop every record that has the tested event's values.
     *
     * @param known the few fields that the tested events have
     * @param context a context whose problems are not shown to the user. If a problem is reported to it, the test is not used
     */
    Predicate<Event> mayKeep(C configuration, Schema known, StageContext context);

    /**
     * Returns whether the stage leaves the records that it keeps unchanged, so that the source can also use the tests of the stages after
     * it.
     */
    default boolean passesRecordsOn() {
        return true;
    }
}
