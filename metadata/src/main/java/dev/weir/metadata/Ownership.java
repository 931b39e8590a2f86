package dev.weir.metadata;

import dev.weir.metadata.description.Actor;
import dev.weir.metadata.entity.EntityId;

/**
 * The owner of a dataset, a stream or a view.
 *
 * @param owner who first defined the entity or last moved it. It is empty for an entity that Weir 0.1 stored
 * @param app the app whose run defined or moved it, or empty if no run did
 */
public record Ownership(String owner, String app) {
    /** Someone tried to redefine or delete an entity that is not theirs. */
    public static final class NotOwnerException extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotOwnerException(EntityId entity, Ownership ownership) {
            super(entity + " " + ownership.describe() + ".");
        }
    }

    /**
     * Returns whether the actor may move, redefine or delete the entity.
     *
     * @param runningApp the app whose run would make the change, or empty
     */
    public boolean allows(Actor actor, String runningApp) {
        return actor.mayChangeAny()
                || owner.equals(actor.asOwner())
                || (actor.rights() == Actor.Rights.APP && app.equals(runningApp) && !owner.equals(Actor.ADMINISTRATOR));
    }

    /** Returns whether the owner is a user rather than the administrator, so that a user's restrictions apply to the definition. */
    public boolean isUsers() {
        return !owner.isEmpty() && !owner.equals(Actor.ADMINISTRATOR);
    }

    /** Says who may change the entity, in words that follow the entity's name in a message. */
    public String describe() {
        return owner.isEmpty()
                ? "has no owner, so only an admin may move, redefine or delete it"
                : "belongs to " + owner + ", and only its owner or an admin may move, redefine or delete it";
    }
}
