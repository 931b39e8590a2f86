package dev.weir.preview.store;

import dev.weir.api.PreviewEmitter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a preview's tasks captured, each value once.
 *
 * @param captures the values by key and then by property. For the engine's own captures, the key is the stage's name
 * @param truncated the properties that were cut short, by key
 */
public record PreviewData(Map<String, Map<String, List<Capture>>> captures, Map<String, Set<String>> truncated) {

    public List<Capture> get(String key, String property) {
        return captures.getOrDefault(key, Map.of()).getOrDefault(property, List.of());
    }

    /** What a stage gave: its output or, for a sink, what it would have written. */
    public List<Capture> result(PreviewState.StageView stage) {
        return get(stage.name(), resultProperty(stage));
    }

    static String resultProperty(PreviewState.StageView stage) {
        return stage.role() == PreviewState.Role.SINK ? PreviewEmitter.INPUT : PreviewEmitter.OUTPUT;
    }

    /**
     * Returns the captures as values that {@link dev.weir.values.convert.JsonWriter} can write. A key lists its properties that were cut short
     * under {@code truncated}.
     */
    public Map<String, Map<String, List<Object>>> toValues() {
        Map<String, Map<String, List<Object>>> values = new LinkedHashMap<>();
        captures.forEach((key, properties) -> {
            Map<String, List<Object>> lists = new LinkedHashMap<>();
            properties.forEach((name, each) -> lists.put(
                    name,
                    each.stream()
                            .<Object>map(capture -> new RawJson(capture.json()))
                            .toList()));
            if (truncated.containsKey(key)) {
                lists.put(
                        "truncated",
                        truncated.get(key).stream().<Object>map(Text::of).toList());
            }
            values.put(key, lists);
        });
        return values;
    }
}
