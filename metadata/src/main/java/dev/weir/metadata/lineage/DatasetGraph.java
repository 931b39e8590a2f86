package dev.weir.metadata.lineage;

import dev.weir.metadata.entity.EntityId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The lineage around a dataset.
 *
 * @param stale the relations that the app no longer has, as it was last deployed or run
 * @param aliases for each dataset that has aliases, the other names of the same data
 * @param truncated whether the lineage continues beyond the number of levels that was asked for
 */
public record DatasetGraph(
        List<LineageRelation> relations,
        Set<LineageRelation> stale,
        Map<EntityId, List<EntityId>> aliases,
        boolean truncated) {}
