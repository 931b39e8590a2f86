package dev.weir.etl.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Gives the JVMs of a job's tasks on a cluster the compiler options that {@code bin/weir} has. A task lives for seconds, and with the JVM's
 * defaults it spends a third of its CPU time on compiling.
 */
final class TaskOptions {
    /** If this property is false, tasks start with only the JVM options that the cluster and the user give them. */
    private static final String ENABLED = "weir.task.tune-jvm";

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

    private TaskOptions() {}

    /** Adds Weir's JVM options. Options that are already set come later on the command line, and so take precedence. */
    static void addTo(Configuration configuration) throws IOException {
        // Before Hadoop 3.5, the application master's web pages use a Guice that cannot start on Java 17 without this.
        configuration.set(
                MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS,
                "--add-opens=java.base/java.lang=ALL-UNNAMED "
                        + Objects.requireNonNullElse(configuration.getRaw(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS), ""));
        if (!configuration.getBoolean(ENABLED, true)) {
            return;
        }
        String own = IOUtils.toString(requireNonNull(TaskOptions.class.getResource("compiler.options")), UTF_8)
                .lines()
                .filter(line -> line.startsWith("-"))
                .collect(Collectors.joining(" "));
        add(own, MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, MRJobConfig.MAP_JAVA_OPTS, configuration);
        add(own, MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS, configuration);
    }

    private static void add(String own, String clusterKey, String userKey, Configuration configuration) {
        String cluster = Objects.requireNonNullElse(
                configuration.getRaw(clusterKey), MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
        String given = cluster + " " + configuration.get(userKey, configuration.get(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
        // A task is one thread, for which the serial collector costs least. A JVM that is given two collectors does not
        // start.
        configuration.set(clusterKey, own + (COLLECTOR.matcher(given).find() ? " " : " -XX:+UseSerialGC ") + cluster);
    }
}
