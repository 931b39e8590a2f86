package dev.weir.service.access;

import dev.weir.metadata.description.Actor;
import dev.weir.service.request.Refusal;
import java.util.Map;
import java.util.Set;

/**
 * The user on whose behalf an operation runs.
 *
 * @param administrator whether the caller holds the server's own token, or is at the command line and so has direct access to the store
 * @param privileges the caller's privileges, by namespace
 */
public record Caller(String name, boolean administrator, Map<String, Set<Privilege>> privileges) {
    private static final String LOCAL = "local:";

    /** Whoever has the server's own token. */
    public static final Caller ADMINISTRATOR = new Caller(Actor.ADMINISTRATOR, true, Map.of());

    /** Returns the operating-system account that runs this process, as an administrator. Its name cannot clash with a user's. */
    public static Caller local() {
        return new Caller(LOCAL + System.getProperty("user.name"), true, Map.of());
    }

    /** Returns whether a stored user name stands for the administrator: the holder of the server's token, or a local account. */
    public static boolean isAdministrators(String name) {
        return name.equals(Actor.ADMINISTRATOR) || name.startsWith(LOCAL);
    }

    public boolean may(Privilege privilege, String namespace) {
        Set<Privilege> held = privileges.getOrDefault(namespace, Set.of());
        return administrator || held.contains(privilege) || held.contains(Privilege.ADMIN);
    }

    /** Returns the caller's name and rights as the catalog of the namespace sees them. */
    public Actor actorIn(String namespace) {
        return new Actor(
                name,
                administrator
                        ? Actor.Rights.ADMINISTRATOR
                        : may(Privilege.ADMIN, namespace) ? Actor.Rights.ADMIN : Actor.Rights.USER);
    }

    /**
     * Whether a pipeline or a query that this caller sends may go past a user's bounds.
     *
     * @param confined whether the caller has asked to be held to them anyway
     */
    public boolean isTrusted(boolean confined) {
        return administrator && !confined;
    }

    public boolean sees(String namespace) {
        return administrator || privileges.containsKey(namespace);
    }

    public void require(Privilege privilege, String namespace) {
        if (!may(privilege, namespace)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN, name + " lacks the privilege " + privilege + " in that namespace.");
        }
    }

    public void requireAdministrator() {
        if (!administrator) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "Only the administrator may do that.");
        }
    }
}
