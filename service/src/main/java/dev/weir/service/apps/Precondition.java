package dev.weir.service.apps;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.request.Refusal;
import java.util.Optional;
import java.util.stream.Stream;

/** A condition that the stored working copy or draft must meet for an edit to go ahead. */
public interface Precondition {
    Precondition NONE = present -> {};

    /** @throws Refusal if the condition does not hold */
    void check(Optional<? extends Revised> present);

    static Precondition absent(EntityId app) {
        return present -> {
            if (present.isPresent()) {
                throw Refusal.conflict("A pipeline is deployed as " + app + " already.");
            }
        };
    }

    /** Returns the condition that the HTTP headers {@code If-Match} and {@code If-None-Match} express. Either header may be empty. */
    static Precondition of(String ifMatch, String ifNoneMatch) {
        return present -> {
            if ((!ifMatch.isEmpty() && !matches(ifMatch, present)) || matches(ifNoneMatch, present)) {
                throw new Refusal(
                        Refusal.Kind.STALE,
                        "The pipeline has changed since you read it"
                                + present.map(copy -> ", last by " + copy.author())
                                        .orElse("") + ". Read it again, and make your edit to that.");
            }
        };
    }

    private static boolean matches(String header, Optional<? extends Revised> present) {
        return present.isPresent()
                && Stream.of(header.split(","))
                        .map(String::strip)
                        .anyMatch(tag ->
                                tag.equals("*") || tag.equals(present.get().etag()));
    }
}
