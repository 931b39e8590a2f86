package dev.weir.metadata.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The terms of the index. An index row's key is the namespace, a term, the entity and a write id, so the entities of one term are adjacent
 * and sorted. Terms are cut to 128 bytes, so a term's rows may include entities that do not match it.
 */
public final class Terms {
    /** The term under which every existing entity is indexed. */
    public static final String ALL = "a";

    static final String KEY_IN_USE = "K";
    static final String TAG_IN_USE = "T";

    private static final int MAX_BYTES = 128;

    private Terms() {}

    public static String word(String word) {
        return cut("w" + word, MAX_BYTES);
    }

    /**
     * Returns the term shared by all the words with the same first two characters as this word, or empty if the word is shorter than that.
     */
    public static Optional<String> start(String word) {
        return word.codePointCount(0, word.length()) < 2
                ? Optional.empty()
                : Optional.of("s" + word.substring(0, word.offsetByCodePoints(0, 2)));
    }

    /** Returns the term for a word in the value of a key. A value that has no words is indexed with the empty word. */
    public static String keyed(String key, String word) {
        return cut(cut("k" + String.join(" ", SearchWords.of(key)), MAX_BYTES / 2) + ":" + word, MAX_BYTES);
    }

    public static String wholeValue(List<String> words) {
        return cut("v" + String.join(" ", words), MAX_BYTES);
    }

    public static String wholeName(List<String> words) {
        return cut("n" + String.join(" ", words), MAX_BYTES);
    }

    /** Returns the term that records that a key or a tag is in use. It is a hash of the exact text, so each spelling has its own term. */
    static String inUse(String kind, String text) {
        return kind + Base64.getEncoder().withoutPadding().encodeToString(Arrays.copyOf(DigestUtils.sha256(text), 12));
    }

    /**
     * Truncates a term to a number of UTF-8 bytes without splitting a character. A truncated prefix is still a prefix of the truncated
     * term.
     */
    private static String cut(String term, int bytes) {
        if (term.length() * 3 <= bytes) {
            return term;
        }
        CharBuffer characters = CharBuffer.wrap(term);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(bytes), true);
        return term.substring(0, characters.position());
    }

    /** The keys of the index rows that a version needs. */
    static Set<String> rows(MetadataScope scope, EntityId entity, Version version) {
        Set<String> rows = new HashSet<>();
        BiConsumer<String, String> add = (term, slot) -> rows.add(String.join(
                "\0",
                entity.namespace(),
                term,
                entity.key(),
                requireNonNull(version.writeIds().get(slot))));
        Content content = version.content();
        if (scope == MetadataScope.SYSTEM && content.exists()) {
            add.accept(ALL, Version.EXISTS);
        }
        content.metadata()
                .properties()
                .keySet()
                .forEach(key -> add.accept(inUse(KEY_IN_USE, key), Version.propertySlot(key)));
        content.metadata().tags().forEach(tag -> add.accept(inUse(TAG_IN_USE, tag), Version.tagSlot(tag)));
        for (Searchable value : Searchable.of(scope, content)) {
            String slot = value.slot();
            value.spellings().forEach(words -> terms(value, words).forEach(term -> add.accept(term, slot)));
        }
        return rows;
    }

    private static List<String> terms(Searchable value, List<String> words) {
        List<String> terms = new ArrayList<>();
        // A search under the key "schema" uses the terms without keys, which saves an index row for each word of each
        // field.
        boolean ofSchema = SearchWords.fold(value.key()).equals(Content.SCHEMA);
        if (!ofSchema) {
            (words.isEmpty() ? List.of("") : words).forEach(word -> terms.add(keyed(value.key(), word)));
        }
        if ((ofSchema || value.kind() != Searchable.Kind.TYPE) && !words.isEmpty()) {
            words.forEach(word -> terms.add(word(word)));
            words.forEach(word -> start(word).ifPresent(terms::add));
            terms.add(wholeValue(words));
        }
        if (value.kind() == Searchable.Kind.NAME) {
            terms.add(wholeName(words));
        }
        return terms;
    }
}
