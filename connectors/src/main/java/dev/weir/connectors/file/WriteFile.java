package dev.weir.connectors.file;

import dev.weir.api.UserException;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.avro.AvroFormat;
import dev.weir.connectors.csv.CsvFormat;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.json.JsonFormat;
import dev.weir.connectors.orc.OrcFormat;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.connectors.write.Arrangement;
import dev.weir.connectors.write.FilesSink;
import dev.weir.connectors.write.LineFormat;
import dev.weir.connectors.write.PartitionNames;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.connectors.xlsx.XlsxFormat;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code write-file} stage. */
public final class WriteFile implements Connector<WriteFile.Config> {
    private static final Pattern SIZE = Pattern.compile("(?i)([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?([KMGT]?)(i?)B?");

    @Stage(
            type = "write-file",
            doc =
                    "Writes CSV, TSV, JSON, JSON Lines, text, Excel workbooks, Parquet, Avro or ORC. Nothing at the path changes until every job of the run has succeeded.",
            example = """
                    path: out/sales
                    format: parquet
                    partition-by: [day]
                    mode: replace-partitions""")
    public record Config(
            @Property(
                    reach = Property.Reach.FILES,
                    value =
                            "With a format's extension, one file. Otherwise a folder of part files. `-` is standard output.")
            String path,

            @Property("By the path's extension if left out. `otlp` and `fixed` are only read.")
            Optional<Format> format,

            @Property(
                    value =
                            "What happens where the path exists. `append` adds part files to a folder. With `partition-by`, `replace-partitions` swaps those that the run wrote and `replace-all` the whole folder.",
                    fallback = "fail")
            FileSink.Mode mode,

            @Property(
                    value = "The fields whose values name folders, as `day=2024-05-01`, and which the files then lack.",
                    mayBeEmpty = true)
            List<Name> partitionBy,

            @Property(
                    "With `mode: replace` and `partition-by`: a condition on the partition fields. The partitions that meet it are replaced, even by nothing, and the others stay. A record outside it fails the run.")
            Optional<Expression> replaceWhere,

            @Property(
                    "By the path's extension if left out, or else snappy for Parquet and Avro, gzip for ORC, and none for the rest.")
            Optional<Compression> compression,

            @Property(
                    value = "Every field and its type, in the order to write them. Any drift from it fails the run.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property("CSV: the character between cells.") Optional<String> delimiter,

            @Property(value = "Whether it may replace files that this run reads.", fallback = "false")
            boolean inPlace,

            @Property(value = "CSV and workbooks: whether the first row names the columns.", fallback = "true")
            boolean header,

            @Property("CSV: what a null is written as, such as `\\N`. It is an empty cell if this is left out.")
            Optional<String> nullValue,

            @Property(
                    value =
                            "CSV: whether a cell may be put in quotes. Turn it off for a reader that knows none, such as Hive's. A cell that needs them then fails the run.",
                    fallback = "true")
            boolean quotes,

            @Property("Workbooks: the name of the sheet. It is Sheet1 if this is left out.")
            Optional<String> sheet,

            @Property("For a folder: the size, such as 100MB, at which a new part file is begun.")
            Optional<String> maxFileSize) {
        /** Returns the mode to publish with. With {@code replace-where}, {@code replace} swaps only partitions and keeps the rest. */
        FileSink.Mode effectiveMode() {
            return replaceWhere.isPresent() && mode == FileSink.Mode.REPLACE ? FileSink.Mode.REPLACE_PARTITIONS : mode;
        }
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) throws IOException {
        Optional<Format> format = config.format().or(() -> Format.of(config.path()));
        Schema written = config.schema().isEmpty() ? context.input() : Schema.of(config.schema());
        Map<String, Object> reader = new LinkedHashMap<>();
        if (format.filter(Format::isCsv).isPresent()) {
            reader.put("delimiter", String.valueOf(format.get().delimiter(config.delimiter(), context)));
            config.nullValue().ifPresent(value -> reader.put("null-values", List.of(SourceDefinition.literal(value))));
            if (!config.quotes()) {
                reader.put("quotes", "false");
            }
        }
        if (format.filter(Format::hasCells).isPresent()) {
            reader.put("skip-rows", "0");
            reader.put("blank-rows", "keep");
            reader.put("check-lines", "false");
            if (!config.header()) {
                reader.put("header", "false");
            }
        }
        // A typed file has its own schema, and a line of text needs none.
        boolean typesAreKept =
                format.filter(known -> known.isTyped() || known == Format.TEXT).isPresent();
        reader.put(
                "schema",
                SourceDefinition.declaration(written.fields().stream()
                        .filter(field -> !typesAreKept
                                || config.partitionBy().stream()
                                        .anyMatch(key -> key.text().equalsIgnoreCase(field.name())))
                        .toList()));
        return FileDatasets.describe(
                config.path(), format, reader, config.effectiveMode().addsFiles(), context);
    }

    @Override
    public boolean sharesWithReader(String property) {
        return false;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        if (config.format()
                .filter(read -> read == Format.OTLP || read == Format.FIXED)
                .isPresent()) {
            throw new UserException(
                    "cannot write " + config.format().get() + ", which is only read. Write jsonl or csv.");
        }
        boolean isPrinted = config.path().equals(StandardStreams.PATH);
        Optional<Format> byName =
                isPrinted ? config.format().or(() -> Optional.of(Format.CSV)) : Format.of(config.path());
        Format format = config.format()
                .or(() -> byName)
                .filter(known -> !Format.isForeign(config.path()))
                .orElseThrow(
                        () -> new UserException(
                                "cannot tell a format that it writes from " + config.path()
                                        + ". Set `format` for a folder of part files, or end the path in .csv, .tsv, .json, .jsonl, .txt, .xlsx, .parquet, .avro or .orc for one file."));
        boolean single = byName.isPresent();
        if (single
                && byName.get() != format
                && !(format.isCsv() && (byName.get().isCsv() || byName.get() == Format.TEXT))
                && !(format == Format.JSONL && (byName.get() == Format.JSON || byName.get() == Format.TEXT))) {
            context.error(
                    context.locate("format"), "has a format that the extension of " + config.path() + " contradicts.");
        } else if (!format.isCsv() && config.delimiter().isPresent()) {
            context.error(context.locate("delimiter"), "writes " + format + ", which has no delimiter.");
        }
        checkMode(config, single, context);
        checkTextOptions(config, format, context);
        Compression compression = compression(config, format, single, context);
        Arrangement arrangement = Arrangement.of(config.schema(), config.partitionBy(), context);
        FilesSink.Basis basis = FilesSink.Basis.NONE;
        if (config.effectiveMode().addsFiles() && !single) {
            ExistingFiles existing =
                    new ExistingFiles(config.path(), format, ((SourceContext) context).configuration());
            arrangement = existing.join(arrangement, config, (SourceContext) context);
            basis = existing;
        }
        if (format.isTyped() && config.schema().isEmpty()) {
            warnOfAny(arrangement.stored(), format, context);
        }
        ReplacedRows replaced = null;
        if (config.replaceWhere().isPresent() && !config.partitionBy().isEmpty()) {
            replaced = ReplacedRows.bind(config.replaceWhere().get(), arrangement.schema(), context);
            replaced.requireOnlyPartitions(arrangement.stored().size(), context);
        }
        FileSink.Destination destination = new FileSink.Destination(
                StandardStreams.resolve(
                        config.path(), StandardStreams.OUTPUT, ((SourceContext) context).configuration()),
                single,
                format.extension() + (format.isTyped() ? "" : compression.extension()),
                config.effectiveMode(),
                config.inPlace(),
                arrangement.partitionNames().stream()
                        .map(PartitionNames::escape)
                        .toList());
        return StagePlan.sink(
                new FilesSink(
                        destination,
                        writer(format, arrangement.stored(), compression, config, context),
                        mostBytes(config, single, context),
                        arrangement,
                        basis,
                        replaced,
                        context.learned()),
                context.input());
    }

    private static void checkTextOptions(Config config, Format format, StageContext context) {
        Map<String, Boolean> misplaced = new TreeMap<>(Map.of(
                "header",
                !config.header() && !format.hasCells(),
                "null-value",
                config.nullValue().isPresent() && !format.isCsv(),
                "quotes",
                !config.quotes() && !format.isCsv(),
                "sheet",
                config.sheet().isPresent() && format != Format.XLSX));
        misplaced.forEach((property, isMisplaced) -> {
            if (isMisplaced) {
                context.error(context.locate(property), "writes " + format + ", which has no `" + property + "`.");
            }
        });
    }

    private static long mostBytes(Config config, boolean single, StageContext context) {
        if (config.maxFileSize().isEmpty()) {
            return Long.MAX_VALUE;
        }
        Matcher size = SIZE.matcher(config.maxFileSize().get());
        if (single || !size.matches()) {
            context.error(
                    context.locate("max-file-size"),
                    single
                            ? "writes the one file " + config.path()
                                    + ", and `max-file-size` needs a folder: a path with no extension, and a `format`."
                            : "needs a size such as 500KB, 100MB or 2GiB as its max-file-size.");
            return Long.MAX_VALUE;
        }
        int power = size.group(2).isEmpty() ? 0 : "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
        return Math.max(
                1,
                Math.round(Double.parseDouble(size.group(1))
                        * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power)));
    }

