package dev.weir.metadata.entity;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The properties and the tags of one entity in one scope, each in order. */
public record Metadata(Map<String, String> properties, Set<String> tags) {
    public static final Metadata EMPTY = new Metadata(Map.of(), Set.of());

    public Metadata {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
        tags = Collections.unmodifiableSet(new TreeSet<>(tags));
    }

    /** Returns the union of this metadata and the other. Where both have a key, the other's value wins. */
    public Metadata with(Metadata other) {
        Map<String, String> allProperties = new HashMap<>(properties);
        allProperties.putAll(other.properties);
        Set<String> allTags = new HashSet<>(tags);
        allTags.addAll(other.tags);
        return new Metadata(allProperties, allTags);
    }

    public Metadata withoutProperties(Predicate<String> removed) {
        Map<String, String> kept = new HashMap<>(properties);
        kept.keySet().removeIf(removed);
        return new Metadata(kept, tags);
    }

    public Metadata withoutTags(Predicate<String> removed) {
        return new Metadata(properties, tags.stream().filter(removed.negate()).collect(Collectors.toSet()));
    }
}
