package dev.weir.connectors.file;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Type;
import dev.weir.connectors.avro.AvroFormat;
import dev.weir.connectors.csv.FixedWidths;
import dev.weir.connectors.csv.LineOptions;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.json.JsonSource;
import dev.weir.connectors.orc.OrcFormat;
import dev.weir.connectors.otlp.OtlpSource;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.connectors.text.LineSource;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.typed.TypedSource;
import dev.weir.values.io.Globs;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code read-file} stage. */
public final class ReadFile implements Connector<ReadFile.Config> {
    @Stage(
            type = "read-file",
            inputs = Stage.Inputs.NONE,
            doc =
                    "Reads CSV, TSV, JSON, JSON Lines, text, fixed-width text, Excel workbooks, Parquet, Avro, ORC or OTLP, also from zip archives. Types that are not declared are guessed from a sample, and the run checks the guess against every record.",
            example = """
            path: data/orders-*.csv
            schema:
              zip: string
              total: decimal(9,2)""")
    public record Config(
            @Property(
                    reach = Property.Reach.FILES,
                    value =
                            "A file, a folder or a glob. Names that start with `_` or `.` are skipped, and folders named `key=value` become fields. `-` is standard input.")
            String path,

            @Property("By the files' extension if left out.")
            Optional<Format> format,

            @Property(
                    value = "The types of some or all fields. A record with a value that does not fit is rejected.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property(
                    "CSV: the character or characters between cells. A comma, a semicolon, a tab, a bar or a first line such as `sep=;` is recognised if it is left out.")
            Optional<String> delimiter,

            @Property(
                    value =
                            "CSV: whether a cell that starts with a double quote runs to the closing one. Turn it off for a file that never quotes.",
                    fallback = "true")
            boolean quotes,

            @Property(
                    "CSV: the character, such as a backslash, that makes a quote, a delimiter, a line break or itself part of a cell.")
            Optional<String> escape,

            @Property(
                    "CSV: whether the first row names the columns. If it is left out the row does, but one that looks like data is refused. With `false` the columns take the names in `schema` where that lists them all, or else `column1` and so on.")
            Optional<Header> header,

            @Property("CSV: how many lines stand above the header. A title is recognised if it is left out.")
            Optional<Long> skipRows,

            @Property("CSV: how many lines stand between the header and the data, such as a row of units.")
            Optional<Long> skipAfterHeader,

            @Property(
                    "CSV: how many lines at the end of each file are not data, such as a row of totals. Comments, and blank lines at the very end, are not counted.")
            Optional<Long> skipFooter,

            @Property(
                    "CSV: what the lines to leave out start with, such as `\"#\"`. Empty text says that there are none.")
            Optional<String> comment,

            @Property(
                    "CSV: what becomes of a row that repeats the header. If it is left out, such a row fails the run.")
            Optional<LineOptions.Rows> repeatedHeader,

            @Property(
                    value = "CSV: whether a row whose cells are all empty is skipped, or kept as a record of nulls.",
                    fallback = "skip")
            LineOptions.Rows blankRows,

            @Property(
                    value =
                            "CSV: whether a line that does not look like data, such as a row of totals or of units, fails the run.",
                    fallback = "true")
            boolean checkLines,

            @Property(value = "CSV: cells that are null in every column, text too.", mayBeEmpty = true)
            List<String> nullValues,

            @Property("CSV: how dates are spelled, such as `dd/MM/yyyy`, where the file leaves a doubt.")
            Optional<String> dateFormat,

            @Property("CSV: `\".\"` or `\",\"`, where the file leaves a doubt.")
            Optional<String> decimalSeparator,

            @Property(value = "The text's encoding, unless a byte order mark gives it.", fallback = "UTF-8")
            String encoding,

            @Property(value = "What a path that matches nothing gives.", fallback = "fail")
            IfMissing ifMissing,

            @Property(
                    value =
                            "A file in which it notes the files that it has loaded, so that each run reads only the others.",
                    reach = Property.Reach.FILES)
            Optional<String> mark,

            @Property(
                    value = "With a `mark`: what becomes of a file that has changed since it was loaded.",
                    fallback = "fail")
            IfChanged ifChanged,

            @Property("The name of a field to add, which holds the path of each record's file.")
            Optional<Name> fileField,

            @Property("Zip: a glob, such as `*.csv`, for the last names of the files to read from each archive.")
            Optional<String> entries,

            @Property("Workbooks: the sheet's name. It may be left out if only one visible sheet has values.")
            Optional<String> sheet,

            @Property(value = "Fixed width: every column's name and its width, in order.", mayBeEmpty = true)
            Map<String, Long> widths,

            @Property(
                    "Fixed width: what the widths count. They count characters if it is left out, and a line that suggests otherwise is rejected.")
            Optional<FixedWidths.Unit> widthUnit,

            @Property("JSON: the path to the array of records in each document, such as `data.items`.")
            Optional<String> records) {}

