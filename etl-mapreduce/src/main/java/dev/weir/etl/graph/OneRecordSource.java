package dev.weir.etl.graph;

import dev.weir.api.event.Event;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Gives the single record of {@link Steps.OneRecord}. */
public record OneRecordSource() implements Source, Source.Split {

    @Override
    public long bytes() {
        return 1;
    }

    @Override
    public List<Source.Split> splits(long splitBytes, Configuration configuration) {
        return List.of(this);
    }

    @Override
    public SplitReader open(Source.Split split, TaskContext task, Configuration configuration) {
        return new SplitReader() {
            @Override
            public boolean read(Output output) throws IOException {
                output.emit(new Event(Schema.EMPTY.shape(), new Object[0], task.metadata()));
                return false;
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            public String file() {
                return "";
            }

            @Override
            public long offset() {
                return 0;
            }

            @Override
            public Serializable finding() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}
