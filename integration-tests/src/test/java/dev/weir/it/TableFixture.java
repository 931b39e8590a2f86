package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.etl.driver.Run;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.fixtures.Workspace;
import dev.weir.service.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.function.Executable;

/**
 * Loads CSV into one table, and reads its rows back.
 *
 * @param address the properties that say where the table is
 */
record TableFixture(Workspace workspace, String address, List<String> options) {
    String[] with(String... more) {
        return Stream.concat(options.stream(), Stream.of(more)).toArray(String[]::new);
    }

    /** @param csv with a bar for each line end */
    String loading(String csv, String sink) throws IOException {
        Path file =
                workspace.write("in-" + Integer.toHexString(csv.hashCode()) + ".csv", csv.replace('|', '\n') + "\n");
        return "stages: [{name: in, type: read-file, path: " + file + "}, {name: out, type: write-table, " + address
                + ", " + sink + "}]";
    }

    Workspace.Result load(String csv, String sink, String... more) throws IOException {
        return workspace.run(loading(csv, sink), with(more));
    }

    /** The message of a load that must fail, and must leave the rows as they were. */
    String refusal(String csv, String sink) throws IOException {
        List<String> before = rows();
        Workspace.Result result = workspace.attempt(loading(csv, sink), with());
        assertThat(result.status()).as(result.err()).isNotZero();
        assertThat(rows()).isEqualTo(before);
        return result.err();
    }

    String reading(String source, String stages) {
        return "name: reading\nstages: [{name: in, type: read-table, " + address + source + "}, " + stages
                + "{type: write-file, path: ~/rows.csv, mode: replace}]";
    }

    /** As lines of CSV, sorted and without the header. */
    List<String> rows() throws IOException {
        return rows("", "");
    }

    /** @param source more properties, after a comma */
    List<String> rows(String source, String stages) throws IOException {
        workspace.run(reading(source, stages), with());
        return workspace.lines("rows.csv").stream().skip(1).sorted().toList();
    }

    /** Runs a load, and does something else between its last job and its commit. */
    RunReport loadAround(String csv, String sink, Executable meanwhile) throws IOException {
        Configuration configuration = new Configuration();
        NioLocalFileSystem.use(configuration);
        configuration.set(Resources.SCRATCH, "file:" + workspace.home().resolve("scratch"));
        options.forEach(option -> configuration.set(option.substring(2).split("=", 2)[0], option.split("=", 2)[1]));
        PipelineText text = PipelineText.read(workspace.pipeline("name: slow\n" + loading(csv, sink)));
        try (Service service = new Service(configuration, workspace.home())) {
            return new Run(
                            RunIds.at(Instant.now()),
                            Instant.now(),
                            text,
                            service.environment().validator("default", Map.of(), true),
                            new Secrets(),
                            new RunListener() {
                                @Override
                                public void publishing(Map<String, StageCounts> counts) {
                                    org.junit.jupiter.api.Assertions.assertDoesNotThrow(meanwhile);
                                }
                            })
                    .execute();
        }
    }
}