    /** What to do with a file that the mark records as loaded, but that has changed since. */
    public enum IfChanged {
        FAIL,
        SKIP,
        READ
    }

    /** Whether a CSV file has a header. It is an enum, not a boolean, because leaving the property out is a third choice. */
    public enum Header {
        TRUE,
        FALSE
    }

    /** What to do when the path matches nothing: fail, or read no records. */
    public enum IfMissing {
        FAIL,
        EMPTY
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) throws IOException {
        return FileDatasets.describe(
                config.path(), config.format().or(() -> Format.of(config.path())), Map.of(), false, context);
    }

    @Override
    public boolean sharesWithReader(String property) {
        // A dataset means all the files, so the properties that track what one reader has loaded are not part of it.
        return !List.of("mark", "if-changed").contains(property);
    }

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        String path = StandardStreams.resolve(config.path(), StandardStreams.INPUT, context.configuration());
        Optional<List<InputFile>> listed = Listing.of(path, context);
        // With a mark, a glob may match nothing yet. If its folder is missing too, the path is more likely misspelled.
        boolean mayBeMissing = config.ifMissing() == IfMissing.EMPTY
                || (config.mark().isPresent()
                        && Globs.hasWildcard(path)
                        && Partitions.rootExists(path, context.configuration()));
        if (listed.isEmpty() && !mayBeMissing) {
            throw UserException.lacking(
                    "finds nothing at " + config.path() + "." + MissingPath.hint(config.path(), context));
        }
        List<InputFile> files = listed.orElse(List.of());
        if (config.mark().isEmpty() || !context.replayedText().isEmpty()) {
            return read(config, path, files, context);
        }
        if (config.path().equals(StandardStreams.PATH)) {
            throw new UserException("reads standard input, which can have no `mark`.");
        }
        LoadedFiles mark = new LoadedFiles(config.mark().get(), context);
        List<InputFile> fresh = context.isReplaying() ? List.of() : mark.take(files, config.ifChanged());
        // If there is no new file, the newest loaded file supplies the schema.
        StagePlan plan = read(
                config,
                path,
                !fresh.isEmpty()
                        ? fresh
                        : files.stream()
                                .filter(file -> !mark.is(file))
                                .max(Comparator.comparingLong(InputFile::modified))
                                .stream()
                                .toList(),
                context);
        if (plan.operator() instanceof PartitionedSource partitioned) {
            // Files in a skipped partition, such as another day's, stay out of the mark so that a later run still finds
            // them new.
            Set<String> read = partitioned.locationsRead();
            fresh.stream().filter(file -> !read.contains(file.location())).forEach(mark::leave);
        }
        return StagePlan.of(
                new LandingSource((Source) plan.operator(), mark, !fresh.isEmpty()), plan.schema(), plan.flow());
    }

    private static StagePlan read(Config config, String path, List<InputFile> listed, SourceContext context)
            throws IOException {
        List<InputFile> files = Archives.expand(listed, config.entries(), context.configuration());
        Format format = format(config, files);
        if (!files.isEmpty() || config.format().isPresent()) {
            requireFitting(config, format, context);
        }
        if (context.replayedText().isEmpty() || format.isTyped()) {
            return read(config, path, files, format, context);
        }
        List<InputFile> replayed = ReplayedFiles.substitutes(files, format, config, context);
        Set<String> ids = replayed.stream().map(InputFile::id).collect(Collectors.toSet());
        // Plan with the original files too, since they show the types better than a few rejected lines can.
        StagePlan plan = read(
                config,
                path,
                Stream.concat(replayed.stream(), files.stream().filter(file -> ids.contains(file.id())))
                        .toList(),
                format,
                context);
        return StagePlan.of(new ReplayedFiles((Source) plan.operator()), plan.schema(), plan.flow());
    }

    private static StagePlan read(
            Config config, String path, List<InputFile> files, Format format, SourceContext context)
            throws IOException {
        TextFiles text = new TextFiles(config.encoding());
        return new Partitions(files, FileSystems.qualify(path, context.configuration()), config.schema(), context)
                .plan(config.fileField(), (some, declared) -> {
                    if ((format == Format.TEXT || format == Format.OTLP) && !declared.isEmpty()) {
                        context.error(context.locate("schema"), "reads " + format + ", whose fields have fixed types.");
                    }
                    return switch (format) {
                        case CSV, TSV, XLSX, FIXED -> new CellFormats(config, format, context).plan(some, declared);
                        case JSON, JSONL ->
                            JsonSource.plan(
                                    some,
                                    text,
                                    new JsonSource.Layout(
                                            format == Format.JSONL
                                                    && config.records().isEmpty(),
                                            config.records()
                                                    .map(ReadFile::keysOf)
                                                    .orElse(List.of())),
                                    declared,
                                    context);
                        case TEXT -> LineSource.plan(some, text);
                        case OTLP -> OtlpSource.plan(some, text, context);
                        case PARQUET -> TypedSource.plan(some, new ParquetFormat(Compression.NONE), declared, context);
                        case AVRO -> TypedSource.plan(some, new AvroFormat(Compression.NONE), declared, context);
                        case ORC -> TypedSource.plan(some, new OrcFormat(Compression.NONE), declared, context);
                    };
                });
    }

    static List<String> keysOf(String records) {
        FieldPath path = FieldPath.parse(records);
        List<Object> steps =
                Stream.concat(Stream.of(path.root()), path.steps().stream()).toList();
        if (!steps.stream().allMatch(String.class::isInstance)) {
            throw new UserException("needs only keys in `records`, as in `data.items`, and no index.");
        }
        return steps.stream().map(String.class::cast).toList();
    }

    private static void requireFitting(Config config, Format format, SourceContext context) {
        if (!format.hasCells() && CellFormats.areConfiguredBy(config)) {
            context.error(
                    context.locate("path"),
                    "reads " + format + ", but sets a property that only CSV has. See `weir plugins read-file`.");
        }
        Map<String, Boolean> misplaced = new TreeMap<>(Map.of(
                "sheet", config.sheet().isPresent() && format != Format.XLSX,
                "widths", !config.widths().isEmpty() && format != Format.FIXED,
                "width-unit", config.widthUnit().isPresent() && format != Format.FIXED,
                "records", config.records().isPresent() && format != Format.JSON && format != Format.JSONL,
                "delimiter", config.delimiter().isPresent() && format.hasCells() && !format.isCsv(),
                "escape", config.escape().isPresent() && format.hasCells() && !format.isCsv()));
        misplaced.forEach((property, isMisplaced) -> {
            if (isMisplaced) {
                context.error(context.locate(property), "reads " + format + ", which has no `" + property + "`.");
            }
        });
    }

    private static Format format(Config config, List<InputFile> files) {
        Set<Optional<Format>> found = new HashSet<>();
        for (InputFile file : files) {
            Optional<Format> own = Format.of(file.name());
            if (Format.isForeign(file.name())
                    || (own.or(config::format).filter(Format::isTyped).isPresent() && !file.isSeekable())) {
                throw new UserException("cannot read " + file.shown()
                        + ". Unpack it, or save it in one of the formats that `weir plugins read-file` lists.");
            } else if (own.filter(Format::isBinary).isPresent()
                    && !own.equals(config.format().or(() -> own))) {
                throw new UserException(
                        "cannot read " + file.shown() + " as " + config.format().orElseThrow() + ".");
            }
            found.add(own);
        }
        if (config.format().isPresent()) {
            return config.format().get();
        } else if (found.size() > 1) {
            throw new UserException("finds files of several kinds at " + config.path()
                    + ". Choose some with a glob, or from an archive with `entries`, or set `format`.");
        }
        return found.stream()
                .findFirst()
                .orElse(Format.of(config.path())
                        .or(() -> Optional.of(Format.CSV)
                                .filter(any -> config.mark().isPresent() || Archives.isArchive(config.path()))))
                .orElseThrow(() -> new UserException("cannot tell the format of " + config.path()
                        + " from its extension. Set `format`, such as csv, jsonl or parquet."));
    }
}
