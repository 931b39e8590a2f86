package dev.weir.api.plugin;

import dev.weir.api.io.Action;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.keyed.KeyedOperator;
import java.io.Serializable;

/**
 * The half of a stage that runs in tasks. A plugin implements one of the roles that this permits.
 *
 * <p>An operator is planned once and reaches the tasks by Java serialisation, so a record of plain values suits it best.
 */
public sealed interface Operator extends Serializable
        permits Source, Transform, KeyedOperator, Steps, FileSink, Sink, Action {}
