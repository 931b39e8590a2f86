package dev.weir.metadata;

import dev.weir.metadata.description.Actor;
import dev.weir.metadata.entity.EntityId;
import java.io.IOException;

/** Is notified before a dataset's location changes. After a crash it may be notified of the same move twice. */
@FunctionalInterface
public interface MoveListener {
    /** @param app the app whose run moves it, or empty */
    void moving(EntityId dataset, String from, String to, Actor actor, String app) throws IOException;
}
