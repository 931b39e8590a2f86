package dev.weir.api.plugin;

import dev.weir.api.schema.Schema;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which top-level input fields a stage uses, and for what. The engine decodes and shuffles only the fields that some
 * stage needs, so <b>a field that is not declared here may arrive as null</b>. When in doubt, {@link #readsAll}.
 */
public final class FieldFlow {
    /** A top-level field of one of the stage's inputs. */
    public record Input(int input, String field) {}

    private final Map<String, Set<Input>> origins = new LinkedHashMap<>();
    private final Set<Input> reads = new LinkedHashSet<>();
    private Schema consulted = Schema.EMPTY;
    private Set<String> consulting = Set.of();
    private boolean rejects = true;
    private boolean isSelective;

    /** Returns a flow in which each field of the stage's only input is passed on under the same name. */
    public static FieldFlow passing(Schema input) {
        FieldFlow flow = new FieldFlow();
        input.names().forEach(name -> flow.feeds(name, 0, List.of(name)));
        return flow;
    }

    /** Declares that an output field is computed from these fields of an input. They are needed only if the output field is needed. */
    public FieldFlow feeds(String output, int input, Collection<String> fields) {
        Set<Input> known = origins.computeIfAbsent(output, name -> new LinkedHashSet<>());
        fields.forEach(field -> known.add(new Input(input, field)));
        return this;
    }

    /** Declares fields that the stage reads even if none of its output is needed: keys, conditions, and fields that can cause a reject. */
    public FieldFlow reads(int input, Collection<String> fields) {
        fields.forEach(field -> reads.add(new Input(input, field)));
        return this;
    }

    public FieldFlow readsAll(int input, Schema schema) {
        return reads(input, schema.names());
    }

    /**
     * Says, for lineage, that some output fields are also computed from a dataset that the stage reads by itself, such as a model.
     *
     * @param fields the dataset's fields, each of which feeds all those outputs
     */
    public FieldFlow consults(Schema fields, Collection<String> outputs) {
        consulted = fields;
        consulting = Set.copyOf(outputs);
        return this;
    }

    /** The fields of the dataset that the stage reads by itself. There are none if it reads no such dataset. */
    public Schema consulted() {
        return consulted;
    }

    /** The fields of that dataset which feed an output field. */
    public List<String> consultedFor(String output) {
        return consulting.contains(output) ? consulted.names() : List.of();
    }

    /**
     * Declares that the stage never rejects a record. Otherwise an error handler needs every input field, in order to store rejected
     * records.
     */
    public FieldFlow neverRejects() {
        return rejects(false);
    }

    public FieldFlow rejects(boolean possible) {
        rejects = possible;
        return this;
    }

    public boolean rejects() {
        return rejects;
    }

    /** Says that the stage may well pass on only a small part of its records. It is a hint for planning joins, and changes no result. */
    public FieldFlow selective() {
        isSelective = true;
        return this;
    }

    public boolean isSelective() {
        return isSelective;
    }

    public Set<Input> origins(String output) {
        return Collections.unmodifiableSet(origins.getOrDefault(output, Set.of()));
    }

    public Set<Input> reads() {
        return Collections.unmodifiableSet(reads);
    }
}
