package dev.weir.etl.task;

import dev.weir.etl.plan.Step;
import dev.weir.etl.shuffle.Ranges;
import dev.weir.etl.text.Secrets;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/**
 * Everything that the driver passes to the tasks of one job.
 *
 * @param shuffle the step that the job shuffles for, or -1 for a map-only job
 * @param ranges the key ranges by which stored records are put in buckets, if the shuffle is a total order
 * @param folder the job's folder, for reports and stored frames
 * @param sinkFolders where the job stages each sink's output, by step
 * @param broadcasts the stored frames of each broadcast input, by step
 * @param memory the bytes of heap that one task's stages may hold
 */
public record TaskPlan(
        String runId,
        Instant started,
        List<Step> steps,
        int shuffle,
        Ranges ranges,
        boolean scanOnly,
        JobFolder folder,
        Map<Integer, URI> sinkFolders,
        Map<Integer, List<URI>> broadcasts,
        long memory,
        Secrets secrets,
        PreviewLink preview)
        implements Serializable {
    private static final String KEY = "weir.plan";

    private static final String SEALED_KEY = "weir.plan.sealed";

    static TaskPlan from(Configuration configuration, Supplier<Credentials> credentials) throws IOException {
        return configuration.getRaw(SEALED_KEY) == null
                ? ObjectSerializer.get(configuration, KEY, TaskPlan.class)
                : ObjectSerializer.fromBytes(
                        PlanEncryption.open(
                                ObjectSerializer.get(configuration, SEALED_KEY, byte[].class),
                                configuration,
                                credentials.get()),
                        TaskPlan.class,
                        configuration);
    }

    public void putIn(Configuration configuration, Credentials credentials) throws IOException {
        if (secrets.isEmpty()) {
            ObjectSerializer.set(configuration, KEY, this);
        } else {
            ObjectSerializer.set(
                    configuration,
                    SEALED_KEY,
                    PlanEncryption.close(ObjectSerializer.toBytes(this), configuration, credentials));
        }
    }
}
