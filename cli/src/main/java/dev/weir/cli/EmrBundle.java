package dev.weir.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.run.RunOptions;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * Everything that a step on EMR needs from the machine that asked for the run. It is stored on S3, so none of it is in the step's
 * arguments.
 *
 * @param files the hash of each local file that the pipeline names. The files and the jars are stored under their hashes, in one folder
 *     for all runs
 * @param jars the hash of each jar of plugins or libraries
 * @param properties the Hadoop properties, each as KEY=VALUE
 */
record EmrBundle(
        String name,
        String text,
        Map<String, String> files,
        Map<String, String> parameters,
        boolean timeIsGiven,
        boolean again,
        String dayBefore,
        String resumed,
        List<String> jars,
        List<String> properties,
        Map<String, Map<String, Object>> connections,
        Map<String, SourceDefinition> datasets) {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String FILE = "run.json";
    static final String REPORT = "report.json";

    /** @param folder the folder of one run on S3 */
    static Path fileOf(String sha256, Path folder) {
        return new Path(folder.getParent().getParent(), "files/" + sha256);
    }

    RunOptions options() {
        return new RunOptions(
                timeIsGiven,
                again,
                Optional.of(dayBefore).filter(day -> !day.isEmpty()).map(LocalDate::parse));
    }

    /**
     * How the run ended.
     *
     * @param shown what {@code weir run} prints
     * @param json what it prints with {@code --json}
     * @param status its exit status
     */
    record Report(String shown, String json, String failure, int status) {}
}
