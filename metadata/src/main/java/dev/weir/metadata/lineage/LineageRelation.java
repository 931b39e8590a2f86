package dev.weir.metadata.lineage;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.entity.EntityId;
import java.util.List;
import java.util.Set;

/**
 * What an app's runs did to a dataset or a stream.
 *
 * @param runs the newest first
 */
public record LineageRelation(EntityId data, EntityId app, Set<Access> accesses, List<String> runs) {}
