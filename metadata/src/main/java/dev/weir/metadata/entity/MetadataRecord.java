package dev.weir.metadata.entity;

import java.time.Instant;

/**
 * An entity's metadata in one scope.
 *
 * @param time when this version of the metadata was written
 */
public record MetadataRecord(EntityId entity, MetadataScope scope, Instant time, Metadata metadata) {}
