package dev.weir.cli;

import dev.weir.api.schema.Field;
import dev.weir.preview.inspect.ColumnProfile;
import dev.weir.preview.inspect.Inspection;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@SuppressWarnings("NullAway.Init") // picocli sets the path.
@CommandLine.Command(name = "inspect", description = "Shows a data file's dialect, schema and column profile.")
final class InspectCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Parameters(paramLabel = "PATH", description = "A file, a folder or a glob.")
    private String path;

    @CommandLine.Option(
            names = "--with",
            paramLabel = "PROPERTY=VALUE",
            description = "Sets a property of read-file, such as format or encoding.")
    private Map<String, String> with = new LinkedHashMap<>();

    @CommandLine.Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @CommandLine.Option(names = "--pipeline", description = "Prints a starter pipeline that reads it.")
    private boolean pipeline;

    InspectCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        Map<String, String> properties = new LinkedHashMap<>(Map.of("path", path));
        properties.putAll(with);
        Configuration configuration = environment.configuration();
        Inspection inspection = Inspection.of(properties, environment.plugins(), configuration);
        if (json) {
            environment.console().out().println(JsonWriter.toText(JavaValues.fromJava(json(inspection))));
        } else {
            environment.console().result(pipeline ? inspection.starter() : text(inspection));
        }
        return 0;
    }

    private static Map<String, Object> json(Inspection inspection) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("dialect", inspection.dialect());
        json.put("sampled", !inspection.whole());
        json.put("records", inspection.records());
        json.put("rejects", inspection.rejects().size());
        json.put(
                "columns",
                inspection.columns().stream()
                        .map(column -> {
                            Map<String, @Nullable Object> figures = new LinkedHashMap<>();
                            figures.put("name", column.field().name());
                            figures.put("type", column.field().type().toString());
                            figures.put("nulls", column.nulls());
                            figures.put("distinct", column.distinct());
                            figures.putAll(column.figures());
                            return figures;
                        })
                        .toList());
        return json;
    }

    private static String text(Inspection inspection) {
        StringJoiner text = new StringJoiner("\n");
        text.add(inspection.dialect().entrySet().stream()
                .map(detail -> detail.getKey() + ": " + detail.getValue())
                .collect(Collectors.joining("  ")));
        text.add((inspection.whole() ? "All " : "A sample: the first ")
                + TextTable.counted(inspection.records() + inspection.rejects().size(), "record") + ".\n");
        List<String> shown = List.of("min", "max", "mode", "mean", "median", "stddev");
        TextTable table = new TextTable(4 + shown.size(), 2, 3, 7, 8, 9);
        table.row(Stream.concat(Stream.of("field", "type", "nulls", "distinct"), shown.stream())
                .toArray(String[]::new));
        for (ColumnProfile column : inspection.columns()) {
            table.row(Stream.concat(
                            Stream.of(
                                    column.field().name(),
                                    column.field().type().toString(),
                                    Long.toString(column.nulls()),
                                    Long.toString(column.distinct())),
                            shown.stream().map(name -> figure(column, name)))
                    .map(PreviewView::cut)
                    .toArray(String[]::new));
        }
        text.add(table.toString());
        for (ColumnProfile column : inspection.columns()) {
            Field field = column.field();
            if (!field.doubt().isEmpty() || !field.oddValue().isEmpty()) {
                text.add("\n\"" + field.name() + "\" is text, since "
                        + (field.doubt().isEmpty() ? "it holds " + field.oddValue() + "." : field.doubt()));
            }
        }
        inspection.rejects().stream()
                .findFirst()
                .ifPresent(first -> text.add("\n"
                        + inspection.rejects().size() + " could not be read, and count in no figure. The first: "
                        + first.message() + "\n  " + Values.describe(first.raw())));
        return text.toString();
    }

    private static String figure(ColumnProfile column, String name) {
        Object value = column.shown(name);
        return value == null ? "" : TextWriter.toText(value).toString();
    }
}
