package dev.weir.service.dashboards;

import dev.weir.api.io.Source;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.security.Identity;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;

/** Hashes all that decides the result of a planned query. Two queries with the same version have the same result. */
final class DataVersion {
    private static final String RUN_DATE = "run:date";

    private DataVersion() {}

    /**
     * Returns the hash, or empty if the query reads the clock, or a source has no files from which to detect a change.
     *
     * @param definitions the query, and what the catalog says of its datasets
     */
    static Optional<String> of(Pipeline pipeline, ZoneId zone, List<String> definitions) throws IOException {
        List<String> runValues = pipeline.stages().stream()
                .flatMap(stage -> stage.usage().runValues().stream())
                .toList();
        if (!runValues.stream().allMatch(RUN_DATE::equals)
                || pipeline.sources().stream()
                        .anyMatch(stage -> stage.filesRead().isEmpty())) {
            return Optional.empty();
        }
        Configuration configuration = pipeline.configuration();
        MessageDigest digest = DigestUtils.getSha256Digest();
        try (ObjectOutputStream out =
                new ObjectOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), digest))) {
            for (String definition : definitions) {
                out.writeUnshared(definition);
            }
            out.writeUnshared(Confinement.of(configuration) + " " + Identity.of(configuration));
            if (!runValues.isEmpty()) {
                out.writeUnshared(LocalDate.ofInstant(Instant.parse(configuration.get(Parameters.TIME)), zone));
            }
            for (PlannedStage stage : pipeline.sources()) {
                out.writeUnshared(stage.plan().schema().toString());
                // A split holds its file's path, size and modification time as they were listed, and any table deletes
                // that apply to the file.
                for (Source.Split split : stage.asSource().splitsToSample(configuration)) {
                    out.writeObject(split);
                }
            }
        }
        return Optional.of(HexFormat.of().formatHex(digest.digest()));
    }
}
