package dev.weir.metadata.lineage;

import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Groups the datasets that have the same location and so are the same data. Lineage shows each group under one of its names. */
public final class Aliases {
    private final EntityId start;
    private final Finder finder;
    private final Map<EntityId, Set<EntityId>> known = new HashMap<>();

    /** Returns a dataset together with the other datasets at the same location. */
    public interface Finder {
        Set<EntityId> find(EntityId data) throws IOException;
    }

    /** @param start the dataset that was asked about, which keeps its own name */
    public Aliases(EntityId start, Finder finder) {
        this.start = start;
        this.finder = finder;
    }

    /** The dataset and its aliases. */
    Set<EntityId> of(EntityId data) throws IOException {
        Set<EntityId> all = known.get(data);
        if (all == null) {
            all = finder.find(data);
            for (EntityId alias : all) {
                known.put(alias, all);
            }
        }
        return all;
    }

    /** Returns the alias under which lineage shows the data: the dataset that was asked about if it is one, or else the first by name. */
    EntityId shown(EntityId data) throws IOException {
        Set<EntityId> all = of(data);
        return all.contains(start) ? start : Collections.min(all, Comparator.comparing(EntityId::name));
    }

    FieldId shown(FieldId field) throws IOException {
        return new FieldId(shown(field.data()), field.field());
    }
}