    private static void warnOfAny(Schema stored, Format format, StageContext context) {
        // The error handler gets records from every stage, so the user cannot avoid fields of type any there.
        if (!context.inputNames().equals(List.of("errors"))) {
            stored.fields().stream()
                    .filter(field -> holdsAny(field.type()))
                    .forEach(
                            field -> context.warning(
                                    context.locate("path"),
                                    "gets \"" + field.name() + "\" as " + field.type() + ", and " + format
                                            + " stores `any` as JSON text. Cast it to one type or, if that is meant, declare it in the sink's `schema`."));
        }
    }

    private static boolean holdsAny(Type type) {
        return type.is(Type.Kind.ANY) || type.members().fields().stream().anyMatch(member -> holdsAny(member.type()));
    }

    private static void checkMode(Config config, boolean single, StageContext context) {
        boolean partitioned = !config.partitionBy().isEmpty();
        String problem = single && (partitioned || config.mode() == FileSink.Mode.APPEND)
                ? "cannot " + (partitioned ? "partition" : "append to") + " the one file " + config.path()
                        + ". Write to a folder: a path with no extension, and a `format`."
                : config.replaceWhere().isPresent() && (!partitioned || config.mode() != FileSink.Mode.REPLACE)
                        ? "has `replace-where`, which needs `mode: replace` and `partition-by`."
                        : partitioned && config.effectiveMode() == FileSink.Mode.REPLACE
                                ? "has partitions, so `replace` could mean two things. `replace-partitions` swaps those that the run writes, and `replace-all` removes the others too."
                                : !partitioned
                                                && (config.mode() == FileSink.Mode.REPLACE_PARTITIONS
                                                        || config.mode() == FileSink.Mode.REPLACE_ALL)
                                        ? "has no `partition-by`. Add one, or use `mode: replace`."
                                        : "";
        if (!problem.isEmpty()) {
            context.error(context.locate(partitioned && single ? "partition-by" : "mode"), problem);
        }
    }

