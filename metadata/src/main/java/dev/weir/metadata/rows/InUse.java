package dev.weir.metadata.rows;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Lists the keys or the tags that are in use, with one look at the index for each. */
public record InUse(MetadataDataset dataset, Reader reader) {
    /** Gives what entities hold now. */
    public interface Reader {
        Metadata read(EntityId entity) throws IOException;
    }

    public Set<String> keys(String namespace) throws IOException {
        return list(
                namespace, Terms.KEY_IN_USE, metadata -> metadata.properties().keySet());
    }

    public Set<String> tags(String namespace) throws IOException {
        return list(namespace, Terms.TAG_IN_USE, Metadata::tags);
    }

    private Set<String> list(String namespace, String kind, Function<Metadata, Set<String>> texts) throws IOException {
        Map<String, String> byTerm = new HashMap<>();
        byte[] from = RowKeys.starting(namespace, kind);
        byte[] to = Table.after(from);
        for (List<Table.Row> rows = dataset.index().scan(from, to, 1);
                !rows.isEmpty();
                rows = dataset.index().scan(from, to, 1)) {
            List<String> parts = RowKeys.parts(rows.get(0).key());
            String term = parts.get(1);
            if (!byTerm.containsKey(term)) {
                texts.apply(reader.read(EntityId.ofKey(namespace, parts.get(2))))
                        .forEach(text -> byTerm.put(Terms.inUse(kind, text), text));
            }
            from = byTerm.containsKey(term)
                    ? Table.after(RowKeys.of(namespace, term))
                    : RowKeys.next(rows.get(0).key());
        }
        return new TreeSet<>(byTerm.values());
    }
}
