package dev.weir.cli;

import dev.weir.api.schema.Schema;
import dev.weir.etl.task.ObjectSerializer;
import dev.weir.values.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Loads, on a second core, the code that a run is about to need. Most of a small run's time goes to the first use of each library, and
 * the command's own thread would meet them one after another.
 */
final class WarmUp {
    private WarmUp() {}

    static void start(Environment environment, Runnable setUp) {
        Threads.named("weir-warm-up")
                .newThread(() -> {
                    setUp.run();
                    run(environment);
                })
                .start();
    }

    private static void run(Environment environment) {
        try {
            Configuration configuration = environment.configuration();
            UserGroupInformation.getCurrentUser();
            FileSystem.getFileSystemClass("file", configuration);
            Configuration small = new Configuration(false);
            ObjectSerializer.set(small, "value", new ArrayList<>(List.of(Schema.EMPTY)));
            ObjectSerializer.get(small, "value", List.class);

        } catch (IOException | RuntimeException e) {
            // The command meets the same fault, and reports it.
        }
    }
}
