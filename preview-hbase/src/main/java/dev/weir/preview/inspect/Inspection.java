package dev.weir.preview.inspect;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.schema.Field;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.validate.Datasets;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.sample.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A look at the start of a data file, as {@code read-file} would read it.
 *
 * @param properties the properties of the source that reads the file
 * @param dialect the format details that were detected
 * @param whole whether the figures are of all the file's records
 */
public record Inspection(
        Map<String, String> properties,
        Map<String, String> dialect,
        long records,
        List<Sample.Rejected> rejects,
        boolean whole,
        List<ColumnProfile> columns) {
    private static final int RECORDS = 100_000;

    /**
     * @param properties the properties of {@code read-file}, including {@code path}
     * @throws UserException if the file cannot be read
     */
    public static Inspection of(Map<String, String> properties, Plugins plugins, Configuration configuration)
            throws IOException {
        Deployment deployment = deploy("weir inspect", "read-file", properties, plugins, Datasets.NONE, configuration);
        Sample sample = deployment
                .sample(new AtomicBoolean(), RECORDS)
                .samples()
                .values()
                .iterator()
                .next();
        List<Event> events = sample.events();
        List<ColumnProfile> columns = IntStream.range(0, sample.schema().size())
                .mapToObj(slot -> ColumnProfile.of(
                        sample.schema().field(slot),
                        events.stream()
                                .<@Nullable Object>map(event -> event.value(slot))
                                .toList()))
                .toList();
        List<Sample.Rejected> rejects = sample.entries().stream()
                .filter(Sample.Rejected.class::isInstance)
                .map(Sample.Rejected.class::cast)
                .toList();
        return new Inspection(
                properties,
                deployment.pipeline().sources().get(0).asSource().details(),
                events.size(),
                rejects,
                sample.whole(),
                columns);
    }

    /**
     * A pipeline of one source, ready to be sampled.
     *
     * @param command the name that its problem messages start with
     * @throws UserException if the source cannot be read
     */
    public static Deployment deploy(
            String command,
            String type,
            Map<String, String> properties,
            Plugins plugins,
            Datasets datasets,
            Configuration configuration)
            throws IOException {
        try {
            return new Deployment(
                    PreviewRequest.of(new PipelineText(command, "stages:\n" + source(type, properties)), Map.of()),
                    plugins,
                    datasets,
                    configuration);
        } catch (Deployment.Failed e) {
            throw new UserException(
                    GeneratedPipeline.withoutPlaces(String.valueOf(e.getMessage()), command)
                            + "\n--with PROPERTY=VALUE sets a property of " + type + ".",
                    e);
        }
    }

    private static String source(String type, Map<String, String> properties) {
        StringBuilder yaml = new StringBuilder("  - name: input\n    type: " + type + "\n");
        properties.forEach((key, value) ->
                yaml.append("    " + GeneratedPipeline.scalar(key) + ": " + GeneratedPipeline.scalar(value) + "\n"));
        return yaml.toString();
    }

    /** Returns a starter pipeline that copies the file's fields. It runs as it is, and is meant to be edited. */
    public String starter() {
        String stem = properties
                .getOrDefault("path", "")
                .replaceAll("/+$", "")
                .replaceAll(".*/|\\.[^./]*$", "")
                .replaceAll("[^\\p{L}\\p{N}_-]+", "-")
                .replaceAll("^[-_]+|-+$", "");
        String name = stem.isEmpty() ? "data" : stem;
        StringBuilder yaml = new StringBuilder("name: " + GeneratedPipeline.scalar(name) + "\n\n");
        if (!rejects.isEmpty()) {
            yaml.append(
                    "# Some records cannot be read. Without this, they would fail the run.\nerrors:\n  type: write-file\n  path: "
                            + GeneratedPipeline.scalar("out/" + name + "-rejects.jsonl") + "\n\n");
        }
        yaml.append("stages:\n").append(source("read-file", properties));
        if (!columns.isEmpty()) {
            yaml.append("\n  - name: chosen\n    type: select\n    fields:\n");
            for (ColumnProfile column : columns) {
                Field field = column.field();
                String note = field.type().members().size() > 0
                        ? field.type().kind().name().toLowerCase(Locale.ROOT)
                        : field.type().toString();
                yaml.append("      - " + GeneratedPipeline.scalar(field.name()) + "  # " + note
                        + (field.doubt().isEmpty() ? "" : ": " + field.doubt().replaceAll("\\p{C}", " ")) + "\n");
            }
        }
        String extension = dialect.getOrDefault("format", "").equals("jsonl") ? ".jsonl" : ".csv";
        return yaml + "\n  - name: output\n    type: write-file\n    path: "
                + GeneratedPipeline.scalar("out/" + name + "-copy" + extension) + "\n    mode: fail  # or replace";
    }
}
