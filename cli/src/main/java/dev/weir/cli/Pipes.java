package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.connectors.file.StandardStreams;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Gives the stages whose path is {@code -} the command's standard input and output, through files in the scratch folder. */
final class Pipes implements Closeable {
    /**
     * Matches text that may hold a stage whose path is {@code -}. A pipeline with no match, and no parameter that is a dash, has no such
     * stage and need not be read twice.
     */
    private static final Pattern MAY_HAVE_DASH = Pattern.compile("-[\"']?\\s*([,}#]|$)|include", Pattern.MULTILINE);

    private final Environment environment;
    private @Nullable Path folder;
    private @Nullable Path output;

    Pipes(Environment environment) {
        this.environment = environment;
    }

    void prepare(PipelineText text, Map<String, String> given) throws IOException {
        if (folder != null
                || !(MAY_HAVE_DASH.matcher(text.text()).find() || given.containsValue(StandardStreams.PATH))) {
            return;
        }
        Optional<PipelineFile> file = environment.validator(given).read(new Problems(text));
        Set<String> types = file.stream()
                .flatMap(read -> read.entries().stream()
                        .filter(entry -> StandardStreams.PATH.equals(
                                read.propertiesOf(entry.name().text()).get("path"))))
                .map(entry -> entry.type().text())
                .collect(Collectors.toSet());
        if (types.isEmpty()) {
            return;
        } else if (file.orElseThrow().trigger().isPresent()) {
            throw new UserException("A pipeline with a `trigger` cannot have the path \"-\".");
        }
        Configuration configuration = environment.configuration();
        folder = new Resources(file.get().settings().applyTo(configuration))
                .scratch("pipes-" + RunIds.at(Instant.now()));
        FileSystem system = FileSystems.of(folder, configuration);
        system.mkdirs(folder, new FsPermission((short) 0700));
        if (types.contains("read-file")) {
            Path input = new Path(folder, "stdin");
            try (OutputStream out = system.create(input)) {
                System.in.transferTo(out);
            }
            configuration.set(StandardStreams.INPUT, input.toString());
        }
        if (types.contains("write-file")) {
            output = new Path(folder, "stdout");
            configuration.set(StandardStreams.OUTPUT, output.toString());
        }
    }

    /** Whether standard output is for records, so that a report must go elsewhere. */
    boolean carriesOutput() {
        return output != null;
    }

    /** Copies to standard output the records that the run has published for it. */
    void print() throws IOException {
        FileSystem system = output == null ? null : FileSystems.of(output, environment.configuration());
        if (system != null && system.exists(output)) {
            PrintStream out = environment.console().out();
            try (InputStream in = system.open(output)) {
                byte[] buffer = new byte[1 << 16];
                for (int read = in.read(buffer); read >= 0 && !out.checkError(); read = in.read(buffer)) {
                    out.write(buffer, 0, read);
                }
            }
            system.delete(output, false);
            if (out.checkError()) {
                throw new IOException(
                        "standard output was closed, or is full, before all the records were written to it");
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (folder != null) {
            FileSystems.of(folder, environment.configuration()).delete(folder, true);
        }
    }
}
