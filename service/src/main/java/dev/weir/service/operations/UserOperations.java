package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMIN;
import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.ANY_USER;

import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.access.Users;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The operations on users, their tokens and their privileges. */
public record UserOperations(Guard guard, Users users) {
    /** The user whose token this is. */
    public Optional<Caller> authenticate(String token) throws IOException {
        return users.holding(token);
    }

    public List<Caller> list(Caller caller) throws IOException {
        caller.requireAdministrator();
        return users.all();
    }

    /** Adds a user with no privileges, and gives the token. */
    public String add(Caller caller, String user) throws IOException {
        return guard.change(caller, AuditedAction.onServer(ADMINISTRATOR, "PUT users/" + user), () -> users.add(user));
    }

    public void delete(Caller caller, String user) throws IOException {
        guard.perform(caller, AuditedAction.onServer(ADMINISTRATOR, "DELETE users/" + user), () -> users.delete(user));
    }

    /** Returns a new token for the user, and revokes the old one. Users may renew their own tokens. */
    public String renewToken(Caller caller, String user) throws IOException {
        RequiredAccess access = caller.name().equals(user) ? ANY_USER : ADMINISTRATOR;
        return guard.change(
                caller, AuditedAction.onServer(access, "POST users/" + user + "/token"), () -> users.renew(user));
    }

    /** Each user's privileges in a namespace, by the user's name. */
    public Map<String, Set<Privilege>> privileges(Caller caller, String namespace) throws IOException {
        guard.require(caller, ADMIN, namespace);
        Map<String, Set<Privilege>> held = new TreeMap<>();
        users.all()
                .forEach(user -> Optional.ofNullable(user.privileges().get(namespace))
                        .ifPresent(own -> held.put(user.name(), own)));
        return held;
    }

    /** Replaces the user's privileges in a namespace. */
    public Set<Privilege> grant(Caller caller, String namespace, String user, Collection<Privilege> privileges)
            throws IOException {
        return set(caller, "PUT", namespace, user, new TreeSet<>(privileges));
    }

    /** Takes away all of a user's privileges in a namespace, and gives the empty set that is left. */
    public Set<Privilege> revoke(Caller caller, String namespace, String user) throws IOException {
        return set(caller, "DELETE", namespace, user, Set.of());
    }

    private Set<Privilege> set(Caller caller, String verb, String namespace, String user, Set<Privilege> privileges)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, ADMIN, verb + " privileges/" + user),
                () -> {
                    users.grant(user, namespace, privileges);
                    return privileges;
                },
                Object::toString);
    }
}
