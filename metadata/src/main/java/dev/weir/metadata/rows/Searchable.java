package dev.weir.metadata.rows;

import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.SchemaField;
import java.util.ArrayList;
import java.util.List;

/**
 * A text that a search can match.
 *
 * @param key the key that a query writes before a colon to search only this text, in its original spelling
 */
public record Searchable(Kind kind, String key, String text) {
    /** What a query calls the tags. */
    public static final String TAGS = "tags";

    /** Where the text comes from. */
    public enum Kind {
        NAME,
        PROPERTY,
        TAG,
        FIELD,
        /** A field's type, which matches only behind the field's name or path. */
        TYPE
    }

    /** Returns all the searchable texts of a row. */
    public static List<Searchable> of(MetadataScope scope, Content content) {
        List<Searchable> all = new ArrayList<>();
        content.metadata().properties().forEach((key, value) -> {
            if (!key.equals(Content.SCHEMA) || content.fields().isEmpty()) {
                boolean isName = scope == MetadataScope.SYSTEM && key.equals(Content.NAME);
                all.add(new Searchable(isName ? Kind.NAME : Kind.PROPERTY, key, value));
            }
        });
        content.metadata().tags().forEach(tag -> all.add(new Searchable(Kind.TAG, TAGS, tag)));
        for (SchemaField field : content.fields()) {
            all.add(new Searchable(Kind.FIELD, Content.SCHEMA, field.name()));
            all.add(new Searchable(Kind.TYPE, field.name(), field.type()));
            if (field.path().size() > 1) {
                all.add(new Searchable(Kind.TYPE, field.dottedPath(), field.type()));
            }
        }
        return all;
    }

    /** Returns each spelling of the text as a list of words. The type {@code int} has the second spelling {@code integer}. */
    public List<List<String>> spellings() {
        List<String> words = SearchWords.of(text);
        return kind == Kind.TYPE && words.contains("int")
                ? List.of(
                        words,
                        words.stream()
                                .map(word -> word.equals("int") ? "integer" : word)
                                .toList())
                : List.of(words);
    }

    String slot() {
        return switch (kind) {
            case NAME, PROPERTY -> Version.propertySlot(key);
            case TAG -> Version.tagSlot(text);
            case FIELD, TYPE -> Version.propertySlot(Content.SCHEMA);
        };
    }
}