    private static Compression compression(Config config, Format format, boolean single, StageContext context) {
        Compression byName = Compression.of(config.path());
        Compression chosen = config.compression()
                .orElse(format == Format.ORC ? Compression.GZIP : format.isTyped() ? Compression.SNAPPY : byName);
        Set<Compression> lacking = format == Format.XLSX
                ? EnumSet.complementOf(EnumSet.of(Compression.NONE))
                : format == Format.AVRO
                        ? Set.of(Compression.LZ4)
                        : format.isTyped() ? Set.of(Compression.BZIP2) : Set.of(Compression.SNAPPY, Compression.LZ4);
        if (lacking.contains(chosen)) {
            context.error(
                    context.locate("compression"),
                    "cannot compress " + format + " with " + chosen.name().toLowerCase(Locale.ROOT) + ".");
        } else if (single
                && !config.path().equals(StandardStreams.PATH)
                && byName != (format.isTyped() ? Compression.NONE : chosen)) {
            context.error(
                    context.locate("path"),
                    format.isTyped()
                            ? "cannot compress " + format + " from outside. End the path in " + format.extension()
                                    + ", and set `compression`."
                            : "needs a path that ends in " + format.extension() + chosen.extension()
                                    + " for that compression, since readers go by the name.");
        }
        return chosen;
    }

    private static RecordFormat writer(
            Format format, Schema stored, Compression compression, Config config, StageContext context)
            throws IOException {
        if (format == Format.TEXT && stored.size() != 1) {
            context.typeError(
                    context.locate("path"),
                    "writes text, which holds one field, and gets " + stored.size() + ". Select one, or write CSV.");
        } else if (format.isTyped() && stored.size() == 0) {
            context.typeError(
                    context.locate("path"),
                    "gets no fields, and " + format + " needs some. Declare a `schema` here or on the source.");
        } else if (format.isCsv() && stored.indexOf("") >= 0) {
            context.error(
                    context.locate("path"),
                    "cannot write a field with an empty name as CSV. Put a `rename` stage first.");
        } else if (format == Format.PARQUET && ParquetFormat.isTooDeep(stored)) {
            context.error(
                    context.locate("path"), "cannot write " + ParquetFormat.TOO_DEEP + ". Cast the field to `any`.");
        } else if (format == Format.AVRO) {
            AvroFormat.firstBadName(stored)
                    .ifPresent(
                            name -> context.error(
                                    context.locate("path"),
                                    "cannot write the field \"" + name
                                            + "\": Avro's names are ASCII letters, digits and underscores, and start with no digit. Put a `rename` stage first."));
        }
        return switch (format) {
            case CSV, TSV ->
                new CsvFormat(
                        stored.names(),
                        new CsvFormat.Options(
                                format.delimiter(config.delimiter(), context),
                                config.header(),
                                config.nullValue().orElse(""),
                                config.quotes()),
                        compression);
            case XLSX -> new XlsxFormat(stored.names(), config.sheet().orElse("Sheet1"), config.header());
            case JSON, JSONL, OTLP -> new JsonFormat(stored.names(), format == Format.JSON, compression);
            case TEXT, FIXED -> new LineFormat(compression);
            case PARQUET -> new ParquetFormat(compression);
            case AVRO -> new AvroFormat(compression);
            case ORC -> new OrcFormat(compression);
        };
    }
}
