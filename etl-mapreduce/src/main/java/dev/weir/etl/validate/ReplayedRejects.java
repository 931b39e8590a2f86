package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Marked;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.graph.DriverContext;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.replay.ReplaySource;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import dev.weir.values.io.SourceReader;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The rejects that a run replays, by the stage that rejected them. They are held in the driver. */
final class ReplayedRejects {
    private static final long MOST_BYTES = 128 << 20;
    private static final Map<String, Object> FIELDS = Map.of(
            "stage", "string", "code", "string", "message", "string", "record", "any", "file", "string", "offset",
            "string");

    private final Map<String, List<Reject>> byStage = new LinkedHashMap<>();
    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private final ZoneId zone;
    private long bytes;
    private String hash = "";
    private Optional<Marked> mark = Optional.empty();
    private Optional<StageData> data = Optional.empty();

    /** @param record a source's text, or any other stage's record as JSON */
    private record Reject(String code, String file, Text record) {}

    private ReplayedRejects(ZoneId zone) {
        this.zone = zone;
    }

    /** Loads the rejects at a path. If they cannot be read, this reports the problem and returns empty. */
    static Optional<ReplayedRejects> read(String path, ValidationScope scope) throws IOException {
        Location top = new Location(0, "", 1);
        ReplayedRejects rejects = new ReplayedRejects(scope.file().settings().zoneId());
        try {
            PlannedStage reader = new NamedSources(scope, AdjacentStages.none(scope))
                    .plan(
                            "replay",
                            new Name(path, top),
                            "rejects",
                            new SourceDefinition("read-file", properties(path, scope)),
                            UnaryOperator.identity());
            rejects.load(reader, scope);
            return Optional.of(rejects);
        } catch (UserException e) {
            scope.problems().add(top, "--replay " + e.reason(), e);
            return Optional.empty();
        }
    }

    /**
     * Returns the properties of the source that reads the rejects. Runs keep adding files to a folder of rejects, so a folder gets a mark
     * beside it that records which files have been replayed.
     */
    private static Map<String, Object> properties(String path, ValidationScope scope) throws IOException {
        Optional<Confinement> bounds = Confinement.of(scope.configuration());
        if (bounds.isPresent()) {
            bounds.get().require(path, scope.configuration());
        }
        Path whole = FileSystems.qualify(path, scope.configuration());
        FileSystem system = FileSystems.of(whole, scope.configuration());
        Map<String, Object> properties =
                new HashMap<>(Map.of("path", SourceDefinition.literal(path), "schema", FIELDS));
        if (system.exists(whole) && system.getFileStatus(whole).isDirectory()) {
            properties.put("mark", SourceDefinition.literal(whole + ".replayed"));
        }
        return properties;
    }

    /** The mark of a folder of rejects, which the run is to publish. */
    Optional<Marked> mark() {
        return mark;
    }

    private void load(PlannedStage reader, ValidationScope scope) throws IOException {
        Source source = reader.asSource();
        mark = source instanceof Marked marked ? Optional.of(marked) : Optional.empty();
        Set<String> stages =
                scope.file().stages().stream().map(entry -> entry.name().text()).collect(Collectors.toSet());
        SplitReader.Output output = new SplitReader.Output() {
            @Override
            public void emit(Event event) {
                add(event.toMap(), stages, source.hasStoredTypes());
            }

            @Override
            public void reject(BadRecordException reason, Text raw) {
                throw new UserException(
                        "cannot read the reject " + Values.describe(raw) + ": " + reason.reason() + ".");
            }

            @Override
            public void guessFailed() {
                throw new UserException("finds other fields than those of rejects, far down in its file.");
            }

            @Override
            public boolean wantsRecords() {
                return true;
            }
        };
        DriverContext context = new DriverContext(reader.plan().schema(), EventMetadata.at(Instant.EPOCH));
        new SourceReader(source, context, scope.configuration()).read(output);
        data = reader.usage().data().map(found -> found.foundBy(new Name(found.name(), found.place())));
        hash = HexFormat.of().formatHex(digest.digest());
    }

    private void add(Map<String, @Nullable Object> reject, Set<String> stages, boolean isFromTypedFile) {
        String stage = Objects.toString(reject.get("stage"), "");
        Object record = reject.get("record");
        if (record == null || stage.isEmpty()) {
            throw new UserException("needs rejects, each with its `stage` and its `record`.");
        } else if (!stages.contains(stage)) {
            throw new UserException("has rejects of the stage \"" + stage + "\", which the pipeline lacks."
                    + Suggestions.hint(stage, stages));
        } else if (isFromTypedFile && reject.get("file") != null) {
            throw new UserException(
                    "can take a source's rejects only from JSON Lines or CSV, which keep their text as it was.");
        }
        Reject kept = new Reject(
                Objects.toString(reject.get("code"), ""),
                Objects.toString(reject.get("file"), ""),
                TextWriter.toText(record).compact());
        bytes += kept.record().length();
        if (bytes > MOST_BYTES) {
            throw new UserException("has more than the limit of " + (MOST_BYTES >> 20)
                    + " MB of records. Replay them in parts, or run the pipeline again.");
        }
        byStage.computeIfAbsent(stage, first -> new ArrayList<>()).add(kept);
        DigestUtils.updateDigest(
                digest, List.of(stage, kept.file(), Objects.toString(reject.get("offset")), kept.record()) + "\n");
    }

    /**
     * A hash of the rejects, by which a second replay of them is recognised. It is an empty string if they have a mark, which serves the
     * same purpose.
     */
    String hash() {
        return mark.isPresent() ? "" : hash;
    }

    /** The dataset that the rejects were read from, for lineage. */
    Optional<StageData> data() {
        return data;
    }

    boolean has(String stage) {
        return byStage.containsKey(stage);
    }

    List<SourceContext.Unread> unreadBy(String source) {
        return byStage.getOrDefault(source, List.of()).stream()
                .map(reject -> new SourceContext.Unread(reject.file(), reject.code(), reject.record()))
                .toList();
    }

    List<Text> recordsOf(String stage) {
        return byStage.getOrDefault(stage, List.of()).stream()
                .map(Reject::record)
                .toList();
    }

    /**
     * Returns a stage's input schema, widened so that the stage's rejects fit it. The source's types are guessed from other data than the
     * rejects came from, so a field that is text in some rejects may have been guessed to be a number.
     */
    Schema widen(String stage, Schema input) {
        Schema wide = input;
        for (Text json : recordsOf(stage)) {
            for (Map.Entry<?, ?> member :
                    ReplaySource.parse(json).orElse(Map.of()).entrySet()) {
                int slot = wide.indexOf(member.getKey().toString());
                Object value = member.getValue();
                if (slot < 0 && wide.extent() != Schema.Extent.CLOSED) {
                    wide = wide.with(new Field(member.getKey().toString(), Type.ANY));
                } else if (slot >= 0
                        && value != null
                        && !wide.field(slot).declared()
                        && !keeps(wide.field(slot).type(), value)) {
                    Type type = wide.field(slot).type();
                    wide = wide.with(new Field(
                            wide.field(slot).name(),
                            value instanceof Text
                                    ? Type.STRING
                                    : type.common(Values.typeOf(value)).orElse(Type.ANY)));
                }
            }
        }
        return wide;
    }

    private boolean keeps(Type type, Object value) {
        try {
            Object typed = Casts.EXACT.cast(value, type, zone);
            return !type.is(Type.Kind.NULL)
                    && !(type.isNumber()
                            && value instanceof Text
                            && !TextWriter.toText(requireNonNull(typed)).equals(value));
        } catch (BadRecordException e) {
            return false;
        }
    }
}
