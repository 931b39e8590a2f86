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
 * The terms of the index. An index row's key is the namespace, a term, the entity and a write id, so the entities of one
 * term lie together and in order. Terms are cut to 128 bytes, and the rows of a term may be more than its matches.
 */
public final class Terms {
    /** Every entity that exists has it. */
    public static final String ALL = "a";

    static final String KEY_IN_USE = "K";
    static final String TAG_IN_USE = "T";

    private static final int MAX_BYTES = 128;

    private Terms() {}

    public static String word(String word) {
        return cut("w" + word, MAX_BYTES);
    }

    /** The term of all the words that start as this one does, if it has two characters or more. */
    public static Optional<String> start(String word) {
        return word.codePointCount(0, word.length()) < 2
                ? Optional.empty()
                : Optional.of("s" + word.substring(0, word.offsetByCodePoints(0, 2)));
    }

    /** A word under a key. A value that has none is listed with the empty word. */
    public static String keyed(String key, String word) {
        return cut(cut("k" + String.join(" ", SearchWords.of(key)), MAX_BYTES / 2) + ":" + word, MAX_BYTES);
    }

    public static String wholeValue(List<String> words) {
        return cut("v" + String.join(" ", words), MAX_BYTES);
    }

    public static String wholeName(List<String> words) {
        return cut("n" + String.join(" ", words), MAX_BYTES);
    }

    /** One for each spelling of a key or a tag. */
    static String inUse(String kind, String text) {
        return kind + Base64.getEncoder().withoutPadding().encodeToString(Arrays.copyOf(DigestUtils.sha256(text), 12));
    }

    /** Between characters. A prefix that is cut is still a prefix of each longer text that is. */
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
        // A search under "schema" goes by the plain words, which spares a row for each word of each field.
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
