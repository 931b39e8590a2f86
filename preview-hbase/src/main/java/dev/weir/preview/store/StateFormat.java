package dev.weir.preview.store;

import static java.util.Objects.requireNonNull;

import dev.weir.api.value.Text;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link PreviewState} as JSON, with a version. Jackson's own binding takes longer to start than a preview does to run. */
final class StateFormat {
    private static final long VERSION = 1;

    private StateFormat() {}

    static byte[] write(PreviewState state) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("version", VERSION);
        json.put("user", state.user());
        json.put("status", state.status().status());
        json.put(
                "failure",
                state.status().failureMessage() == null
                        ? null
                        : Text.lenient(state.status().failureMessage()));
        json.put("expires", state.expires().toEpochMilli());
        json.put(
                "stages",
                state.stages().stream()
                        .map(stage -> List.of(stage.name(), stage.type(), stage.role(), stage.inputs(), stage.fields()))
                        .toList());
        json.put("committed", state.committed());
        json.put(
                "counts",
                state.counts().stream()
                        .map(counts -> List.of(counts.time().toEpochMilli(), counts.stages()))
                        .toList());
        json.put("notes", state.notes().stream().map(Text::lenient).toList());
        return JsonWriter.toText(JavaValues.fromJava(json)).bytes();
    }

    @SuppressWarnings("unchecked") // The version determines the types of the parts.
    static PreviewState read(byte[] bytes) throws IOException {
        Map<String, Object> json =
                requireNonNull(JavaValues.toJava(JsonValues.parse(new Text(bytes, 0, bytes.length)), Map.class));
        if (!Objects.equals(json.get("version"), VERSION)) {
            throw new IOException("The preview was stored by a later version of Weir");
        }
        Function<String, Object> part = key -> requireNonNull(json.get(key));
        return new PreviewState(
                (String) json.getOrDefault("user", ""),
                new PreviewStatus(
                        PreviewStatus.Status.valueOf((String) part.apply("status")), (String) json.get("failure")),
                Instant.ofEpochMilli((Long) part.apply("expires")),
                ((List<List<Object>>) part.apply("stages"))
                        .stream()
                                .map(stage -> new PreviewState.StageView(
                                        (String) stage.get(0),
                                        (String) stage.get(1),
                                        PreviewState.Role.valueOf((String) stage.get(2)),
                                        (List<String>) stage.get(3),
                                        (Map<String, String>) stage.get(4)))
                                .toList(),
                (List<String>) part.apply("committed"),
                ((List<List<Object>>) part.apply("counts"))
                        .stream()
                                .map(counts -> new PreviewState.Counts(
                                        Instant.ofEpochMilli((Long) counts.get(0)),
                                        (Map<String, Map<String, Long>>) counts.get(1)))
                                .toList(),
                (List<String>) part.apply("notes"));
    }
}
