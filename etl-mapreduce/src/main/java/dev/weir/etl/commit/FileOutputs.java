package dev.weir.etl.commit;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.Marked;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.publish.Target;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files and folders that a pipeline writes. */
public final class FileOutputs {
    private FileOutputs() {}

    /** Returns the file sinks by stage name. The mark of an incremental source is included as a {@link MarkFile}. */
    public static Map<String, FileSink> sinks(Pipeline pipeline) {
        Map<String, FileSink> fileSinks = new LinkedHashMap<>();
        for (PlannedStage stage : pipeline.stages()) {
            if (stage.writesFiles()) {
                fileSinks.put(stage.name(), stage.asFileSink());
            } else if (stage.operator() instanceof Marked source) {
                fileSinks.put(stage.name(), new MarkFile(source));
            }
        }
        return fileSinks;
    }

    /** Returns the destinations of a pipeline's file sinks. Writing the journal of the first destination commits them all. */
    public static List<URI> destinations(Pipeline pipeline) throws IOException {
        List<URI> all = new ArrayList<>();
        for (FileSink sink : sinks(pipeline).values()) {
            all.add(Target.of(sink.destination().path(), pipeline.configuration())
                    .path()
                    .toUri());
        }
        return all;
    }
}
