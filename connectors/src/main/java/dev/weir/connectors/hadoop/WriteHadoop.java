package dev.weir.connectors.hadoop;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.deferred.DeferredSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The {@code write-hadoop} stage. */
public final class WriteHadoop implements Plugin<WriteHadoop.Config> {
    @Stage(
            type = "write-hadoop",
            doc =
                    "Writes with any Hadoop `OutputFormat`, of either API. With a `path`, its files are published as those of `write-file` are. With none, the driver hands it the records once the run's other outputs are published.",
            example = """
                    format: org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat
                    path: out/counts
                    key: word
                    value: count""")
    public record Config(
            @Property(value = "The format's class.", reach = Property.Reach.ANYTHING)
            String format,

            @Property(
                    "The field that is the key: a writable of its type, or else its text. `NullWritable` if left out.")
            Optional<Name> key,

            @Property("The field that is the value, likewise.")
            Optional<Name> value,

            @Property("The folder that a format of files writes.")
            Optional<String> path,

            @Property(value = "What happens where that exists.", fallback = "fail")
            FileSink.Mode mode,

            @Property("What the names of its files end in, such as `.gz`.")
            Optional<String> extension,

            @Property(value = FormatSetup.PROPERTIES, mayBeEmpty = true)
            Map<String, String> properties) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.input();
        FieldRef nothing = new FieldRef(-1, FieldPath.of(""), new Field("", Type.NULL));
        FormatWriter.Pair pair = new FormatWriter.Pair(
                new FormatSetup(config.format(), config.properties()),
                config.key().map(name -> context.field(input, name)).orElse(nothing),
                config.value().map(name -> context.field(input, name)).orElse(nothing));
        input.names().stream()
                .filter(name -> !name.equals(pair.key().path().root())
                        && !name.equals(pair.value().path().root()))
                .findFirst()
                .ifPresent(name -> context.error(
                        context.locate("value"),
                        "writes only a key and a value, so \"" + name + "\" would be lost. Drop it first."));
        boolean ofFiles = FormatWriter.writesFiles(pair.setup(), ((SourceContext) context).configuration());
        if (ofFiles && config.path().isEmpty()) {
            context.error(context.locate("format"), "needs a `path` for a format of files.");
        } else if (config.mode() == FileSink.Mode.REPLACE_ALL || config.mode() == FileSink.Mode.REPLACE_PARTITIONS) {
            context.error(context.locate("mode"), "writes no partitions. Use `mode: replace`.");
        }
        return StagePlan.sink(
                config.path()
                        .<Operator>map(path -> new OfFiles(
                                pair,
                                new FileSink.Destination(
                                        path, false, config.extension().orElse(""), config.mode(), false)))
                        .orElse(new Direct(pair, input)),
                input);
    }

    /**
     * The sink for a format that writes files. Each task runs the format as a one-task job in a private folder, and then moves the files to
     * the sink's part files.
     */
    private record OfFiles(FormatWriter.Pair pair, Destination destination) implements FileSink {
        @Override
        public EventWriter open(Parts parts, TaskContext task, Configuration configuration) throws IOException {
            Path work = parts.next(List.of());
            FileSystem system = FileSystems.of(work, configuration);
            return new FormatWriter(pair, Optional.of(work), configuration, () -> {
                for (FileStatus file : Stream.of(
                                system.listStatus(work, path -> !path.getName().matches("[._].*")))
                        .sorted()
                        .toList()) {
                    String extension = file.getPath().getName().replaceFirst("^[^.]*", "");
                    if (file.isDirectory() || !extension.equals(destination.extension())) {
                        throw new UserException(
                                file.isDirectory()
                                        ? "the format writes folders, and only files can be published."
                                        : "the format's files end in \"" + extension + "\". Set `extension` to that.");
                    } else if (!system.rename(file.getPath(), parts.next(List.of()))) {
                        throw new IOException("Cannot move " + file.getPath());
                    }
                }
                if (!system.delete(work, true)) {
                    throw new IOException("Cannot delete " + work);
                }
            });
        }

        @Override
        public void writeEmpty(Path file, Configuration configuration) {}

        @Override
        public void join(List<Path> parts, Path whole, Configuration configuration) {
            throw new UnsupportedOperationException("Its destination is always a folder");
        }
    }

    private record Direct(FormatWriter.Pair pair, Schema fields) implements DeferredSink {
        @Override
        public void prepare(Staging staging) throws IOException {
            FormatWriter.check(pair, staging.configuration());
        }

        @Override
        public Check checker(Staging staging, TaskContext task) {
            return (event, stored) -> {
                Writables.of(pair.key(), event);
                Writables.of(pair.value(), event);
                return true;
            };
        }

        @Override
        public EventWriter deliver(Staging staging, Consumer<String> notes) throws IOException {
            return new FormatWriter(pair, Optional.empty(), staging.configuration(), () -> {});
        }
    }
}
