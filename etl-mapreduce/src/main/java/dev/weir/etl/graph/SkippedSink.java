package dev.weir.etl.graph;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.plugin.Transform;

/** Takes the place of a sink whose destination holds this run's records already. It counts its input and writes nothing. */
public record SkippedSink() implements Transform.OfBatches {
    @Override
    public void transform(Batch input, BatchEmitter emitter) {}
}
