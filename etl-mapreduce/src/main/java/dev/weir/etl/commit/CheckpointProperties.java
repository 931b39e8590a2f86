package dev.weir.etl.commit;

import dev.weir.api.UserException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The format of a checkpoint's files: Java properties, one of which holds the version of the format. */
public record CheckpointProperties(Properties properties) {
    private static final String FORMAT = "weir.format";

    public CheckpointProperties() {
        this(new Properties());
        properties.put(FORMAT, "1");
    }

    /**
     * @throws UserException if a later version of Weir wrote the text
     */
    public static CheckpointProperties parse(String text) throws IOException {
        CheckpointProperties notes = new CheckpointProperties(new Properties());
        notes.properties.load(new StringReader(text));
        if (!notes.get(FORMAT).equals("1")) {
            throw new UserException("A later version of Weir left a run unfinished. Run that version to finish it.");
        }
        return notes;
    }

    public CheckpointProperties with(String key, Object value) {
        properties.put(key, value.toString());
        return this;
    }

    public CheckpointProperties withAll(String prefix, Map<String, ?> values) {
        values.forEach((key, value) -> with(prefix + key, value));
        return this;
    }

    /** Returns the key's value, or an empty string if the key is absent. */
    public String get(String key) {
        return properties.getProperty(key, "");
    }

    public Map<String, String> all(String prefix) {
        Map<String, String> found = new TreeMap<>();
        properties.stringPropertyNames().stream()
                .filter(key -> key.startsWith(prefix))
                .forEach(key -> found.put(key.substring(prefix.length()), get(key)));
        return found;
    }

    public String format() throws IOException {
        StringWriter text = new StringWriter();
        properties.store(text, null);
        return text.toString();
    }
}
