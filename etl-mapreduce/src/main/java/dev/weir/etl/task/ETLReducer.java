package dev.weir.etl.task;

import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.shuffle.FramedRecords;
import dev.weir.etl.shuffle.Frames;
import dev.weir.etl.shuffle.SortedRecords;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Runs the second half of the job's keyed stage, and the stages after it up to the next shuffle. */
public final class ETLReducer extends Reducer<BytesWritable, BytesWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException {
        TaskScope.run(context, task -> {
            int root = task.plan().shuffle();
            KeyedOperator operator = task.plan().steps().get(root).asKeyed();
            try (TransformRunner runner = new TransformRunner(task, root, null)) {
                if (task.wantsRecords()) {
                    TaskContext stage = runner.context(root);
                    Records records = new FramedRecords(new Shuffled(context, task));
                    try (SortedRecords sorted = new SortedRecords(records, operator.tieBreaker(stage), stage)) {
                        runner.run(
                                root,
                                () -> operator.receive(
                                        stage,
                                        operator.exchange() == Exchange.HASHED ? records : sorted,
                                        runner.emitter(root)));
                    }
                }
                runner.finish();
            }
            task.report(root);
        });
    }

    /**
     * Presents Hadoop's groups of values as one sequence of frames. The sequence ends early if the job's output is going to be thrown away.
     */
    private static final class Shuffled implements Frames.Cursor {
        private final Reducer<BytesWritable, BytesWritable, ?, ?>.Context context;
        private final TaskScope task;
        private Iterator<BytesWritable> values = Collections.emptyIterator();
        private BytesWritable key = new BytesWritable();
        private BytesWritable value = new BytesWritable();

        Shuffled(Reducer<BytesWritable, BytesWritable, ?, ?>.Context context, TaskScope task) {
            this.context = context;
            this.task = task;
        }

        @Override
        public boolean next() throws IOException {
            try {
                if (!values.hasNext()) {
                    if (!task.wantsRecords() || !context.nextKey()) {
                        return false;
                    }
                    values = context.getValues().iterator();
                }
                value = values.next();
                key = context.getCurrentKey();
                task.tick(key.getLength() + value.getLength());
                return true;
            } catch (InterruptedException e) {
                throw TaskScope.interrupted(e);
            }
        }

        @Override
        public BytesWritable key() {
            return key;
        }

        @Override
        public BytesWritable value() {
            return value;
        }
    }
}
