package dev.weir.etl.task;

import dev.weir.api.PreviewContext;
import dev.weir.api.StageMetrics;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.plan.Step;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link TaskContext} of one step. */
record StepContext(TaskScope task, int step, EventMetadata metadata, long memory, PreviewContext preview)
        implements TaskContext {
    private static final Logger LOG = LoggerFactory.getLogger("dev.weir.stage");

    @Override
    public int index() {
        return task.attemptId().getTaskID().getId();
    }

    @Override
    public BitSet neededSlots() {
        return task.plan().steps().get(step).needed();
    }

    @Override
    public BitSet usedSlots() {
        return task.plan().steps().get(step).used();
    }

    @Override
    public int batchRows() {
        return task.batchRows();
    }

    @Override
    public StageMetrics metrics() {
        return task.counts(step);
    }

    @Override
    public void progress(long bytes) throws IOException {
        task.tick(bytes);
    }

    @Override
    public java.nio.file.Path temporaryFile() throws IOException {
        return task.temporaryFile();
    }

    @Override
    public void log(String message) {
        String shown = task.plan().secrets().hide(message);
        LOG.info("[{}] {}", task.plan().steps().get(step).name(), shown);
        task.preview().log(task.plan().steps().get(step).name(), shown);
    }

    @Override
    public void report(Serializable finding) {
        task.found(step, finding);
    }

    @Override
    public void guessFailed() throws IOException {
        task.voidOutput();
    }

    @Override
    public void leftOut(long records) {
        List<Step> steps = task.plan().steps();
        task.counts(step).out += steps.get(step).isOutput() ? records : 0;
        for (Step.Edge reader : steps.get(step).readers()) {
            task.counts(reader.step()).in += steps.get(reader.step()).owner().countedInputs() > 0 ? records : 0;
        }
    }
}
