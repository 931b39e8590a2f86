package dev.weir.connectors.file;

import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.avro.AvroFormat;
import dev.weir.connectors.csv.CsvHeader;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.json.JsonSource;
import dev.weir.connectors.orc.OrcFormat;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.typed.TypedSource;
import dev.weir.connectors.write.Arrangement;
import dev.weir.connectors.write.FilesSink;
import dev.weir.connectors.write.FolderTypes;
import dev.weir.values.convert.Values;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finds the columns of the files in a folder that a sink appends to. It reads only the newest files, so that the cost does not grow with
 * the folder. In a format that lists its columns, a sink writes every column that it finds, so the newest files have them all.
 */
final class ExistingFiles implements FilesSink.Basis {
    private static final int MOST_FOLDERS = 64;
    private static final int LEAST_FILES = 4;
    private static final int MOST_FILES = 32;
    private static final Comparator<FileStatus> NEWEST_FIRST = Comparator.comparingLong(FileStatus::getModificationTime)
            .thenComparing(FileStatus::getPath)
            .reversed();

    private final Path path;
    private final Format format;
    private final List<InputFile> files;

    ExistingFiles(String folder, Format format, Configuration configuration) throws IOException {
        this.path = FileSystems.qualify(folder, configuration);
        this.format = format;
        this.files = newest(configuration);
    }

    @Override
    public boolean isCurrent(Configuration configuration) throws IOException {
        return files.equals(newest(configuration));
    }

    /** The columns in their order, with their types where the format has any. There are none if the folder is absent or empty. */
    private Schema columns(char delimiter, boolean quotes, List<String> wanted, SourceContext context)
            throws IOException {
        Schema columns = Schema.EMPTY;
        int seen = 0;
        for (InputFile file : files) {
            // JSON leaves absent fields out, so there an older file may be the only one to show a field's type.
            if (seen++ >= LEAST_FILES && (format.isTyped() || format.isCsv() || hasTypes(columns, wanted))) {
                break;
            }
            for (Field field : columnsOf(file, delimiter, quotes, context).fields()) {
                int slot = columns.find(field.name());
                if (slot < 0) {
                    columns = columns.with(field);
                } else if (columns.field(slot).type().is(Type.Kind.NULL)) {
                    columns = columns.with(field.named(columns.field(slot).name()));
                }
            }
        }
        return columns;
    }

    private static boolean hasTypes(Schema columns, List<String> names) {
        return names.stream()
                .mapToInt(columns::find)
                .allMatch(slot -> slot >= 0 && !columns.field(slot).type().is(Type.Kind.NULL));
    }

    private Schema columnsOf(InputFile file, char delimiter, boolean quotes, SourceContext context) throws IOException {
        return switch (format) {
            case CSV, TSV ->
                new Schema(
                        CsvHeader.of(file, delimiter, quotes, context.configuration()).stream()
                                .map(name -> new Field(name, Type.NULL))
                                .toList(),
                        Schema.Extent.CLOSED);
            case JSON, JSONL ->
                JsonSource.plan(
                                List.of(file),
                                new TextFiles("UTF-8"),
                                new JsonSource.Layout(format == Format.JSONL, List.of()),
                                Map.of(),
                                context)
                        .schema();
            case PARQUET -> TypedSource.schemaOf(file, new ParquetFormat(Compression.NONE), context.configuration());
            case AVRO -> TypedSource.schemaOf(file, new AvroFormat(Compression.NONE), context.configuration());
            case ORC -> TypedSource.schemaOf(file, new OrcFormat(Compression.NONE), context.configuration());
            case TEXT, OTLP, XLSX, FIXED -> Schema.EMPTY;
        };
    }

    /** Returns the folder's newest files in this format, newest first. It visits the most recently changed partitions first. */
    private List<InputFile> newest(Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(path, configuration);
        List<FileStatus> found = new ArrayList<>();
        Deque<Path> folders = new ArrayDeque<>(List.of(path));
        for (int listed = 0; listed < MOST_FOLDERS && !folders.isEmpty(); listed++) {
            List<FileStatus> entries = list(folders.pop(), system);
            entries.sort(NEWEST_FIRST.reversed());
            for (FileStatus entry : entries) {
                String name = entry.getPath().getName();
                if (entry.isDirectory() && name.indexOf('=') > 0) {
                    folders.push(entry.getPath());
                } else if (entry.isFile()
                        && entry.getLen() > 0
                        && !entry.getPath().equals(path)
                        && isOf(format, name)
                        && !FileSystems.isHidden(entry)) {
                    found.add(entry);
                }
            }
        }
        return found.stream()
                .sorted(NEWEST_FIRST)
                .limit(MOST_FILES)
                .map(InputFile::of)
                .toList();
    }

