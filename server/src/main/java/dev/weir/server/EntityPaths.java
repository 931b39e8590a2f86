package dev.weir.server;

import dev.weir.metadata.entity.EntityId;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The path of each kind of entity. Its {@code {names}} are the parts of the entity's id. */
final class EntityPaths {
    static final String APP = "apps/{app}";
    static final String ARTIFACT = "artifacts/{artifact}/versions/{version}";
    static final List<String> PROGRAMS = List.of("apps/{app}/workflows/{program}", "apps/{app}/mapreduce/{program}");
    static final List<String> WITH_LINEAGE = List.of("datasets/{dataset}", "streams/{stream}");

    /** The paths of the entities that users define and own. */
    static final List<String> DATA = List.of("datasets/{dataset}", "streams/{stream}", "streams/{stream}/views/{view}");

    static final List<String> ALL = Stream.of(List.of(APP, ARTIFACT), PROGRAMS, DATA)
            .flatMap(List::stream)
            .toList();

    private EntityPaths() {}

    /** Gives the JSON that answers a request about an entity. */
    interface Query {
        Object answer(EntityId entity, Request request) throws IOException;
    }

    /** Does what a request asks of an entity. */
    interface Change {
        void make(EntityId entity, Request request) throws IOException;
    }

    static Endpoint.Handler asking(String path, Query query) {
        return request -> Reply.ok(query.answer(entityOf(path, request), request));
    }

    static Endpoint.Handler changing(String path, Change change) {
        return request -> {
            change.make(entityOf(path, request), request);
            return Reply.DONE;
        };
    }

    private static EntityId entityOf(String path, Request request) {
        List<String> parts = Stream.of(path.split("/"))
                .map(part -> part.startsWith("{") ? request.part(part.substring(1, part.length() - 1)) : part)
                .toList();
        return EntityId.ofPath(request.namespace(), parts).orElseThrow();
    }
}
