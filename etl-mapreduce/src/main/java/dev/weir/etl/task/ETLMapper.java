package dev.weir.etl.task;

import dev.weir.etl.shuffle.Frames;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * Reads pieces of the input and runs the stages up to the next shuffle. Each value that it gets from Hadoop stands for several megabytes of
 * a piece, not for one record, since Hadoop's bookkeeping for each value costs as much as parsing a row.
 */
public final class ETLMapper extends Mapper<NullWritable, MapInput, BytesWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException {
        Frames shuffle = (key, value) -> {
            try {
                context.write(key, value);
            } catch (InterruptedException e) {
                throw TaskScope.interrupted(e);
            }
        };
        TaskScope.run(context, task -> {
            try (MapInputReader reader = new MapInputReader(task, shuffle)) {
                while (context.nextKeyValue()) {
                    reader.read(context.getCurrentValue());
                }
                reader.finish();
            }
        });
    }
}