    /**
     * Whether a file's name shows it to be in this format. Hive's names, such as 000000_0, have no extension and match any typed format.
     */
    private static boolean isOf(Format format, String name) {
        return Format.of(name)
                .map(format::equals)
                .orElse(format.isTyped() && name.matches("[0-9]+_[0-9]+(_copy_[0-9]+)?"));
    }

    private static List<FileStatus> list(Path folder, FileSystem system) throws IOException {
        try {
            return new ArrayList<>(List.of(system.listStatus(folder)));
        } catch (FileNotFoundException absent) {
            return new ArrayList<>();
        }
    }

    /** Checks an append with {@code header: false}: the existing CSV files must have no header, and as many columns as the sink writes. */
    private void requireSameWidth(Schema given, WriteFile.Config config, SourceContext context) throws IOException {
        int width = files.isEmpty() || !format.isCsv()
                ? 0
                : CsvHeader.width(
                        files.get(0),
                        format.delimiter(config.delimiter(), context),
                        config.quotes(),
                        context.configuration());
        if (width > 0
                && format.isCsv()
                && IntStream.of(given.match(CsvHeader.of(
                                        files.get(0),
                                        format.delimiter(config.delimiter(), context),
                                        config.quotes(),
                                        context.configuration())))
                                .filter(slot -> slot >= 0)
                                .count()
                        == width) {
            context.error(
                    context.locate("header"),
                    "would add files with no header to " + config.path() + ", whose files have one.");
        } else if (width > 0 && given.size() > 0 && width != given.size()) {
            context.typeError(
                    context.locate("path"),
                    "gets " + given.size() + " fields, and the files in " + config.path() + " have " + width
                            + " columns and no header to match them by. Give it the same fields in the same order.");
        }
    }

    /** Adapts the sink's arrangement to the folder. The existing files set the order of the columns and their types. */
    Arrangement join(Arrangement own, WriteFile.Config config, SourceContext context) throws IOException {
        Schema present = columns(
                format.delimiter(config.delimiter(), context),
                config.quotes(),
                own.stored().names(),
                context);
        for (String key : own.partitionNames()) {
            present = present.find(key) < 0
                    ? present
                    : present.without(present.field(present.find(key)).name());
        }
        Schema given = own.stored();
        if (!config.header()) {
            requireSameWidth(given, config, context);
            return own;
        } else if (present.size() == 0) {
            return own;
        } else if (format.isCsv()
                && given.size() > 0
                && IntStream.of(present.match(given.names())).allMatch(slot -> slot < 0)) {
            context.typeError(
                    context.locate("path"),
                    "has none of the columns of the files in " + config.path() + ", whose header starts with "
                            + Values.describe(Text.of(present.field(0).name()))
                            + ". Give it their `delimiter` and their names, or write to another folder.");
        }
        Arrangement joined =
                own.joining(present, format.isCsv() || format.isTyped() ? FolderTypes.COLUMNS : FolderTypes.JSON);
        for (Field field : given.fields()) {
            int slot = present.find(field.name());
            // JSON writes a date as a string, so a string there does not show that the files keep the text of dates.
            boolean isWrittenAsText = field.type().is(Type.Kind.STRING)
                    || !(format.isTyped()
                            || field.type().isNumber()
                            || field.type().is(Type.Kind.BOOLEAN));
            if (slot >= 0 && present.field(slot).type().is(Type.Kind.STRING) && !isWrittenAsText) {
                context.wantAsText(field);
            }
        }
        for (int slot : config.schema().isEmpty() ? new int[0] : joined.fitted()) {
            Field field = joined.schema().field(slot);
            Type declared = joined.declared().get(slot);
            if (declared.kind() != field.type().kind()) {
                context.error(
                        context.locate("schema"),
                        "declares \"" + field.name() + "\" as " + declared + ", and the files in " + config.path()
                                + " have it as " + field.type() + ". Declare that type, or write the folder anew.");
            }
        }
        return joined;
    }
}
