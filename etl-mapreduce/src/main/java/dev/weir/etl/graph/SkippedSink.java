package dev.weir.etl.graph;

import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransform;

/** Takes the place of a sink whose destination holds this run's records already. It counts its input and writes nothing. */
public record SkippedSink() implements BatchTransform {
    @Override
    public void transform(Batch input, BatchEmitter emitter) {}
}
