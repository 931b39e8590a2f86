package dev.weir.metadata.description;

import dev.weir.metadata.entity.Document;

/**
 * The person or role responsible for a change to the catalog, which decides whose datasets the change may redefine.
 *
 * @param name the name that the audit trail shows
 */
public record Actor(String name, Rights rights) {
    /** The owner of whatever the administrator defines. No user can have this name. */
    public static final String ADMINISTRATOR = "administrator";

    /** Stands for the runs of Weir 0.1, which did not say who they acted for. */
    public static final Actor UNKNOWN = new Actor("", Rights.ADMIN);

    /** The datasets that an actor may redefine, beside its own. */
    public enum Rights {
        /** The actor may redefine only its own datasets. */
        USER,
        /**
         * The actor runs an app as it was deployed. It may also redefine the datasets that the same app created or moved, unless they are
         * the administrator's.
         */
        APP,
        /** The actor is a user with the privilege {@code admin}, and may redefine every dataset of the namespace. */
        ADMIN,
        /** The actor is the administrator, and may redefine every dataset. */
        ADMINISTRATOR
    }

    /** Returns the name that is recorded as the owner of this actor's datasets. */
    public String asOwner() {
        return rights == Rights.ADMINISTRATOR ? ADMINISTRATOR : name;
    }

    public boolean mayChangeAny() {
        return rights == Rights.ADMIN || rights == Rights.ADMINISTRATOR;
    }

    /** Adds the actor's name and rights to a stored document, from which {@link #in} reads them back. */
    public Document addTo(Document row) {
        return row.with("actor", name).with("rights", rights.name());
    }

    public static Actor in(Document row, Actor otherwise) {
        return row.has("rights") ? new Actor(row.text("actor"), Rights.valueOf(row.text("rights"))) : otherwise;
    }
}
