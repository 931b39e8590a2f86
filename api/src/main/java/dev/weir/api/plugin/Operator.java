package dev.weir.api.plugin;

import java.io.Serializable;

/**
 * The half of a stage that runs in tasks: a {@link Transform}, a {@link dev.weir.api.keyed.KeyedOperator}, a {@link
 * dev.weir.api.io.Source}, a {@link dev.weir.api.io.FileSink}, a {@link dev.weir.api.io.Sink} or several {@link Steps}. It is planned once
 * and reaches the tasks by Java serialisation, so a record of plain values suits it best.
 */
public interface Operator extends Serializable {}
