package dev.weir.connectors.file;

import dev.weir.api.plugin.StageContext;
import dev.weir.connectors.csv.CsvDialect;
import dev.weir.connectors.input.Compression;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats of files. */
public enum Format {
    CSV(".csv"),
    TSV(".tsv", ".tab"),
    JSON(".json"),
    JSONL(".jsonl", ".ndjson"),
    TEXT(".txt", ".log"),
    PARQUET(".parquet"),
    AVRO(".avro"),
    ORC(".orc"),
    XLSX(".xlsx", ".xlsm"),
    FIXED,
    OTLP;

    /** The extensions of unsupported binary files, which must not be read as text whatever format is asked for. */
    private static final List<String> FOREIGN =
            List.of(".zip", ".xz", ".snappy", ".lz4", ".deflate", ".tar", ".tgz", ".7z", ".xls", ".xlsb", ".ods");

    private final List<String> extensions;

    Format(String... extensions) {
        this.extensions = List.of(extensions);
    }

    String extension() {
        return extensions.get(0);
    }

    boolean isCsv() {
        return this == CSV || this == TSV;
    }

    /** Whether it is read as rows of cells, whose types are guessed from their text. */
    boolean hasCells() {
        return isCsv() || this == XLSX || this == FIXED;
    }

    /** Whether its files are not text, and so cannot be read as another format. */
    boolean isBinary() {
        return isTyped() || this == XLSX;
    }

    /** Whether this format's files carry their own schema, and are compressed internally. */
    boolean isTyped() {
        return this == PARQUET || this == AVRO || this == ORC;
    }

    /** Returns the format that a file name's extension implies, ignoring a compression suffix such as .gz, or empty if there is none. */
    static Optional<Format> of(String name) {
        return Stream.of(values())
                .filter(format -> endsIn(name, format.extensions))
                .findFirst();
    }

    static boolean isForeign(String name) {
        return endsIn(name, FOREIGN);
    }

    private static boolean endsIn(String name, List<String> extensions) {
        String plain = name.substring(
                0, name.length() - Compression.of(name).extension().length());
        return extensions.stream().anyMatch(plain.toLowerCase(Locale.ROOT)::endsWith);
    }

    /** The byte that a sink's {@code delimiter} property means, or the format's own. */
    char delimiter(Optional<String> given, StageContext context) {
        return CsvDialect.writtenDelimiter(given.orElse(this == TSV ? "\t" : ","), context);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
