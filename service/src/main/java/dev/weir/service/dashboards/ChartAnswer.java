package dev.weir.service.dashboards;

/** The state of a chart's query, as it is reported to the viewer. */
public sealed interface ChartAnswer {
    /** The query goes on for as long as the viewer keeps asking with this ticket. */
    record Running(String ticket) implements ChartAnswer {}

    /** The result that the viewer has is still the right one. */
    record Unchanged() implements ChartAnswer {}

    /** The query has ended, or its result was in the cache. */
    record Done(ChartResult result, boolean cached) implements ChartAnswer {}
}
