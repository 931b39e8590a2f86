package dev.weir.connectors.file;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.csv.CsvDialect;
import dev.weir.connectors.csv.CsvHeader;
import dev.weir.connectors.csv.CsvOptions;
import dev.weir.connectors.csv.CsvSource;
import dev.weir.connectors.csv.DateFormat;
import dev.weir.connectors.csv.FixedWidths;
import dev.weir.connectors.csv.LineOptions;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.xlsx.SheetAsCsv;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans a {@code read-file} of CSV, fixed-width text or workbooks, which share the rules for their lines and their types. */
record CellFormats(ReadFile.Config config, Format format, SourceContext context) {
    private static final int MOST_WIDTH = 65_535;

    static boolean areConfiguredBy(ReadFile.Config config) {
        return Stream.of(
                                config.delimiter(),
                                config.escape(),
                                config.header().filter(ReadFile.Header.FALSE::equals),
                                config.skipRows(),
                                config.skipAfterHeader(),
                                config.skipFooter(),
                                config.comment(),
                                config.repeatedHeader(),
                                config.dateFormat(),
                                config.decimalSeparator())
                        .anyMatch(Optional::isPresent)
                || !config.nullValues().isEmpty()
                || config.blankRows() == LineOptions.Rows.KEEP
                || !config.checkLines()
                || !config.quotes();
    }

    StagePlan plan(List<InputFile> files, Map<String, Type> declared) throws IOException {
        StagePlan plan = CsvSource.plan(files, text(), options(declared), context);
        if (plan.schema().size() == 0
                && config.ifMissing() == ReadFile.IfMissing.FAIL
                && config.mark().isEmpty()
                && !((Source) plan.operator()).isSampled()) {
            throw UserException.lacking(
                    "finds " + config.path()
                            + " empty, without even a header. If that can be normal, declare a `schema` or set `if-missing: empty`.");
        }
        return plan;
    }

    /** Returns the bytes before a file's first row of data: its header, and any titles or skipped lines. */
    byte[] above(InputFile file) throws IOException {
        return CsvHeader.above(file, text(), options(config.schema()), context.configuration());
    }

    private TextFiles text() {
        return format == Format.XLSX
                ? new TextFiles("UTF-8", new SheetAsCsv(config.sheet().orElse("")))
                : new TextFiles(config.encoding());
    }

    private CsvOptions options(Map<String, Type> declared) {
        boolean isSheet = format == Format.XLSX;
        return new CsvOptions(
                format.delimiter(Optional.empty(), context),
                dialect(),
                isSheet || (config.quotes() && format != Format.FIXED),
                lines(),
                config.nullValues().stream().map(Text::of).toList(),
                config.dateFormat().map(DateFormat::checked).orElse(""),
                decimalSeparator(),
                declared,
                isSheet);
    }

    private CsvDialect dialect() {
        if (format != Format.FIXED) {
            return format == Format.XLSX
                    ? CsvDialect.of(Optional.of(","), Optional.empty(), context)
                    : CsvDialect.of(config.delimiter(), config.escape(), context);
        }
        if (config.widths().isEmpty()
                || config.widths().size() > Limits.FIELDS
                || config.widths().values().stream().anyMatch(width -> width < 1 || width > MOST_WIDTH)) {
            throw new UserException("needs `widths`: each column's name and a width from 1 to " + MOST_WIDTH
                    + ", as in `widths: {code: 3, name: 20}`.");
        }
        return CsvDialect.of(new FixedWidths(
                List.copyOf(config.widths().keySet()),
                config.widths().values().stream().map(Long::intValue).toList(),
                config.widthUnit().orElse(null),
                config.header().isEmpty()));
    }

    private char decimalSeparator() {
        String given = config.decimalSeparator().orElse("");
        if (config.decimalSeparator().isPresent() && !given.matches("[.,]")) {
            context.error(context.locate("decimal-separator"), "needs \".\" or \",\" as its decimal-separator.");
        } else if (format == Format.XLSX && given.equals(",")) {
            context.error(
                    context.locate("decimal-separator"),
                    "reads a workbook, whose numbers are stored with a point however they are shown.");
        }
        return format == Format.XLSX ? '.' : given.matches("[.,]") ? given.charAt(0) : '\0';
    }

    private LineOptions lines() {
        if (config.comment().filter(start -> !start.matches("[^\r\n]{0,16}")).isPresent()) {
            context.error(context.locate("comment"), "needs at most 16 characters as its comment, with no line end.");
        }
        Optional<Boolean> header = config.header().map(ReadFile.Header.TRUE::equals);
        long afterHeader = config.skipAfterHeader().orElse(0L);
        if (afterHeader > 0 && !header.orElse(format != Format.FIXED)) {
            context.error(
                    context.locate("skip-after-header"), "has no header to skip lines after. Use `skip-rows` instead.");
        }
        // The names of fixed-width columns come from `widths`, so a header there is one more line to skip.
        boolean skipsHeader = format == Format.FIXED && header.orElse(false);
        return new LineOptions(
                (format == Format.FIXED ? Optional.of(false) : header).orElse(null),
                (format == Format.FIXED
                                ? Optional.of(config.skipRows().orElse(0L) + (skipsHeader ? 1 + afterHeader : 0))
                                : config.skipRows())
                        .orElse(null),
                config.skipAfterHeader().filter(lines -> !skipsHeader).orElse(null),
                config.skipFooter().orElse(null),
                config.comment().orElse(null),
                config.repeatedHeader().orElse(null),
                config.blankRows(),
                config.checkLines());
    }
}
